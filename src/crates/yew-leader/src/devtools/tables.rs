//! The tabs and the queries, row by row.

use leader_proto::{Leadership, Presence, QuerySummary, TabSummary};
use yew::prelude::*;

use super::words::age;

fn table(headings: &[&str], rows: impl Iterator<Item = Html>) -> Html {
    html! {
        <div tabindex="0">
            <table>
                <thead><tr>{ for headings.iter().map(|heading| html! { <th scope="col">{ *heading }</th> }) }</tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        </div>
    }
}

pub(super) fn tabs(presence: &Presence, leadership: &Leadership) -> Html {
    let row = |tab: &TabSummary| {
        let is_leader = leadership.leader == Some(tab.tab_id);
        let role = if tab.ready && leadership.leader.is_some() { "follower" } else { "–" };
        html! {
            <tr data-tab={tab.tab_id.to_string()}>
                <td>
                    <code>{ tab.tab_id.short() }</code>
                    if tab.tab_id == leadership.tab_id { <small>{ " this tab" }</small> }
                </td>
                <td>if is_leader { <strong>{ "leader" }</strong> } else { { role } }</td>
                <td>{ tab.lifecycle.to_string() }</td>
                <td><span class="leader-chip" data-liveness={tab.liveness.to_string()}>{ tab.liveness.to_string() }</span></td>
                <td><code>{ if tab.version.is_empty() { "–" } else { &tab.version } }</code></td>
                <td>{ format!("{} ago", age(tab.silent_for)) }</td>
            </tr>
        }
    };
    table(
        &["Tab", "Role", "Lifecycle", "Liveness", "Version", "Last heartbeat"],
        presence.tabs.iter().map(row),
    )
}

pub(super) fn queries(polled: &[QuerySummary]) -> Html {
    if polled.is_empty() {
        return html! { <p>{ "No tab shows a query, so nothing is fetched." }</p> };
    }
    let row = |query: &QuerySummary| {
        let key = query.key.query_key().to_string();
        html! {
            <tr data-query={key.clone()}>
                <td><code title={key.clone()}>{ key }</code></td>
                <td>{ query.interval.map_or(if query.is_stream { "stream" } else { "–" }.into(), |interval| interval.to_string()) }</td>
                <td>{ query.watchers }</td>
                <td>
                    { query.age.map_or("–".into(), age) }
                    if let Some(error) = &query.error { { " " }<span class="leader-chip" title={error.to_string()}>{ "failing" }</span> }
                </td>
            </tr>
        }
    };
    table(&["Query", "Interval", "Watchers", "Age"], polled.iter().map(row))
}
