//! The switch that makes every tab fetch for itself, to show what the election saves.

use web_sys::Event;
use yew::prelude::*;
use yew_leader::use_client;

use super::{browser::preference, window_event::use_window_event};
use crate::app::controls::anchor;

/// Tabs hear of a change through the `storage` event.
const KEY: &str = "lookout:election";

/// A context.
#[derive(Clone, PartialEq)]
pub struct Election {
    pub is_on: bool,
    set: Callback<bool>,
}

/// A site that offers no switch is never left switched off by another on the same origin.
#[hook]
pub fn use_election(has_switch: bool) -> Election {
    let read = || preference::get(KEY).as_deref() != Some("off");
    let (client, chosen) = (use_client(), use_state_eq(read));
    let (heard, is_on) = (chosen.setter(), *chosen || !has_switch);
    use_window_event("storage", move |_: Event| heard.set(read()));
    use_effect_with(is_on, move |is_on| client.share(*is_on));
    let set = use_callback(chosen.setter(), |is_on, chosen| {
        preference::set(KEY, if is_on { "on" } else { "off" });
        chosen.set(is_on);
    });
    Election { is_on, set }
}

#[component]
pub fn ElectionSwitch() -> Html {
    let Some(Election { is_on, set }) = use_context() else { return anchor() };
    html! {
        <button class="button switch" role="switch" aria-checked={is_on.to_string()} data-election="" onclick={set.reform(move |_| !is_on)}
            title="Switched off, every tab polls and connects for itself">
            <i />{ "Leader election" }
        </button>
    }
}
