//! The Alerts page: the alerts and silences of every Alertmanager.

use std::rc::Rc;

use lookout_dashboard::{Params, Source};
use lookout_data::sort_by;
use lookout_sources::alertmanager::{ALERTS, Filter};
use yew::prelude::*;
use yew_leader::WallTime;

use super::{
    feed::{self, Doubt, Feed, Sourced, use_feeds},
    groups::Groups,
    silence_form::use_silence_form,
    silences::Silences,
};
use crate::app::{
    controls::{Banner, value_of},
    icon::Icon,
    route,
    same::Same,
    time::{Age, wall_millis},
};

const DEFAULT_GROUP: &str = "alertname";

#[derive(Properties, PartialEq)]
pub struct AlertsProps {
    pub sources: Vec<Source>,
    pub params: Params,
}

/// What all the sources have said.
#[derive(Default)]
struct Known {
    alerts: Vec<Sourced>,
    /// One for each source.
    doubts: Vec<Option<Doubt>>,
    /// Some source has given a list, if only an empty one.
    has_list: bool,
}

impl Known {
    fn of(sources: &[Source], results: &[Feed]) -> Self {
        let mut known = Self::default();
        for (source, result) in sources.iter().zip(results) {
            let (alerts, doubt) = feed::read(source, result);
            known.has_list |= alerts.is_some();
            known.alerts.extend(alerts.into_iter().flatten());
            known.doubts.push(doubt);
        }
        feed::sort(&mut known.alerts);
        known
    }
}

#[component]
pub fn AlertsPage(AlertsProps { sources, params }: &AlertsProps) -> Html {
    let results = use_feeds(sources, ALERTS);
    let known = use_memo((sources.clone(), results.clone()), |_| Known::of(sources, &results));
    // The list follows each key, and the address only a finished filter.
    let addressed = params.get("filter").unwrap_or_default().to_owned();
    let typed = use_state_eq(|| addressed.clone());
    use_effect_with((addressed, typed.setter()), |(addressed, typed)| typed.set(addressed.clone()));
    let matching = use_memo((Same::from(&known), (*typed).clone()), |(known, typed)| {
        feed::select(&Filter::parse(typed)?, known.alerts.clone()).map(Rc::new)
    });
    let (silence, form) = use_silence_form();
    if sources.is_empty() {
        return html! { <p class="splash muted">{ "Add a source of type alertmanager to dashboard.json to see its alerts here." }</p> };
    }

    let Known { alerts: all, doubts, has_list } = &*known;
    // While a filter is refused, nothing is hidden.
    let listed = (*matching).clone().unwrap_or_else(|_| all.clone().into());
    let by = params.get("group").unwrap_or(DEFAULT_GROUP);
    let firing = all.iter().filter(|found| found.alert.is_firing()).count();
    let troubles =
        sources.iter().zip(&results).zip(doubts).filter_map(|((source, result), doubt)| {
            trouble(source, result, doubt.as_ref()?, !all.is_empty())
        });
    let is_certain = doubts.iter().all(Option::is_none);
    let is_waiting = doubts.iter().flatten().all(|doubt| *doubt == Doubt::Loading);
    let caveat = if is_certain { "" } else { ", as far as is known" };
    let set = |name: &'static str| {
        move |event: Event| {
            let value = Some(value_of(&event)).filter(|value| !value.is_empty());
            route::change(&|params| params.with(name, value.as_deref().as_slice()));
        }
    };
    let (text, typed) = ((*typed).clone(), typed.setter());
    html! {
        <>
            <div class="toolbar">
                <div class="heading">
                    <h1>{ "Alerts" }</h1>
                    if *has_list {
                        <p>{ format!("{firing} firing, {} silenced or inhibited{caveat}", all.len() - firing) }</p>
                    }
                </div>
                <input
                    class="field code filter" data-alert-filter="" type="search" aria-label="Filter by matchers" spellcheck="false"
                    placeholder="severity=critical, job=~\"api.*\"" value={text.clone()}
                    oninput={move |event: InputEvent| typed.set(value_of(&event))} onchange={set("filter")}
                />
                <label class="button">
                    <span class="muted">{ "Group by" }</span>
                    <select data-group-by="" onchange={set("group")}>{ label_options(all, by) }</select>
                </label>
            </div>
            if let Err(cause) = &*matching {
                { Banner::Error.say("data-filter-error", cause) }
            }
            <>{ for troubles }</>
            // Another filter or grouping starts at its first page.
            <div data-filtered-by={text.clone()}>
                <Groups key={format!("{by} {text}")} alerts={Same::from(&listed)} by={by.to_owned()} names_source={sources.len() > 1} {silence} />
            </div>
            if listed.is_empty() && matching.is_ok() {
                if !all.is_empty() {
                    <p class="card calm muted">{ format!("No alert matches this filter{caveat}.") }</p>
                } else if is_certain {
                    <p class="card calm">{ Icon::Check.html() }{ "No alerts" }</p>
                } else if is_waiting {
                    <p class="card calm muted">{ "Loading…" }</p>
                } else {
                    <p class="card calm doubt" data-doubt="">{ "It is not known whether any alert fires." }</p>
                }
            }
            <Silences sources={sources.clone()} />
            { form }
        </>
    }
}

fn label_options(alerts: &[Sourced], chosen: &str) -> Html {
    let mut names = vec![DEFAULT_GROUP];
    for name in alerts
        .iter()
        .flat_map(|found| found.alert.labels.iter())
        .map(|(name, _)| name)
        .chain([chosen])
    {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    sort_by(&mut names, Ord::cmp);
    // Made anew with each choice, since one that the user has touched ignores `selected`.
    let option = |name: &str| html! { <option key={format!("{name} {chosen}")} value={name.to_owned()} selected={name == chosen}>{ name }</option> };
    names.into_iter().map(option).collect()
}

/// Says why a source's alerts are missing or old, unless that will pass in a moment.
fn trouble(source: &Source, result: &Feed, doubt: &Doubt, lists_any: bool) -> Option<Html> {
    let fetched_at = result.updated_at.map(WallTime::as_millis);
    let is_old = fetched_at.is_some_and(|at| wall_millis() - at > feed::REFRESH.interval * 3 / 2);
    let cause = match doubt {
        // Each silence invalidates the list, which is no cause for a banner.
        Doubt::Stale if !is_old => return None,
        Doubt::Loading if !lists_any => return None,
        doubt => doubt.to_string(),
    };
    let since = fetched_at.filter(|_| *doubt != Doubt::NotAlertmanager);
    let body = html! {
        <p>
            <b>{ &source.id }</b>{ format!(": {cause} ") }
            if let Some(since) = since { { "Its alerts are from " }<Age {since} />{ " ago." } }
        </p>
    };
    Some(Banner::Warning.show(("data-source-failure", &source.id), body))
}
