//! Turns the page's many events into one lifecycle, and tells of the network coming and going.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use gloo::{
    events::EventListener,
    utils::{document, window},
};
use leader_proto::{Input, Lifecycle};
use web_sys::EventTarget;

use super::page::Sink;

/// The lifecycle of a page that is running.
pub(crate) fn current() -> Lifecycle {
    match (document().hidden(), document().has_focus()) {
        (true, _) => Lifecycle::Hidden,
        (false, Ok(true)) => Lifecycle::Active,
        (false, _) => Lifecycle::Passive,
    }
}

pub(crate) fn online() -> Input {
    Input::Online(window().navigator().on_line())
}

/// Gives a function that says whether the page has been asked to go since this call. Open requests
/// share one listener, since the browser's main process is told of each that comes or goes.
pub(crate) fn watch_for_leaving() -> impl Fn() -> bool {
    thread_local! {
        static TIMES_ASKED: Cell<u32> = const { Cell::new(0) };
        static LISTENER: RefCell<Weak<EventListener>> = const { RefCell::new(Weak::new()) };
    }
    let count = |_: &_| TIMES_ASKED.set(TIMES_ASKED.get() + 1);
    let listener = (LISTENER.with_borrow(Weak::upgrade))
        .unwrap_or_else(|| EventListener::new(&window(), "beforeunload", count).into());
    LISTENER.set(Rc::downgrade(&listener));
    let before = TIMES_ASKED.get();
    move || {
        let _kept = &listener;
        TIMES_ASKED.get() != before
    }
}

/// There is no `unload` listener: one would bar the page from the back/forward cache.
pub(crate) fn watch(sink: &Sink) -> Vec<EventListener> {
    let (window, document): (EventTarget, EventTarget) = (window().into(), document().into());
    // Browsers differ in the order of these events, so each sets only what it knows.
    let (away, frozen) = (Rc::new(Cell::new(false)), Rc::new(Cell::new(false)));
    let changes = [
        (&window, "pagehide", Some((&away, true))),
        (&window, "pageshow", Some((&away, false))),
        (&document, "freeze", Some((&frozen, true))),
        (&document, "resume", Some((&frozen, false))),
        (&document, "visibilitychange", None),
        (&window, "focus", None),
        (&window, "blur", None),
    ];
    let lifecycle = changes.map(|(target, kind, sets)| {
        let sets = sets.map(|(flag, value)| (flag.clone(), value));
        let (sink, away, frozen) = (sink.clone(), away.clone(), frozen.clone());
        EventListener::new(target, kind, move |_| {
            if let Some((flag, value)) = &sets {
                flag.set(*value);
            }
            sink(Input::Lifecycle(match (away.get(), frozen.get()) {
                (true, _) => Lifecycle::Closing,
                (false, true) => Lifecycle::Frozen,
                (false, false) if kind == "focus" && current().is_visible() => Lifecycle::Active,
                (false, false) if kind == "blur" && current().is_visible() => Lifecycle::Passive,
                (false, false) => current(),
            }));
        })
    });
    let network = [("online", true), ("offline", false)].map(|(kind, online)| {
        let sink = sink.clone();
        EventListener::new(&window, kind, move |_| sink(Input::Online(online)))
    });
    lifecycle.into_iter().chain(network).collect()
}
