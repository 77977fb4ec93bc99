//! Picks the moment at which a panel draws new data. Only fresh data waits, and never a fault.

use std::{cell::RefCell, rc::Rc};

use gloo::timers::callback::Timeout;
use js_sys::Math;
use lookout_data::Millis;
use lookout_sources::{Events, Output, Plan};
use yew::prelude::*;
use yew_leader::{Data, Lifecycle, QueryState, Tab, TabSummary, use_client};

use crate::app::time::wall_millis;

/// So many events in one batch are a flood.
const FLOOD: u64 = 100;
/// Less than the time between the batches of a flood.
const FLOOD_SPREAD: Millis = 400;
/// Refreshes that come more often than this are drawn at once.
const MIN_INTERVAL: Millis = 5_000;
/// Samples of more bytes than this take a long task to draw.
const LARGE_BYTES: usize = 2 << 20;
/// Windows draw those in turn. A turn is shorter where the last would wait longer than the spread.
const LARGE_TURN: Millis = 250;
const LARGE_SPREAD: Millis = 1_000;
/// The replies of one refresh mostly come within this time.
const BATCH: Millis = 500;

/// The results to draw now.
#[hook]
pub fn use_paced(
    plan: Option<Rc<Plan>>,
    results: Vec<QueryState>,
    interval: Millis,
) -> Vec<QueryState> {
    let (shown, render) = (use_memo(plan, |_| RefCell::new(Vec::new())), use_force_update());
    let (waiting, latest) = (use_mut_ref(|| None::<Timeout>), use_mut_ref(Vec::new));
    let before: Vec<QueryState> = shown.borrow().clone();
    let client = use_client();
    let Some(delay) = delay(&before, &results, interval, &|| client.read(turn_starts_after)) else {
        waiting.take();
        latest.take();
        shown.replace(results.clone());
        return results;
    };
    if latest.replace(results).is_empty() {
        waiting.replace(Some(Timeout::new(delay as u32, move || {
            shown.replace(latest.take());
            render.force_update();
        })));
    }
    before
}

/// Heavy drawing is spread out, or all windows would do it at one moment, in long tasks. Light drawing
/// is gathered, or each reply of a refresh would cost a frame.
fn delay(
    shown: &[QueryState],
    results: &[QueryState],
    interval: Millis,
    turn_starts_after: &dyn Fn() -> Millis,
) -> Option<Millis> {
    let (after, now) = (fresh_data(results)?, wall_millis());
    let bytes: usize = after.iter().filter_map(|data| Some(data.matrix()?.bytes())).sum();
    if bytes >= LARGE_BYTES && shown.iter().any(|it| it.data.is_none() && it.error.is_none()) {
        // Other windows have drawn an older reply already.
        let came_at = results.iter().filter_map(|it| Some(it.fetched_at? + it.cache_age)).max()?;
        return (now - came_at.as_millis() < LARGE_SPREAD).then(turn_starts_after);
    }
    let before = fresh_data(shown)?;
    let events =
        |all: &[&Data]| all.iter().filter_map(|data| data.downcast_ref().map(Events::count)).max();
    if events(&after).zip(events(&before)).is_some_and(|(now, then)| now >= then + FLOOD) {
        return Some((Math::random() * FLOOD_SPREAD as f64) as Millis);
    }
    // What a tab showed before it was hidden may be long out of date.
    let is_recent =
        |it: &QueryState| it.fetched_at.is_some_and(|at| now - at.as_millis() < interval * 3 / 2);
    if interval < MIN_INTERVAL
        || before == after
        || shown.is_empty()
        || !shown.iter().all(is_recent)
    {
        return None;
    }
    match bytes {
        0 => None,
        LARGE_BYTES.. => Some(turn_starts_after()),
        _ if before.iter().zip(&after).all(|(then, now)| then.looks_like(now)) => None,
        _ => Some(BATCH - now % BATCH),
    }
}

/// The window with the focus goes first, and the other visible ones in the order of their ids.
fn turn_starts_after(tab: &Tab) -> Millis {
    let tabs = tab.presence().tabs;
    let place = |it: &TabSummary| (it.lifecycle != Lifecycle::Active, it.tab_id);
    let own = tabs.first().map(place);
    let drawing = tabs.iter().filter(|it| it.ready && it.lifecycle.is_visible());
    let turn = LARGE_TURN.min(LARGE_SPREAD / drawing.clone().count().max(1) as Millis);
    turn * drawing.filter(|it| Some(place(it)) < own).count() as Millis
}

fn fresh_data(results: &[QueryState]) -> Option<Vec<&Data>> {
    results
        .iter()
        .map(|it| it.data.as_ref().filter(|_| !it.is_stale && it.error.is_none()))
        .collect()
}
