//! Makes a double click, a double tap or a second Enter count once, wherever it could write.
//!
//! The second half may land on another button than the first: in a dialog that has just opened, or
//! in a row that has moved up. So it is known by its time and place, and not by its target.

use std::{cell::Cell, rc::Rc};

use gloo::{
    events::{EventListener, EventListenerOptions, EventListenerPhase},
    utils::window,
};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const GUARDED: &str = "[data-action], dialog button, .toast button";
/// As far apart as systems let the halves of a double click or tap be, in milliseconds and pixels.
const INTERVAL: f64 = 500.0;
const DISTANCE: i32 = 24;

#[derive(Clone, Copy)]
struct Press {
    at: f64,
    /// Unset for a key.
    place: Option<(i32, i32)>,
}

impl Press {
    fn repeats(self, first: Self) -> bool {
        let is_near = match (self.place, first.place) {
            (Some((x, y)), Some((other_x, other_y))) => {
                (x - other_x).abs().max((y - other_y).abs()) <= DISTANCE
            }
            (own, other) => own == other,
        };
        is_near && self.at - first.at < INTERVAL
    }
}

#[hook]
pub fn use_double_click_guard() {
    use_memo((), |()| {
        let last = Rc::new(Cell::new(None::<Press>));
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        ["click", "keydown", "input"].map(|kind| {
            let last = last.clone();
            EventListener::new_with_options(&window(), kind, options, move |event| match kind {
                // A script means each of its clicks.
                "click" if event.is_trusted() => guard(event.unchecked_ref(), &last),
                "click" => {}
                _ => match event
                    .dyn_ref::<KeyboardEvent>()
                    .filter(|key| matches!(&*key.key(), "Enter" | " "))
                {
                    Some(held) if held.repeat() => {
                        last.set(Some(Press { at: held.time_stamp(), place: None }))
                    }
                    Some(_) => {}
                    None => last.set(None),
                },
            })
        })
    });
}

fn guard(click: &MouseEvent, last: &Cell<Option<Press>>) {
    let place = (click.detail() > 0).then(|| (click.client_x(), click.client_y()));
    let press = Press { at: click.time_stamp(), place };
    let target = click.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_guarded = target.is_some_and(|target| matches!(target.closest(GUARDED), Ok(Some(_))));
    if is_guarded && (click.detail() > 1 || last.get().is_some_and(|first| press.repeats(first))) {
        click.prevent_default();
        click.stop_immediate_propagation();
    } else {
        last.set(Some(press));
    }
}
