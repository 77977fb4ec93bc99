//! The card around every panel: it asks for the data, and says what state that is in.

mod data_links;
mod inspector;
mod outcome;
mod pacing;
mod pause;
mod results;
mod viewing;
mod visibility;

use std::rc::Rc;

use data_links::DataLinks;
use lookout_dashboard::{PanelKind, Placed, Unavailable, Unbound, Zone};
use lookout_data::{Coverage, Duration, Reducer, csv};
use lookout_sources::Plan;
use outcome::{Outcome, State};
pub use pause::{Pause, use_held, use_pause};
use results::use_results;
pub use viewing::Viewing;
use visibility::{Visibility, use_visibility};
use yew::prelude::*;

use super::{
    controls::{Dialog, download},
    icon::Icon,
    links::links,
    panel::{self, ViewProps},
    part::{Absence, use_part},
    route,
    same::Same,
    time::{Age, offset},
};

/// Opens a panel in Explore, where the page offers that. A context.
#[derive(Clone, Default, PartialEq)]
pub struct Explore(pub Option<Callback<Placed>>);

#[derive(Properties, PartialEq)]
pub struct CardProps {
    pub id: AttrValue,
    pub placed: Placed,
    pub viewing: Viewing,
    pub is_full_screen: bool,
}

/// What a panel asks for, or its state and message if it cannot ask.
type Planned = Result<Rc<Plan>, (State, Option<String>)>;

