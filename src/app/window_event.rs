//! Listens on the window from a component's first render.
//!
//! After a slow render Yew lets the browser in before it runs effects, so a listener that an
//! effect adds misses what happens in between.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use wasm_bindgen::JsCast;
use yew::prelude::*;
use yew_hooks::use_latest;

#[hook]
pub fn use_window_event<E, F>(kind: &'static str, handle: F)
where
    E: JsCast,
    F: Fn(E) + 'static,
{
    let handle = use_latest(Callback::from(move |event: Event| handle(event.unchecked_into())));
    use_memo(kind, |kind| {
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), *kind, options, move |event| {
            handle.current().emit(event.clone());
        })
    });
}
