//! The top of a card: its title, its marks and its tools. A poll that brings nothing new leaves it alone.

use lookout_dashboard::{PanelKind, Placed, Zone};
use lookout_data::{Coverage, Duration, Millis, PanelData, Reducer, csv};
use lookout_sources::Plan;
use yew::prelude::*;

use super::data_links::DataLinks;
use crate::app::{
    controls::download,
    icon::Icon,
    links::links,
    route,
    same::Same,
    time::{Age, offset},
};

/// Opens a panel in Explore, where the page offers that. A context.
#[derive(Clone, Default, PartialEq)]
pub struct Explore(pub Option<Callback<Placed>>);

/// Why the data is not of now, and when it is of.
#[derive(Clone, Copy, PartialEq)]
pub enum Behind {
    Stale(Millis),
    Paused(Millis),
}

#[derive(Properties, PartialEq)]
pub struct HeaderProps {
    pub id: AttrValue,
    pub placed: Placed,
    pub plan: Option<Same<Plan>>,
    pub data: Option<Same<PanelData>>,
    pub zone: Zone,
    pub behind: Option<Behind>,
    /// The data is that of another variable or range.
    pub is_previous: bool,
    pub is_full_screen: bool,
    pub inspect: Callback<bool>,
}

#[component]
pub fn Header(props: &HeaderProps) -> Html {
    let HeaderProps { id, placed, plan, data, inspect, .. } = props;
    let &HeaderProps { zone, behind, is_previous, is_full_screen, .. } = props;
    let Placed { panel, scope, .. } = placed;
    let Explore(explore) = use_context().unwrap_or_default();
    let content = plan.as_ref().map(|plan| &plan.content).or(panel.content.as_ref().ok());
    let title = scope.text(&panel.title);
    let covered = content.zip(data.as_ref().and_then(|data| data.coverage));
    let save = data.clone().filter(|data| !data.is_empty() && !is_previous).map(|data| {
        let are_series = content.is_some_and(|content| {
            !content.kind.shows_tables() && content.kind != PanelKind::Histogram
        });
        let name = format!("{}.csv", if title.is_empty() { id } else { title.as_str() });
        let save =
            move |_| _ = download(&name, &csv(&data.frames, are_series, &|at| offset(zone, at)));
        Icon::Download.button("csv", "Download CSV", save.into())
    });
    let can_explore = content
        .is_some_and(|content| !content.targets.is_empty() && content.kind != PanelKind::AlertList);
    let explore = explore.filter(|_| can_explore).map(|explore| {
        let placed = placed.clone();
        Icon::Compass.button("explore", "Open in Explore", explore.reform(move |_| placed.clone()))
    });
    html! {
        <header>
            if !title.is_empty() { <h3 title={title.clone()}>{ &title }</h3> }
            if let Some(description) = panel.description.as_ref().map(|text| scope.text(text)) {
                <span class="about" role="img" tabindex="0" aria-label={description}>{ Icon::Info.html() }</span>
            }
            { links(&panel.links, scope) }
            if let Some((content, data)) = content.zip(data.clone()).filter(|(it, _)| it.has_series_links()) {
                <DataLinks content={Same::from(content)} {data} />
            }
            if let Some(time) = plan.as_ref().and_then(|plan| plan.own_time.as_ref()) { <span data-own-time="">{ time }</span> }
            { covered.map(|(content, covered)| coverage(content.reducer, covered)) }
            { behind.map(age) }
            if is_previous { <span class="chip warning" data-previous="">{ "Previous data" }</span> }
            <div class="tools">
                if plan.as_ref().is_some_and(|plan| !plan.queries.is_empty()) {
                    { Icon::Code.button("inspect", "Query, timing and raw data", inspect.reform(|_| true)) }
                }
                { explore }
                { save }
                { full_screen(id, is_full_screen) }
            </div>
        </header>
    }
}

fn age(behind: Behind) -> Html {
    let (class, label, since) = match behind {
        Behind::Stale(since) => ("chip warning", "Stale · ", since),
        Behind::Paused(since) => ("chip paused", "Paused · ", since),
    };
    html! { <span {class} data-age="">{ label }<Age {since} /></span> }
}

fn coverage(reducer: Reducer, coverage: Coverage) -> Html {
    let (extent, title) = match coverage {
        Coverage::AllRecords => (
            html! { "of all" },
            "The figure is taken over all records of the reply, whatever their times.",
        ),
        Coverage::Polls(length) => (
            format!("over {}", Duration(length).roughly()).into(),
            "The figure is taken over the polls of this time.",
        ),
        Coverage::EventsSince(since) => (
            html! { <>{ "over " }<Age {since} /></> },
            "The figure is taken over the events since the stream was opened.",
        ),
    };
    html! { <span data-coverage="" {title}>{ reducer.title() }{ " " }{ extent }</span> }
}

fn full_screen(id: &AttrValue, is_full_screen: bool) -> Html {
    let id = (!is_full_screen).then(|| id.clone());
    let toggle =
        move |_| route::change(&|params| params.with("viewPanel", id.as_deref().as_slice()));
    match is_full_screen {
        true => Icon::Close.button("full-screen", "Leave full screen", toggle.into()),
        false => Icon::Expand.button("full-screen", "Full screen", toggle.into()),
    }
}
