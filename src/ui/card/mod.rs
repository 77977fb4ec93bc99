//! The card around every panel: it asks for the data, and says what state that is in.

mod inspector;
mod nearness;
mod outcome;
mod pause;
mod results;

use std::rc::Rc;

use yew::prelude::*;

use super::{
    controls::{Dialog, download, links},
    icon::Icon,
    panel::{self, ViewProps},
    route,
    same::Same,
    time::{Age, offset},
};
use crate::{
    model::{Cadence, Millis, Placed, Unavailable, Unbound, Zone, csv},
    source::Plan,
};
use nearness::{Nearness, use_nearness};
use outcome::{Outcome, State};
pub use pause::{Pause, use_held, use_pause};
use results::use_results;

/// What all the panels of a page share.
#[derive(Clone, PartialEq)]
pub struct Viewing {
    pub cadence: Cadence,
    pub zone: Zone,
    pub pause: Option<Same<Pause>>,
    /// The wall time that a paused dashboard shows its range at. Unset while that is asked for.
    pub paused_at: Option<Millis>,
    /// Cards begin anew when it changes, since they hold on to what they last showed.
    pub erasures: u32,
}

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

#[component]
pub fn Card(CardProps { id, placed, viewing, is_full_screen }: &CardProps) -> Html {
    let Placed { panel, place, scope, .. } = placed;
    let (node, is_inspected) = (use_node_ref(), use_state_eq(|| false));
    let follows_range = panel.content.as_ref().is_ok_and(|content| content.follows_range());
    let awaits_moment = follows_range && viewing.pause.is_some() && viewing.paused_at.is_none();
    let planned =
        use_memo((Same::from(panel), Same::from(scope), viewing.zone, awaits_moment), |_| {
            if awaits_moment { Err((State::Loading, None)) } else { plan(placed, viewing.zone) }
        });
    // A JSON panel gathers its history wherever it is.
    let nearness = use_nearness(&node, follows_range);
    let (results, is_held) = use_results(planned.as_ref().as_ref().ok(), nearness, viewing);

    let previous = use_mut_ref(Outcome::default);
    let outcome = use_memo(
        ((*planned).clone(), results.clone(), nearness == Nearness::Far),
        |(planned, results, is_far)| {
            let outcome = match planned {
                Ok(plan) if *is_far => previous.borrow().aged(plan, results),
                Ok(plan) => Outcome::of(plan, results, &previous.borrow()),
                Err((state, message)) => {
                    Outcome::without_plan(*state, message.clone(), &previous.borrow())
                }
            };
            previous.replace(outcome.clone());
            outcome
        },
    );
    let Outcome { state, frame, updated_at, messages, .. } = &*outcome;
    let known = planned.as_ref().as_ref().ok();
    let content = known.map(|plan| &plan.content).or(panel.content.as_ref().ok());
    let shown = content.zip(frame.as_ref()).map(|(content, frame)| {
        let (content, frame, scope) = (content.into(), frame.into(), scope.into());
        panel::view(&ViewProps {
            content,
            frame,
            scope,
            zone: viewing.zone,
            is_fresh: *state == State::Fresh,
        })
    });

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
    // While it loads, the frame is that of another variable or range.
    let is_previous = *state == State::Loading && frame.is_some();
    let save = frame.clone().filter(|frame| !frame.is_empty() && !is_previous).map(|frame| {
        let name = format!("{}.csv", if title.is_empty() { id } else { title.as_str() });
        Icon::Download.button(
            "csv",
            "Download CSV",
            (move |_| _ = download(&name, &csv(&frame))).into(),
        )
    });
    let plan = known.filter(|plan| !plan.queries.is_empty());
    let age = match state {
        State::Stale => Some(("chip warning", "Stale · ")),
        _ => is_held.then_some(("chip paused", "Paused · ")),
    };
    let since =
        updated_at.map(|at| viewing.paused_at.filter(|_| follows_range).unwrap_or(at).min(at));
    let at = place.at.map(|(x, y)| format!("--x:{};--y:{};", x + 1, y + 1)).unwrap_or_default();
    html! {
        <article
            ref={node}
            class="panel"
            data-narrow={(place.width <= 6).then_some("")}
            data-full-screen={is_full_screen.then_some("")}
            ~style={format!("{at}--w:{};--h:{}", place.width, place.height)}
            data-panel={id}
            data-state={state.word()}
            data-updated-at={updated_at.map(|at| at.to_string())}
        >
            <header>
                if !title.is_empty() { <h3 title={title.clone()}>{ &title }</h3> }
                if let Some(description) = panel.description.as_ref().map(|text| scope.text(text)) {
                    <span class="about" role="img" tabindex="0" aria-label={description}>{ Icon::Info.html() }</span>
                }
                { links(&panel.links, scope) }
                if let Some(time) = known.and_then(|plan| plan.own_time.as_ref()) { <span data-own-time="">{ time }</span> }
                if let Some(((class, label), since)) = age.zip(since) {
                    <span {class} data-age="">{ label }<Age {since} /></span>
                }
                if is_previous { <span class="chip warning" data-previous="">{ "Previous data" }</span> }
                <div class="tools">
                    if plan.is_some() { { Icon::Code.button("inspect", "Query, timing and raw data", inspect.reform(|_| true)) } }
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
