//! One dashboard: its toolbar, its variables, and its rows of panels.

mod annotations;
mod comparison;
mod filter_picker;
mod moment;
mod refresh_picker;
mod rows;
mod thresholds;
mod time_picker;
mod variable_picker;
mod variables;

use std::{collections::BTreeSet, rc::Rc};

use annotations::use_annotations;
use gloo::utils::{document, window};
use lookout_dashboard::{Dashboard, Exploration, Placed, Scope, Source, View, Zone};
use lookout_data::TimeRange;
use lookout_sources::{Plan, variables::Resolved};
use moment::{Present, use_present};
use rows::cards;
use thresholds::Thresholds;
use time_picker::TimePicker;
use variables::use_variables;
use yew::prelude::*;
use yew_leader::{AnyQuery, QueryKey, Tab, use_client, use_tab};

use super::{
    actions,
    added_sources::use_sources,
    card::{Explore, Viewing, use_pause},
    chart::Annotations,
    controls::{Banner, allow, anchor},
    election_switch::ElectionSwitch,
    icon::Icon,
    links::links,
    route::{self, Address, Route, use_address},
    same::Same,
    time::offset,
    zone,
};
use crate::app::time::wall_millis;

/// What the Refresh button does, as a context for the page's children.
#[derive(Clone, PartialEq)]
pub struct RefreshNow(pub Callback<()>);

#[derive(Properties, PartialEq)]
pub struct DashboardProps {
    pub dashboard: Same<Dashboard>,
    /// Goes into the toolbar.
    #[prop_or_default]
    pub tools: Html,
    /// Goes between the toolbar and the panels.
    #[prop_or_default]
    pub children: Html,
    /// Draws the panels, for an editor.
    #[prop_or_default]
    pub canvas: Option<Callback<(Rc<Scope>, Viewing), Html>>,
}

#[component]
pub fn DashboardPage(
    DashboardProps { dashboard, tools, children, canvas }: &DashboardProps,
) -> Html {
    let (address, erasures) = (use_address(), use_tab(Vec::new(), Tab::erasures));
    let (zone, zone_faults) = View::zone(dashboard, &address.params, &zone::is_known);
    let view_at = |now| View::of(dashboard, &address.params, now, &|at| offset(zone, at));
    let View { is_paused, range, refresh, .. } = view_at(wall_millis());
    let pause = use_pause(is_paused, (range, erasures));
    let Present { now, paused_at } = use_present(dashboard, pause.as_ref(), refresh.interval);
    let view = view_at(now);
    let base = view.scope(dashboard, now);
    let (resolved, scope) = use_variables(dashboard, &address.params, base, &view);
    let is_hidden = use_tab(Vec::new(), |_| document().hidden());
    let viewing = Viewing { refresh, zone, pause, paused_at, erasures, is_hidden };

    let marked = use_annotations(dashboard, &scope, &viewing, &address.params);
    let sources = use_sources();
    let explore = use_callback(
        (dashboard.clone(), view.range.clone(), zone, sources.all),
        |placed, (dashboard, range, zone, sources)| {
            explore(dashboard, &placed, range, *zone, sources)
        },
    );
    let explore = Explore((canvas.is_none() && dashboard.id != Exploration::ID).then_some(explore));
    let faults = [zone_faults, view.faults.clone()].concat();

    let client = use_client();
    let refresh = use_callback(
        (dashboard.clone(), Same::from(&resolved), zone),
        move |(), (dashboard, resolved, zone)| client.invalidate(keys(dashboard, resolved, *zone)),
    );
    let zoom_out =
        move |_| route::change(&|params| params.with_range(&view.window.zoomed_out(wall_millis())));
    let has_range = dashboard.contents().any(|content| content.follows_range());
    let pickers = variable_picker::all(dashboard, &resolved);

    html! {
        <>
            <div class="toolbar">
                <div class="heading">
                    <h1>{ &dashboard.title }</h1>
                    if let Some(description) = &dashboard.description { <p>{ description }</p> }
                </div>
                if dashboard.election_switch { <ElectionSwitch /> }
                if dashboard.open_tab_button {
                    <button class="button primary" data-open-tab="" onclick={open_another_tab}>
                        { Icon::Plus.html() }{ "Open another tab" }
                    </button>
                }
                { actions::buttons(dashboard, &scope) }
                { tools.clone() }
                { comparison::picker(dashboard, &address, view.compared_days) }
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
                    { refresh_picker::view(&address, &view, dashboard.refresh.interval) }
                </div>
                if canvas.is_none() {
                    { super::kiosk::button(&address.params) }
                }
            </div>
            if !pickers.is_empty() || !dashboard.annotations.is_empty() || !dashboard.links.is_empty() {
                <div class="variables">{ for pickers }{ marked.switches }<span class="links">{ links(&dashboard.links, &scope) }</span></div>
            }
            if !faults.is_empty() {
                { Banner::Warning.say("data-address-error", &faults.join(" ")) }
            }
            { variables::faults(&resolved) }
            { marked.notes }
            <ContextProvider<RefreshNow> context={RefreshNow(refresh)}>{ children.clone() }{ anchor() }</ContextProvider<RefreshNow>>
            <Thresholds dashboard={dashboard.clone()} scope={scope.clone()} {zone} refresh={(!view.is_paused && canvas.is_none()).then_some(view.refresh)} />
            <ContextProvider<Annotations> context={marked.annotations}>
                <ContextProvider<Explore> context={explore}>
                    if let Some(canvas) = canvas {
                        { canvas.emit((scope.clone(), viewing)) }
                    } else {
                        { rows::view(dashboard, &scope, &viewing, address.params.get("viewPanel")) }
                    }
                </ContextProvider<Explore>>
            </ContextProvider<Annotations>>
        </>
    }
}

