//! One dashboard: its toolbar, and its rows of panels.

use gloo::utils::window;
use yew::prelude::*;
use yew_hooks::use_bool_toggle;

use super::{icon::Icon, panel::PanelCard, same::Same, use_invalidate};
use crate::{
    model::{Cadence, Dashboard, Duration, Row},
    source::Query,
};

#[derive(Properties, PartialEq)]
pub struct DashboardProps {
    pub dashboard: Same<Dashboard>,
}

#[component]
pub fn DashboardPage(DashboardProps { dashboard }: &DashboardProps) -> Html {
    let refresh = use_invalidate().reform({
        let dashboard = dashboard.clone();
        move |_| keys(&dashboard)
    });
    let rows = dashboard
        .rows
        .iter()
        .map(|row| html! { <RowSection row={Same::from(row)} cadence={dashboard.cadence} /> });
    html! {
        <>
            <div class="toolbar">
                <div class="heading">
                    <h1>{ &dashboard.title }</h1>
                    if let Some(description) = &dashboard.description { <p>{ description }</p> }
                </div>
                if dashboard.open_tab_button {
                    <button class="button primary" data-open-tab="" onclick={open_another_tab}>
                        { Icon::Plus.html() }{ "Open another tab" }
                    </button>
                }
                <button class="button" data-refresh="" title="Refresh now, in every tab" onclick={refresh}>
                    { Icon::Refresh.html() }{ "Refresh" }
                    <span class="muted">{ Duration(dashboard.cadence.refresh).to_string() }</span>
                </button>
            </div>
            { for rows }
            if dashboard.rows.is_empty() {
                <p class="splash muted">{ "This dashboard has no panels yet. Add some in dashboard.json." }</p>
            }
        </>
    }
}

fn keys(dashboard: &Dashboard) -> Vec<String> {
    let contents =
        dashboard.rows.iter().flat_map(|row| &row.panels).flat_map(|panel| &panel.content);
    let targets = contents.flat_map(|content| &content.targets);
    let mut keys: Vec<_> = targets
        .map(|target| Query::json(&target.source, &target.path).key().as_str().to_owned())
        .collect();
    keys.dedup();
    keys
}

fn open_another_tab(_: MouseEvent) {
    // Without an opener the new tab gets a process of its own, and outlives this one's crash.
    let address = window().location().href().unwrap_or_default();
    _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener");
}

#[derive(Properties, PartialEq)]
struct RowProps {
    row: Same<Row>,
    cadence: Cadence,
}

#[component]
fn RowSection(RowProps { row, cadence }: &RowProps) -> Html {
    let is_open = use_bool_toggle(!row.collapsed);
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.toggle()
    };
    let count = row.panels.len();
    let panels = row
        .panels
        .iter()
        .map(|panel| html! { <PanelCard panel={Same::from(panel)} cadence={*cadence} /> });
    html! {
        <section class="row">
            if let Some(title) = &row.title {
                <h2>
                    <button data-row={row.id.clone()} aria-expanded={is_open.to_string()} onclick={toggle}>
                        { Icon::Chevron.html() }{ title }
                        if !*is_open { <span class="muted">{ format!("{count} {}", if count == 1 { "panel" } else { "panels" }) }</span> }
                    </button>
                </h2>
            }
            if *is_open { <div class="grid">{ for panels }</div> }
        </section>
    }
}
