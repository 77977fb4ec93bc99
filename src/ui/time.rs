//! Times and ages in the page.

use gloo::utils::document;
use js_sys::Date;
use yew::prelude::*;
use yew_hooks::use_interval;

use crate::{
    browser::wall_clock,
    model::{Duration, Millis},
};

/// `14:05:09` in the browser's zone.
pub fn clock_time(wall: Millis) -> String {
    let date = Date::new(&(wall as f64).into());
    format!("{:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds())
}

/// `2026-01-31 14:05:09` in the browser's zone.
pub fn date_time(wall: Millis) -> String {
    let date = Date::new(&(wall as f64).into());
    format!(
        "{}-{:02}-{:02} {}",
        date.get_full_year(),
        date.get_month() + 1,
        date.get_date(),
        clock_time(wall)
    )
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
    use_interval(
        move || {
            if !document().hidden() {
                render.force_update()
            }
        },
        1_000,
    );
    html! { Duration(wall_clock().saturating_sub(props.since)).roughly() }
}