/// Of all that the dashboard asks for, in this tab and in those that are paused when it is not,
/// or the other way round.
fn keys(dashboard: &Dashboard, resolved: &Resolved, zone: Zone) -> BTreeSet<QueryKey> {
    let mut queries = Vec::from_iter(moment::queries(dashboard).iter().map(AnyQuery::new));
    queries.extend(resolved.queries.iter().cloned());
    for is_paused in
        [false, true].into_iter().filter(|is_paused| !is_paused || resolved.scope.is_paused)
    {
        let scope = Rc::new(Scope { is_paused, ..resolved.scope.clone() });
        let plans = cards(dashboard, &scope).into_iter().filter_map(|(_, placed)| {
            Plan::new(placed.panel.content.as_ref().ok()?, &placed.scope, &|at| offset(zone, at))
                .ok()
        });
        let marks =
            dashboard.annotations.iter().flat_map(|query| annotations::plan(query, &scope, zone));
        queries.extend(plans.chain(marks).flat_map(|plan| plan.queries));
    }
    queries.iter().map(|query| query.key().exact()).collect()
}

fn explore(
    dashboard: &Dashboard,
    placed: &Placed,
    range: &TimeRange,
    zone: Zone,
    sources: &[Source],
) {
    let Some(params) = Exploration::of_panel(dashboard, placed) else { return };
    // A range in the address also cuts records with times of their own, which the dashboard's does not.
    let tells_server =
        placed.panel.content.as_ref().is_ok_and(|it| it.has_expression() || it.has_range_in_path());
    let params = if tells_server || placed.scope.is_range_picked {
        params.with_range(range)
    } else {
        params
    };
    allow(Exploration::new(&params, sources).map(|explored| explored.requests).unwrap_or_default());
    Address {
        route: Route::Explore,
        params: params.with("timezone", (zone != Zone::Local).then_some(zone.name()).as_slice()),
    }
    .go();
}

fn open_another_tab(_: MouseEvent) {
    // Without an opener the new tab gets a process of its own, and outlives this one's crash.
    let address = window().location().href().unwrap_or_default();
    _ = window().open_with_url_and_target_and_features(&address, "_blank", "noopener");
}
