//! The Alerts page: the alerts and silences of every Alertmanager.

use yew::prelude::*;

use super::{
    feed::{self, Sourced},
    list,
    silence_form::use_silence_form,
    silences::Silences,
};
use crate::{
    browser::wall_clock,
    coord::QueryState,
    model::{Params, Source, group_by, sort_by},
    source::alertmanager::{ALERTS, Alert, Filter, NOT_ALERTMANAGER},
    ui::{
        controls::{Banner, value_of},
        hooks::use_queries,
        icon::Icon,
        route,
        time::Age,
    },
};

const DEFAULT_GROUP: &str = "alertname";

#[derive(Properties, PartialEq)]
pub struct AlertsProps {
    pub sources: Vec<Source>,
    pub params: Params,
}

#[component]
pub fn AlertsPage(AlertsProps { sources, params }: &AlertsProps) -> Html {
    let results = use_queries(feed::wants(sources, ALERTS));
    let all = use_memo(results.clone(), |results| {
        let of_each = sources.iter().zip(results);
        let mut all =
            of_each.flat_map(|(source, result)| feed::alerts_in(source, result)).collect();
        feed::sort(&mut all);
        all
    });
    // The list follows each key, and the address only a finished filter.
    let addressed = params.get("filter").unwrap_or_default().to_owned();
    let typed = use_state_eq(|| addressed.clone());
    use_effect_with((addressed, typed.setter()), |(addressed, typed)| typed.set(addressed.clone()));
    let (silence, form) = use_silence_form();
    if sources.is_empty() {
        return html! { <p class="splash muted">{ "Add a source of type alertmanager to dashboard.json to see its alerts here." }</p> };
    }

    let filter = Filter::parse(&typed);
    let matches = |found: &&Sourced| {
        filter.as_ref().map_or(true, |filter| filter.matches(&found.alert.labels))
    };
    let matching: Vec<&Sourced> = all.iter().filter(matches).collect();
    let by = params.get("group").unwrap_or(DEFAULT_GROUP);
    let groups = group_by(matching.iter().copied().take(list::MAX_LISTED), |found| {
        found.alert.labels.get(by).map_or_else(|| format!("No {by}"), Into::into)
    });
    let groups = groups.into_iter().map(|(name, members)| {
        html! {
            <section key={name.as_str()} class="card alerts">
                <h2><span data-alert-group="">{ &name }</span><span class="muted">{ members.len() }</span></h2>
                { list::rows(&members, sources.len() > 1, &silence) }
            </section>
        }
    });
    let firing = all.iter().filter(|found| found.alert.is_firing()).count();
    let troubles: Vec<Html> = sources.iter().zip(&results).filter_map(trouble).collect();
    let is_loading = results.iter().any(|result| result.data.is_none() && result.failure.is_none());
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
                    if results.iter().any(|result| result.data.is_some()) {
                        <p>{ format!("{firing} firing, {} silenced or inhibited", all.len() - firing) }</p>
                    }
                </div>
                <input
                    class="field code filter" data-alert-filter="" type="search" aria-label="Filter by matchers" spellcheck="false"
                    placeholder="severity=critical, job=~\"api.*\"" value={text}
                    oninput={move |event: InputEvent| typed.set(value_of(&event))} onchange={set("filter")}
                />
                <label class="button">
                    <span class="muted">{ "Group by" }</span>
                    <select data-group-by="" onchange={set("group")}>{ label_options(&all, by) }</select>
                </label>
            </div>
            if let Err(cause) = &filter {
                { Banner::Error.say("data-filter-error", cause) }
            }
            <>{ for troubles.iter().cloned() }</>
            <>{ for groups }</>
            { list::unlisted(matching.len()) }
            if matching.is_empty() && !all.is_empty() {
                <p class="card calm muted">{ "No alert matches this filter." }</p>
            } else if all.is_empty() && is_loading {
                <p class="card calm muted">{ "Loading…" }</p>
            } else if all.is_empty() && troubles.is_empty() {
                <p class="card calm">{ Icon::Check.html() }{ "No alerts" }</p>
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

/// Says why a source's alerts are missing or old, if they are.
fn trouble((source, result): (&Source, &QueryState)) -> Option<Html> {
    let is_old =
        result.fetched_at.is_some_and(|at| wall_clock() - at > feed::CADENCE.refresh * 3 / 2);
    let cause = match (&result.failure, feed::reply(result)) {
        (Some(failure), _) => failure.to_string(),
        (_, Some(reply)) if Alert::list(reply).is_none() => NOT_ALERTMANAGER.into(),
        // Each silence invalidates the list, which is no cause for a banner.
        _ if result.stale && is_old => "No reply has come lately.".into(),
        _ => return None,
    };
    let body = html! {
        <p>
            <b>{ &source.id }</b>{ format!(": {cause} ") }
            if let Some(since) = result.fetched_at { { "Its alerts are from " }<Age {since} />{ " ago." } }
        </p>
    };
    Some(Banner::Warning.show(("data-source-failure", &source.id), body))
}
