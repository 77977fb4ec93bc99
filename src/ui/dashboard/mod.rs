//! One dashboard: its toolbar, its variables, and its rows of panels.

mod refresh_picker;
mod rows;
mod time_picker;
mod variable_picker;
mod variables;

use std::rc::Rc;

use gloo::utils::window;
use yew::prelude::*;

use super::{
    actions,
    alerts::Thresholds,
    card::{Pause, Viewing},
    controls::{Banner, links},
    hooks::use_tab,
    icon::Icon,
    route::{self, use_address},
    same::Same,
    time::{offset, use_minute},
    use_invalidate,
};
use crate::{
    browser::wall_clock,
    coord::Tab,
    model::{Dashboard, Scope, View},
    source::{Plan, Query},
};
pub use rows::cards;
use time_picker::TimePicker;
use variables::use_variables;

#[derive(Properties, PartialEq)]
pub struct DashboardProps {
    pub dashboard: Same<Dashboard>,
    /// Goes into the toolbar.
    #[prop_or_default]
    pub tools: Html,
    /// Goes between the toolbar and the panels.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn DashboardPage(DashboardProps { dashboard, tools, children }: &DashboardProps) -> Html {
    let (address, minute, refreshes) = (use_address(), use_minute(), use_state(|| 0));
    let erasures = use_tab(Vec::new(), Tab::erasures);
    let zone = View::zone(dashboard, &address.params);
    let view_at = |now| View::of(dashboard, &address.params, now, &|at| offset(zone, at));
    // While it is paused, time stands still until the range changes or Refresh is pressed.
    let View { is_paused, range, .. } = view_at(minute);
    let occasion = ((!is_paused).then_some(minute), range, *refreshes, erasures);
    let (now, pause) = &*use_memo(occasion, |_| (minute, Rc::new(Pause::default())));
    let view = view_at(*now);
    let (resolved, scope) =
        use_variables(dashboard, &address.params, Scope::new(*now, view.window), &view);
    let pause = is_paused.then(|| pause.into());
    let viewing = Viewing { cadence: view.cadence, zone, pause, erasures };

    let refresh = {
        let (dashboard, resolved, scope, invalidate) =
            (dashboard.clone(), resolved.clone(), scope.clone(), use_invalidate());
        move |_| {
            let cards = cards(&dashboard, &scope);
            let plans = cards.iter().filter_map(|(_, placed)| {
                Plan::new(placed.panel.content.as_ref().ok()?, &placed.scope, &|at| {
                    offset(zone, at)
                })
                .ok()
            });
            let queries =
                plans.flat_map(|plan| plan.queries).chain(resolved.queries.iter().cloned());
            let mut keys: Vec<String> =
                queries.map(|query: Query| query.key().as_str().into()).collect();
            keys.dedup();
            invalidate.emit(keys);
            refreshes.set(*refreshes + 1);
        }
    };
    let zoom_out =
        move |_| route::change(&|params| params.with_range(&view.window.zoomed_out(wall_clock())));
    let has_range = dashboard.contents().any(|content| content.follows_range());
    let pickers = variable_picker::all(dashboard, &resolved);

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
                { actions::buttons(dashboard, &scope) }
                { tools.clone() }
                if has_range {
                    <div class="joined">
                        <TimePicker address={address.clone()} range={view.range.clone()} window={view.window} {zone} />
                        { Icon::ZoomOut.button("zoom-out", "Zoom out", zoom_out.into()) }
                    </div>
                }
                <div class="joined">
                    <button class="button" data-refresh="" title="Refresh now, in every tab" onclick={refresh}>
                        { Icon::Refresh.html() }<span>{ "Refresh" }</span>
                    </button>
                    { refresh_picker::view(&address, &view, dashboard.cadence.refresh) }
                </div>
                { super::kiosk::button(&address.params) }
            </div>
            if !pickers.is_empty() || !dashboard.links.is_empty() {
                <div class="variables">{ for pickers }<span class="links">{ links(&dashboard.links, &scope) }</span></div>
            }
            if !view.faults.is_empty() {
                { Banner::Warning.say("data-address-error", &view.faults.join(" ")) }
            }
            { variables::faults(&resolved) }
            { children.clone() }
            <Thresholds dashboard={dashboard.clone()} scope={scope.clone()} {zone} cadence={(!view.is_paused).then_some(view.cadence)} />
            { rows::view(dashboard, &scope, &viewing, address.params.get("viewPanel")) }
        </>
    }
}

fn open_another_tab(_: MouseEvent) {
    // Without an opener the new tab gets a process of its own, and outlives this one's crash.
    let address = window().location().href().unwrap_or_default();
    _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener");
}
