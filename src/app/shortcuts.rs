//! Keys that work on every page, their list, and the switcher between dashboards.

use std::rc::Rc;

use lookout_dashboard::Dashboard;
use yew::prelude::*;

use super::{
    browser::find,
    controls::{Dialog, is_typed_in, searching, value_of},
    route::{Address, Route},
    window_event::use_window_event,
};

/// Each key presses the first element that its selector finds.
const KEYS: [(&str, &str, &str); 11] = [
    ("/", "Switch dashboard", "[data-do=switch]"),
    ("r", "Refresh now", "[data-refresh]"),
    ("t", "Choose the range of time", "[data-picker=time] > button"),
    ("z", "Zoom out", "[data-do=zoom-out]"),
    (
        "v",
        "Show the panel under the pointer or focus full screen",
        ":is(.panel:hover, main:not(:has(.panel:hover)) .panel:focus-within) [data-do=full-screen]",
    ),
    (
        "i",
        "Inspect that panel",
        ":is(.panel:hover, main:not(:has(.panel:hover)) .panel:focus-within) [data-do=inspect]",
    ),
    (
        "x",
        "Open that panel in Explore",
        ":is(.panel:hover, main:not(:has(.panel:hover)) .panel:focus-within) [data-do=explore]",
    ),
    ("e", "Edit the dashboard", ".toolbar [data-do=edit]"),
    ("k", "Enter or leave kiosk mode", "[data-do=kiosk]"),
    ("Escape", "Leave full screen or kiosk mode", "[data-full-screen] [data-do=full-screen]"),
    ("?", "List these keys", "[data-do=keys]"),
];
const MAX_LISTED: usize = 50;

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Keys,
    Switcher,
}

#[derive(Properties, PartialEq)]
pub struct ShortcutsProps {
    pub dashboards: Rc<Vec<Rc<Dashboard>>>,
}

fn press(event: KeyboardEvent) {
    // A dialog that has closed stays in the page until its `close` event comes.
    let is_busy = find("dialog[open], .menu").is_some() || is_typed_in(&event);
    if is_busy
        || event.default_prevented()
        || event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
    {
        return;
    }
    let Some((key, _, selector)) = KEYS.iter().find(|(key, ..)| *key == event.key()) else {
        return;
    };
    event.prevent_default();
    match find(selector) {
        Some(button) => {
            _ = button.focus();
            button.click();
        }
        None if *key == "Escape" && Address::current().params.is_kiosk() => super::kiosk::toggle(),
        None => {}
    }
}

#[component]
pub fn Shortcuts(ShortcutsProps { dashboards }: &ShortcutsProps) -> Html {
    let (open, search) = (use_state_eq(|| None::<Open>), use_state(String::new));
    use_window_event("keydown", press);
    let show = {
        let (open, search) = (open.setter(), search.setter());
        Callback::from(move |what| {
            open.set(what);
            search.set(String::new());
        })
    };
    let on_close = show.reform(|()| None);

    let dialog = open.map(|open| match open {
        Open::Keys => {
            let in_chart = ("← →", "Read the values of the chart in focus; with Shift, one by one");
            let keys = KEYS.map(|(key, meaning, _)| (key, meaning)).into_iter().chain([in_chart]);
            let keys = keys.map(|(key, meaning)| html! { <tr><td><kbd>{ key }</kbd></td><td>{ meaning }</td></tr> });
            html! { <Dialog title="Keyboard shortcuts" {on_close}><table>{ for keys }</table></Dialog> }
        }
        Open::Switcher => {
            let is_found = searching(&search);
            let found = dashboards.iter().filter(|dashboard| is_found(&dashboard.title));
            let found: Vec<_> = found.take(MAX_LISTED).map(|dashboard| (address_of(dashboard), &dashboard.title)).collect();
            let first = found.first().map(|(address, _)| address.clone());
            let onsubmit = on_close.reform(move |event: SubmitEvent| {
                event.prevent_default();
                first.iter().for_each(Address::go);
            });
            let options = found.iter().map(|(address, title)| html! { <a class="option" href={address.href()}>{ *title }</a> });
            let (typed, onclick) = (search.setter(), on_close.reform(|_| ()));
            html! {
                <Dialog title="Switch dashboard" {on_close}>
                    <form {onsubmit}>
                        <input class="field" type="search" placeholder="Search" aria-label="Search the dashboards"
                            oninput={move |event: InputEvent| typed.set(value_of(&event))} />
                        <div class="options" {onclick}>{ for options }</div>
                        if found.is_empty() { <p class="muted">{ "No dashboard matches." }</p> }
                    </form>
                </Dialog>
            }
        }
    });
    html! {
        <footer>
            <button data-do="switch" onclick={show.reform(|_| Some(Open::Switcher))}><kbd>{ "/" }</kbd>{ "Switch dashboard" }</button>
            <button data-do="keys" onclick={show.reform(|_| Some(Open::Keys))}><kbd>{ "?" }</kbd>{ "Keyboard shortcuts" }</button>
            { dialog }
        </footer>
    }
}

/// Looking into an incident, people carry its range from one dashboard to the next.
fn address_of(dashboard: &Dashboard) -> Address {
    let params =
        Address::current().params.only(&|name| ["from", "to", "timezone", "kiosk"].contains(&name));
    Address { route: Route::Dashboard(dashboard.id.clone()), params }
}
