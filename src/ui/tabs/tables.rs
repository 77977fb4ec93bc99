//! The tabs and the queries, row by row.

use yew::prelude::*;

use crate::{
    coord::{Leadership, Presence, QuerySummary, TabSummary},
    model::Duration,
    ui::icon::Icon,
};

fn table(headings: &[&str], rows: impl Iterator<Item = Html>) -> Html {
    html! {
        <div class="scroll" tabindex="0">
            <table>
                <thead><tr>{ for headings.iter().map(|heading| html! { <th scope="col">{ *heading }</th> }) }</tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        </div>
    }
}

pub fn tabs(presence: &Presence, leadership: &Leadership) -> Html {
    let row = |tab: &TabSummary| {
        let is_leader = leadership.leader == Some(tab.tab_id);
        let role = if tab.ready && leadership.leader.is_some() { "follower" } else { "–" };
        html! {
            <tr data-tab={tab.tab_id.to_string()}>
                <td>
                    <code>{ tab.tab_id.short() }</code>
                    if tab.tab_id == leadership.tab_id { <span class="muted">{ " this tab" }</span> }
                </td>
                <td>if is_leader { <span class="leader">{ Icon::Crown.html() }{ "leader" }</span> } else { { role } }</td>
                <td>{ tab.lifecycle.word() }</td>
                <td><span class="chip" data-liveness={tab.liveness.word()}>{ tab.liveness.word() }</span></td>
                <td><code title="Build and config">{ &tab.version }</code></td>
                <td>{ format!("{} ago", Duration(tab.silent_for).roughly()) }</td>
            </tr>
        }
    };
    table(
        &["Tab", "Role", "Lifecycle", "Liveness", "Version", "Last beat"],
        presence.tabs.iter().map(row),
    )
}

pub fn queries(polled: &[QuerySummary]) -> Html {
    if polled.is_empty() {
        return html! { <p class="blank">{ "No tab shows a dashboard, so nothing is polled." }</p> };
    }
    let row = |query: &QuerySummary| {
        html! {
            <tr data-query={query.key.to_string()}>
                <td><code title={query.key.as_str().to_owned()}>{ query.key.to_string() }</code></td>
                <td>{ Duration(query.interval).to_string() }</td>
                <td>{ query.watchers }</td>
                <td>
                    { query.age.map_or("–".into(), |age| Duration(age).roughly()) }
                    if let Some(failure) = &query.failure { <span class="chip warning" title={failure.to_string()}>{ "failing" }</span> }
                </td>
            </tr>
        }
    };
    table(&["Query", "Interval", "Watchers", "Age"], polled.iter().map(row))
}
