//! The tab's one timer. A Worker keeps it, because a hidden page's own timers fire as seldom as
//! once a minute.

use std::{cell::Cell, rc::Rc};

use gloo::{events::EventListener, timers::callback::Timeout};
use web_sys::Worker;

use super::driver::Sink;
use crate::{coord::Input, model::Millis};

const SCRIPT: &str = "clock.js";
/// The page's own timer backs up a Worker that is starting, or has been stopped.
const BACKUP_DELAY: u32 = 30;

pub(super) struct Alarm {
    sink: Sink,
    worker: Option<(Worker, EventListener)>,
    backup: Cell<Option<Timeout>>,
    /// When it is set to ring, on the monotonic clock.
    set_for: Rc<Cell<Option<Millis>>>,
}

impl Alarm {
    pub fn new(sink: Sink) -> Self {
        let set_for = Rc::default();
        let worker = Worker::new(SCRIPT).ok().map(|worker| {
            let ring = ringer(&sink, &set_for);
            let listener = EventListener::new(&worker, "message", move |_| ring());
            (worker, listener)
        });
        Self { sink, worker, backup: Cell::default(), set_for }
    }

    pub fn has_worker(&self) -> bool {
        self.worker.is_some()
    }

    /// Rings within `delay`. Ringing early does no harm, so an earlier setting is left alone.
    pub fn ring_within(&self, delay: Millis, monotonic: Millis) {
        if self
            .set_for
            .get()
            .is_some_and(|set_for| (monotonic..=monotonic + delay).contains(&set_for))
        {
            return;
        }
        self.set_for.set(Some(monotonic + delay));
        let delay = delay.clamp(0, 60_000) as u32;
        let is_kept = self
            .worker
            .as_ref()
            .is_some_and(|(worker, _)| worker.post_message(&delay.into()).is_ok());
        let backup = delay + if is_kept { BACKUP_DELAY } else { 0 };
        self.backup.set(Some(Timeout::new(backup, ringer(&self.sink, &self.set_for))));
    }
}

fn ringer(sink: &Sink, set_for: &Rc<Cell<Option<Millis>>>) -> impl Fn() + use<> {
    let (sink, set_for) = (sink.clone(), set_for.clone());
    move || {
        set_for.set(None);
        sink.send(Input::Timer);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        if let Some((worker, _)) = &self.worker {
            worker.terminate();
        }
    }
}
