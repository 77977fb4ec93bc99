//! Names a tab's run, which outlasts a reload and never a restart of the browser.
//!
//! A browser that restores its session restores `sessionStorage` too. But only in a reload does the
//! new page's navigation start before the old page is hidden, so that is what is checked.

use gloo::{events::EventListener, utils::window};

use super::{random, wall_clock};
use crate::model::Millis;

/// For clocks that are rounded.
const SLACK: Millis = 100;

/// The listener hands the run on to the next page.
pub(super) fn join(name: &str) -> (u64, EventListener) {
    let key = format!("{name}:run");
    let run = inherited(&key).unwrap_or_else(random);
    let hand_on = EventListener::new(&window(), "pagehide", move |_| {
        if let Ok(Some(storage)) = window().session_storage() {
            _ = storage.set_item(&key, &format!("{run} {}", wall_clock()));
        }
    });
    (run, hand_on)
}

fn inherited(key: &str) -> Option<u64> {
    let text = window().session_storage().ok()??.get_item(key).ok()??;
    let (run, hidden_at) = text.split_once(' ')?;
    let navigation_began = window().performance()?.time_origin() as Millis;
    let is_reload = (navigation_began - SLACK..=wall_clock()).contains(&hidden_at.parse().ok()?);
    run.parse().ok().filter(|_| is_reload)
}