fn plan(Placed { panel, scope, .. }: &Placed, zone: Zone) -> Planned {
    let content = panel.content.as_ref().map_err(|unavailable| match unavailable {
        Unavailable::Misconfigured(cause) => {
            (State::Error, Some(format!("This panel's config has a fault: {cause}.")))
        }
        Unavailable::Unsupported(cause) => (State::Unsupported, Some(cause.clone())),
    })?;
    Plan::new(content, scope, &|at| offset(zone, at)).map(Rc::new).map_err(
        |unbound| match unbound {
            Unbound::Pending => (State::Loading, None),
            Unbound::Failed(cause) => (State::Error, Some(cause)),
        },
    )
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

#[component]
pub fn Card(CardProps { id, placed, viewing, is_full_screen }: &CardProps) -> Html {
    let Placed { panel, place, scope, .. } = placed;
    let (node, is_inspected) = (use_node_ref(), use_state_eq(|| false));
    let has_expression = panel.content.as_ref().is_ok_and(|content| content.has_expression());
    let awaits_moment = has_expression && viewing.pause.is_some() && viewing.paused_at.is_none();
    let planned =
        use_memo((Same::from(panel), Same::from(scope), viewing.zone, awaits_moment), |_| {
            if awaits_moment { Err((State::Loading, None)) } else { plan(placed, viewing.zone) }
        });
    // The scope is new each minute. A plan that is equal stays the very same, and is not drawn again.
    let planned = use_memo((*planned).clone(), Planned::clone);
    // A JSON panel gathers its history wherever it is.
    let visibility = use_visibility(&node, has_expression);
    let (results, is_held) = use_results(planned.as_ref().as_ref().ok(), visibility, viewing);

    let Explore(explore) = use_context().unwrap_or_default();
    let previous = use_mut_ref(Outcome::default);
    let outcome = use_memo(
        ((*planned).clone(), results.clone(), visibility == Visibility::Far, viewing.zone),
        |(planned, results, is_far, zone)| {
            let outcome = match planned {
                Ok(plan) if *is_far => previous.borrow().aged(plan, results),
                Ok(plan) => Outcome::of(plan, results, &previous.borrow(), &|at| offset(*zone, at)),
                Err((state, message)) => {
                    Outcome::without_plan(*state, message.clone(), &previous.borrow())
                }
            };
            previous.replace(outcome.clone());
            outcome
        },
    );
    let Outcome { state, data, updated_at, messages, .. } = &*outcome;
    let known = planned.as_ref().as_ref().ok();
    let content = known.map(|plan| &plan.content).or(panel.content.as_ref().ok());
    // While it loads, the data is that of another variable or range.
    let is_previous = *state == State::Loading && data.is_some();
    let view = use_part(panel::view(content.map_or(PanelKind::Stat, |content| content.kind)));
    let props = content.zip(data.as_ref()).map(|(content, data)| {
        let (content, data, scope) = (content.into(), data.into(), scope.into());
        let (zone, is_fresh) = (viewing.zone, *state == State::Fresh);
        ViewProps { content, data, is_previous, scope, zone, is_fresh }
    });
    // The card is rendered at each poll, also at one that brings nothing new.
    let drawn = use_memo((props.clone(), view.is_ok()), |(props, _)| {
        let (props, view) = props.as_ref().zip(view.as_ref().ok())?;
        Some(panel::budgeted(|| view(props)))
    });
    let (state, shown) = match (props, view) {
        (Some(_), Err(Absence::Loading)) => (&State::Loading, None),
        (Some(_), Err(Absence::Failed(notice))) => (&State::Error, Some(notice)),
        _ => (state, (*drawn).clone()),
    };

    let title = scope.text(&panel.title);
    let full_screen = {
        let id = (!is_full_screen).then(|| id.clone());
        let toggle =
            move |_| route::change(&|params| params.with("viewPanel", id.as_deref().as_slice()));
        match is_full_screen {
            true => Icon::Close.button("full-screen", "Leave full screen", toggle.into()),
            false => Icon::Expand.button("full-screen", "Full screen", toggle.into()),
        }
    };
    let inspect = Callback::from({
        let is_inspected = is_inspected.setter();
        move |is_open| is_inspected.set(is_open)
    });
    let covered = content.zip(data.as_ref().and_then(|data| data.coverage));
    let save = data.clone().filter(|data| !data.is_empty() && !is_previous).map(|data| {
        let (are_series, zone) = (
            content.is_some_and(|content| {
                !content.kind.shows_tables() && content.kind != PanelKind::Histogram
            }),
            viewing.zone,
        );
        let name = format!("{}.csv", if title.is_empty() { id } else { title.as_str() });
        Icon::Download.button(
            "csv",
            "Download CSV",
            (move |_| _ = download(&name, &csv(&data.frames, are_series, &|at| offset(zone, at))))
                .into(),
        )
    });
    let plan = known.filter(|plan| !plan.queries.is_empty());
    let can_explore = content
        .is_some_and(|content| !content.targets.is_empty() && content.kind != PanelKind::AlertList);
    let explore = explore.filter(|_| can_explore).map(|explore| {
        let placed = placed.clone();
        Icon::Compass.button("explore", "Open in Explore", explore.reform(move |_| placed.clone()))
    });
    let age = match state {
        State::Stale => Some(("chip warning", "Stale · ")),
        _ => is_held.then_some(("chip paused", "Paused · ")),
    };
    let since =
        updated_at.map(|at| viewing.paused_at.filter(|_| has_expression).unwrap_or(at).min(at));
    let at = place.at.map(|(x, y)| format!("--x:{};--y:{};", x + 1, y + 1)).unwrap_or_default();
    html! {
        <article
            ref={node}
            class="panel"
            data-transparent={panel.is_transparent.then_some("")}
            data-narrow={(place.width <= 6).then_some("")}
            data-height={(!is_full_screen).then(|| place.height.to_string())}
            data-full-screen={is_full_screen.then_some("")}
            ~style={format!("{at}--w:{};--h:{}", place.width, place.height)}
            data-panel={id}
            data-state={<&str>::from(state)}
            data-updated-at={updated_at.map(|at| at.to_string())}
        >
            <header>
                if !title.is_empty() { <h3 title={title.clone()}>{ &title }</h3> }
                if let Some(description) = panel.description.as_ref().map(|text| scope.text(text)) {
                    <span class="about" role="img" tabindex="0" aria-label={description}>{ Icon::Info.html() }</span>
                }
                { links(&panel.links, scope) }
                if let Some((content, data)) = content.zip(data.as_ref()).filter(|(it, _)| it.has_series_links()) {
                    <DataLinks content={Same::from(content)} data={Same::from(data)} />
                }
                if let Some(time) = known.and_then(|plan| plan.own_time.as_ref()) { <span data-own-time="">{ time }</span> }
                { covered.map(|(content, covered)| coverage(content.reducer, covered)) }
                if let Some(((class, label), since)) = age.zip(since) {
                    <span {class} data-age="">{ label }<Age {since} /></span>
                }
                if is_previous { <span class="chip warning" data-previous="">{ "Previous data" }</span> }
                <div class="tools">
                    if plan.is_some() { { Icon::Code.button("inspect", "Query, timing and raw data", inspect.reform(|_| true)) } }
                    { explore }
                    { save }
                    { full_screen }
                </div>
            </header>
            <div class="body">
                if *state == State::Loading && shown.is_none() { <div class="loading" role="img" aria-label="Loading" /> }
                { shown }
            </div>
            if !messages.is_empty() {
                <p class="message" data-message="" title={messages.join(" ")}>
                    if *state != State::Empty { { Icon::Warning.html() } }
                    <span>{ messages.join(" ") }</span>
                </p>
            }
            if let Some(plan) = plan.filter(|_| *is_inspected) {
                <Dialog {title} on_close={inspect.reform(|()| false)}>{ inspector::view(plan, &results, viewing.zone) }</Dialog>
            }
        </article>
    }
}
