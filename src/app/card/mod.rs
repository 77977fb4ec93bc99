//! The card around every panel: it asks for the data, and says what state that is in.

mod data_links;
mod header;
mod inspector;
mod outcome;
mod pacing;
mod pause;
mod results;
mod viewing;
mod visibility;

use std::rc::Rc;

pub use header::Explore;
use header::{Behind, Header};
use lookout_dashboard::{PanelKind, Placed, Unavailable, Unbound, Zone};
use lookout_sources::Plan;
use outcome::{Outcome, State};
pub use pause::{Pause, use_held, use_pause};
use results::use_results;
pub use viewing::Viewing;
use visibility::{Visibility, use_visibility};
use yew::prelude::*;

use super::{
    controls::Dialog,
    icon::Icon,
    panel::{self, ViewProps},
    part::{Absence, use_part},
    same::Same,
    time::offset,
};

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

    let (previous, is_far) = (use_mut_ref(Outcome::default), visibility == Visibility::Far);
    let outcome = use_memo(
        ((*planned).clone(), results.clone(), is_far, viewing.is_hidden, viewing.zone),
        |(planned, results, is_far, is_hidden, zone)| {
            let outcome = match planned {
                Ok(plan) if *is_hidden && previous.borrow().is_of(plan) => {
                    previous.borrow().clone()
                }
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

    let inspect = use_callback(is_inspected.setter(), |is_open, setter| setter.set(is_open));
    let since =
        updated_at.map(|at| viewing.paused_at.filter(|_| has_expression).unwrap_or(at).min(at));
    let behind = match state {
        State::Stale => since.map(Behind::Stale),
        _ => since.filter(|_| is_held).map(Behind::Paused),
    };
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
            <Header
                {id}
                placed={placed.clone()}
                plan={known.map(Same::from)}
                data={data.as_ref().map(Same::from)}
                zone={viewing.zone}
                {behind}
                {is_previous}
                is_full_screen={*is_full_screen}
                inspect={inspect.clone()}
            />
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
            if let Some(plan) = known.filter(|plan| *is_inspected && !plan.queries.is_empty()) {
                <Dialog title={scope.text(&panel.title)} on_close={inspect.reform(|()| false)}>{ inspector::view(plan, &results, viewing.zone) }</Dialog>
            }
        </article>
    }
}
