//! One dashboard: its toolbar, its variables, and its rows of panels.

mod moment;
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
    card::{Viewing, use_pause},
    controls::{Banner, links},
    hooks::use_tab,
    icon::Icon,
    route::{self, use_address},
    same::Same,
    time::offset,
    use_invalidate,
};
use crate::{
    browser::wall_clock,
    coord::Tab,
    model::{Dashboard, Scope, View, Zone, sort_by},
    source::{Plan, variables::Resolved},
};
use moment::{Moment, use_moment};
pub use rows::cards;
use time_picker::TimePicker;
use variables::use_variables;

/// What the Refresh button does, as a context for the page's children.
#[derive(Clone, PartialEq)]
pub struct Refresh(pub Callback<()>);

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
    let (address, erasures) = (use_address(), use_tab(Vec::new(), Tab::erasures));
    let zone = View::zone(dashboard, &address.params);
    let view_at = |now| View::of(dashboard, &address.params, now, &|at| offset(zone, at));
    let View { is_paused, range, cadence, .. } = view_at(wall_clock());
    let pause = use_pause(is_paused, (range, erasures));
    let Moment { now, paused_at } = use_moment(dashboard, pause.as_ref(), cadence.refresh);
    let view = view_at(now);
    let base = Scope { is_paused, ..Scope::new(now, view.window) };
    let (resolved, scope) = use_variables(dashboard, &address.params, base, &view);
    let viewing = Viewing { cadence, zone, pause, paused_at, erasures };

    let invalidate = use_invalidate();
    let refresh = use_callback(
        (dashboard.clone(), Same::from(&resolved), zone),
        move |(), (dashboard, resolved, zone)| invalidate.emit(keys(dashboard, resolved, *zone)),
    );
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
                    <button class="button" data-refresh="" title="Refresh now, in every tab" onclick={refresh.reform(|_| ())}>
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
            <ContextProvider<Refresh> context={Refresh(refresh)}>{ children.clone() }</ContextProvider<Refresh>>
            <Thresholds dashboard={dashboard.clone()} scope={scope.clone()} {zone} cadence={(!view.is_paused).then_some(view.cadence)} />
            { rows::view(dashboard, &scope, &viewing, address.params.get("viewPanel")) }
        </>
    }
}

/// Of all that the dashboard asks for, in this tab and in those that are paused when it is not,
/// or the other way round.
fn keys(dashboard: &Dashboard, resolved: &Resolved, zone: Zone) -> Vec<String> {
    let mut queries = [moment::queries(dashboard), resolved.queries.clone()].concat();
    for is_paused in
        [false, true].into_iter().filter(|is_paused| !is_paused || resolved.scope.is_paused)
    {
        let scope = Rc::new(Scope { is_paused, ..resolved.scope.clone() });
        let plans = cards(dashboard, &scope).into_iter().filter_map(|(_, placed)| {
            Plan::new(placed.panel.content.as_ref().ok()?, &placed.scope, &|at| offset(zone, at))
                .ok()
        });
        queries.extend(plans.flat_map(|plan| plan.queries));
    }
    let mut keys: Vec<String> = queries.iter().map(|query| query.key().as_str().into()).collect();
    sort_by(&mut keys, Ord::cmp);
    keys.dedup();
    keys
}

fn open_another_tab(_: MouseEvent) {
    // Without an opener the new tab gets a process of its own, and outlives this one's crash.
    let address = window().location().href().unwrap_or_default();
    _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener");
}
