//! The switch for notifications, which holds for all tabs.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_leader::{Tab, use_client, use_tab};

use super::desktop;
use crate::app::icon::Icon;

#[component]
pub fn Bell() -> Html {
    let (client, render) = (use_client(), use_force_update());
    let is_on = use_tab(Vec::new(), Tab::notices_are_enabled);
    let onclick = move |_| {
        client.enable_notices(!is_on);
        if !is_on {
            let render = render.clone();
            spawn_local(async move {
                desktop::ask_permission().await;
                render.force_update();
            });
        }
    };
    let title = match (is_on, desktop::is_permitted()) {
        (false, _) => "Notify me of new alerts and crossed thresholds",
        (true, true) => "Notifications are on",
        (true, false) => {
            "Notifications are on within the page; the browser allows none on the desktop"
        }
    };
    html! {
        <button class="button square" type="button" data-notify="" {title} aria-label="Notifications" aria-pressed={is_on.to_string()} {onclick}>
            { if is_on { Icon::Bell } else { Icon::BellOff }.html() }
        </button>
    }
}
