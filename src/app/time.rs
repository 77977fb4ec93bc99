//! Times and ages in the page.

use gloo::utils::document;
use js_sys::Date;
use lookout_dashboard::Zone;
use lookout_data::{Duration, Millis, date_time};
use yew::prelude::*;
use yew_hooks::use_interval;

use super::zone::offset_in;

/// The browser's wall clock.
pub fn wall_millis() -> Millis {
    yew_leader::wall_clock().as_millis()
}

/// How far a zone is ahead of UTC at an instant.
pub fn offset(zone: Zone, wall: Millis) -> Millis {
    match zone {
        Zone::Utc => 0,
        Zone::Named(name) => offset_in(&name, wall).unwrap_or_default(),
        Zone::Local => (Date::new(&(wall as f64).into()).get_timezone_offset() * -60e3) as Millis,
    }
}

/// `2026-01-31 14:05:09`.
pub fn time_in(zone: Zone, wall: Millis) -> String {
    date_time(wall.saturating_add(offset(zone, wall)))
}

/// `14:05:09` in the browser's zone.
pub fn clock_time(wall: Millis) -> String {
    time_in(Zone::Local, wall).rsplit(' ').next().unwrap_or_default().into()
}

/// The last instant of this minute, on a clock that is `ahead` of the browser's. Tabs agree on it,
/// and so on what depends on the time.
#[hook]
pub fn use_minute(ahead: Millis) -> Millis {
    let minute = move || (wall_millis() + ahead) / 60_000 * 60_000 + 59_999;
    let (rendered, render) = (minute(), use_force_update());
    use_interval(
        move || {
            if minute() != rendered {
                render.force_update()
            }
        },
        1_000,
    );
    rendered
}

/// Calls `tick` each second in which the tab is visible.
#[hook]
pub fn use_visible_seconds<F: Fn() + 'static>(is_running: bool, tick: F) {
    let tick_if_visible = move || {
        if !document().hidden() {
            tick()
        }
    };
    use_interval(tick_if_visible, if is_running { 1_000 } else { 0 });
}

#[derive(Properties, PartialEq)]
pub struct AgeProps {
    /// By the wall clock.
    pub since: Millis,
}

/// An age that counts up by itself, while the tab is visible.
#[component]
pub fn Age(props: &AgeProps) -> Html {
    let render = use_force_update();
    use_visible_seconds(true, move || render.force_update());
    html! { Duration(wall_millis().saturating_sub(props.since)).roughly() }
}
