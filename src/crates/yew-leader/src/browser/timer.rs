//! The tab's one timer. A Worker keeps it, because a hidden page's own timers fire as seldom as
//! once a minute.

use std::{cell::Cell, rc::Rc};

use gloo::{events::EventListener, timers::callback::Timeout};
use leader_proto::{Duration, Input, Instant, minutes};
use wasm_bindgen::prelude::*;
use web_sys::Worker;

use super::page::Sink;

#[wasm_bindgen(module = "/timer.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = startTimerWorker)]
    fn start_timer_worker() -> Result<Worker, JsValue>;
}

/// The page's own timer backs up a Worker that is starting, or has been stopped.
const BACKUP_DELAY: u32 = 30;

pub(crate) struct Timer {
    fire: Rc<dyn Fn()>,
    worker: Option<(Worker, EventListener)>,
    backup: Cell<Option<Timeout>>,
    set_for: Rc<Cell<Option<Instant>>>,
}

impl Timer {
    pub(crate) fn new(sink: Sink) -> Self {
        let set_for = Rc::new(Cell::new(None));
        let fire = Rc::new({
            let set_for = set_for.clone();
            move || {
                set_for.set(None);
                sink(Input::Timer);
            }
        });
        let worker = start_timer_worker().ok().map(|worker| {
            let fire = fire.clone();
            let listener = EventListener::new(&worker, "message", move |_| fire());
            (worker, listener)
        });
        Self { fire, worker, backup: Cell::default(), set_for }
    }

    pub(crate) fn has_worker(&self) -> bool {
        self.worker.is_some()
    }

    /// Firing early does no harm, so an earlier setting is left alone.
    pub(crate) fn fire_within(&self, delay: Duration, now: Instant) {
        if self.set_for.get().is_some_and(|set_for| (now..=now + delay).contains(&set_for)) {
            return;
        }
        self.set_for.set(Some(now + delay));
        let delay = delay.clamp(Duration::ZERO, minutes(1)).as_millis() as u32;
        let worker = self.worker.as_ref();
        let is_kept = worker.is_some_and(|(worker, _)| worker.post_message(&delay.into()).is_ok());
        let (backup, fire) = (delay + if is_kept { BACKUP_DELAY } else { 0 }, self.fire.clone());
        self.backup.set(Some(Timeout::new(backup, move || fire())));
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        if let Some((worker, _)) = &self.worker {
            worker.terminate();
        }
    }
}
