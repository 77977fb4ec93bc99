//! Alerts as rows, on the page and in a panel.

use lookout_dashboard::{Source, Zone};
use lookout_data::Duration;
use lookout_sources::alertmanager::{Alert, Severity};
use yew::prelude::*;

use super::feed::Sourced;
use crate::app::{
    added_sources::use_sources,
    controls::{link, use_page},
    icon::Icon,
    route::{Address, Route},
    same::Same,
    time::{time_in, wall_millis},
};

/// More on one page would slow each poll's render.
pub const MAX_LISTED: usize = 200;

#[derive(Properties, PartialEq)]
pub struct RowsProps {
    pub alerts: Same<Vec<Sourced>>,
    /// Of a page.
    pub size: usize,
    pub names_source: bool,
    pub silence: Callback<Sourced>,
}

#[component]
pub fn Rows(RowsProps { alerts, size, names_source, silence }: &RowsProps) -> Html {
    let (page, pager) = use_page("alerts", alerts.len(), *size, "");
    let sources = use_sources();
    let rows = alerts[page].iter().map(|alert| row(alert, *names_source, silence, &sources.all));
    html! { <>{ pager }<ul class="entries">{ for rows }</ul></> }
}

fn row(
    sourced: &Sourced,
    names_source: bool,
    silence: &Callback<Sourced>,
    sources: &[Source],
) -> Html {
    let Sourced { source, alert } = sourced;
    let tone = match alert.severity() {
        _ if !alert.is_firing() => "quiet",
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Other => "info",
    };
    let labels = alert.labels.iter().filter(|(name, _)| !matches!(*name, "alertname" | "severity"));
    let chosen = sourced.clone();
    html! {
        <li
            key={format!("{} {}", source.id, alert.fingerprint)}
            class={classes!("entry", tone)}
            data-alert={alert.name().to_owned()}
            data-severity={alert.severity().word()}
            data-silenced={alert.is_silenced.then_some("")}
        >
            <div class="words">
                <p class="lead">
                    <b>{ alert.name() }</b>
                    if let Some(severity) = alert.labels.get("severity") { <span class="chip">{ severity }</span> }
                    if alert.is_silenced { <span class="chip">{ Icon::BellOff.html() }{ "Silenced" }</span> }
                    if alert.is_inhibited { <span class="chip">{ "Inhibited" }</span> }
                    <span class="muted small" title={format!("Since {}", time_in(Zone::Local, alert.since))}>
                        { format!("for {}", Duration(wall_millis().saturating_sub(alert.since)).roughly()) }
                        if names_source { { format!(" · {}", source.id) } }
                    </span>
                </p>
                if let Some(summary) = alert.summary() { <p>{ summary }</p> }
                <p class="tags">{ for labels.map(|(name, value)| tag(format!("{name}={value}"))) }</p>
                { details(alert) }
            </div>
            if let Some(params) = alert.graph(sources, wall_millis()) {
                <a class="button" data-do="graph" href={Address { route: Route::Explore, params }.href()}>{ Icon::Pulse.html() }{ "Graph" }</a>
            }
            if let Some(url) = alert.runbook() {
                <a class="button" data-runbook="" href={url.to_owned()} target="_blank" rel="noopener noreferrer">{ Icon::Link.html() }{ "Runbook" }</a>
            }
            if !alert.is_silenced {
                <button class="button" data-silence-alert="" onclick={silence.reform(move |_| chosen.clone())}>{ Icon::BellOff.html() }{ "Silence" }</button>
            }
        </li>
    }
}

pub fn tag(text: String) -> Html {
    html! { <code>{ text }</code> }
}

/// The annotations that the row does not show by itself.
fn details(alert: &Alert) -> Html {
    let shown = [alert.summary(), alert.runbook()];
    let others = alert.annotations.iter().filter(|(_, text)| !shown.contains(&Some(text)));
    let others: Vec<Html> = others
        .map(|(name, text)| {
            let is_address = text.starts_with("https://") || text.starts_with("http://");
            html! { <><dt>{ name }</dt><dd>{ if is_address { link(text, text.into()) } else { text.into() } }</dd></> }
        })
        .collect();
    html! { if !others.is_empty() { <details><summary>{ "Details" }</summary><dl>{ for others }</dl></details> } }
}
