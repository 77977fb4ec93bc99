//! Keeps a panel's queries polled, except while it is far off screen or paused.

use std::{cell::RefCell, rc::Rc};

use gloo::timers::callback::Timeout;
use js_sys::Math;
use lookout_sources::{Events, Plan};
use yew::prelude::*;
use yew_leader::{AnyQuery, QueryOptions, QueryState, Subscription};

use super::{pause::use_held, viewing::Viewing, visibility::Visibility};

/// So many events in one batch are a flood.
const FLOOD: u64 = 100;
/// Less than the time between the batches of a flood.
const SPREAD_MILLIS: f64 = 400.0;

/// The results, and whether they are held still.
#[hook]
pub fn use_results(
    plan: Option<&Rc<Plan>>,
    visibility: Visibility,
    viewing: &Viewing,
) -> (Vec<QueryState>, bool) {
    let is_low_priority = visibility != Visibility::InView;
    let options = QueryOptions { is_low_priority, ..viewing.refresh.options() };
    let subscribe = |query: &AnyQuery| Subscription { query: query.clone(), options };
    let subscriptions = plan.into_iter().flat_map(|plan| &plan.queries).map(subscribe);
    let (results, is_held) =
        use_held(subscriptions.collect(), visibility != Visibility::Far, viewing.pause.as_ref());
    (use_spread(plan.cloned(), results), is_held)
}

/// In a flood, all the panels of all windows would be drawn at one moment, in long tasks. So each
/// takes a moment of its own. Only new events wait, and never a change of state.
#[hook]
fn use_spread(plan: Option<Rc<Plan>>, results: Vec<QueryState>) -> Vec<QueryState> {
    let (shown, render) = (use_memo(plan, |_| RefCell::new(Vec::new())), use_force_update());
    let (waiting, latest) = (use_mut_ref(|| None::<Timeout>), use_mut_ref(Vec::new));
    let events = |results: &[QueryState]| -> Option<u64> {
        let counts = results.iter().map(|result| {
            let data = result.data.as_ref().filter(|_| !result.is_stale)?;
            Some(data.downcast_ref().map_or(0, Events::count))
        });
        counts.max_by_key(|count| count.unwrap_or(u64::MAX))?
    };
    let before: Vec<QueryState> = shown.borrow().clone();
    let news = events(&results).zip(events(&before)).map(|(now, then)| now.saturating_sub(then));
    if news < Some(FLOOD) {
        waiting.take();
        latest.take();
        shown.replace(results.clone());
        return results;
    }
    if latest.replace(results).is_empty() {
        waiting.replace(Some(Timeout::new((Math::random() * SPREAD_MILLIS) as u32, move || {
            shown.replace(latest.take());
            render.force_update();
        })));
    }
    before
}
