//! Names a tab's run, which outlasts a reload and never a restart of the browser.
//!
//! A browser that restores its session restores `sessionStorage` too. But only in a reload does the
//! new page's navigation start before the old page is hidden, so that is what is checked.

use gloo::{events::EventListener, utils::window};

use super::page::{random, wall_clock};

/// For clocks that are rounded.
const SLACK: i64 = 100;

/// The listener hands the run on to the next page.
pub(crate) fn join(name: &str) -> (u64, EventListener) {
    let key = format!("{name}:run");
    let run = inherited(&key).unwrap_or_else(random);
    let hand_on = EventListener::new(&window(), "pagehide", move |_| {
        if let Ok(Some(storage)) = window().session_storage() {
            _ = storage.set_item(&key, &format!("{run} {}", wall_clock().as_millis()));
        }
    });
    (run, hand_on)
}

fn inherited(key: &str) -> Option<u64> {
    let text = window().session_storage().ok()??.get_item(key).ok()??;
    let (run, hidden_at) = text.split_once(' ')?;
    let navigation_began = window().performance()?.time_origin() as i64;
    let hidden_at: i64 = hidden_at.parse().ok()?;
    let is_reload = (navigation_began - SLACK..=wall_clock().as_millis()).contains(&hidden_at);
    run.parse().ok().filter(|_| is_reload)
}
