//! This tab's own beats.

use crate::{
    context::Context,
    io::Setup,
    time::{Duration, Instant, millis},
    timings::PresenceTimings,
    wire::{Beat, Lifecycle, Message},
};

/// Changes of lifecycle within this time share one beat.
const COALESCE: Duration = millis(250);

pub(crate) struct Heartbeat {
    pub beat: Beat,
    pub last_at: Instant,
    next_at: Instant,
    timings: PresenceTimings,
}

impl Heartbeat {
    pub(crate) fn new(cx: &mut Context, setup: &Setup) -> Self {
        let beat = Beat {
            connection: cx.rng.u32(..),
            generation: 0,
            seq: 0,
            lifecycle: setup.lifecycle,
            app: setup.release.version.clone(),
            capabilities: setup.capabilities,
        };
        Self { beat, last_at: cx.now(), next_at: cx.now(), timings: setup.timings }
    }

    pub(crate) fn has_worker(&self) -> bool {
        self.beat.capabilities.worker
    }

    pub(crate) fn lifecycle(&self) -> Lifecycle {
        self.beat.lifecycle
    }

    pub(crate) fn set_lifecycle(&mut self, cx: &mut Context, lifecycle: Lifecycle) {
        if !self.lifecycle().is_running() {
            self.beat.connection = cx.rng.u32(..);
            self.beat.generation += 1;
            self.beat.lifecycle = Lifecycle::Restored;
            self.beat_now(cx);
        }
        self.beat.lifecycle = lifecycle;
        if lifecycle.is_running() { self.beat_soon(cx) } else { self.beat_now(cx) }
    }

    /// The next beat, for a message that carries one.
    pub(crate) fn next_beat(&mut self) -> Beat {
        self.beat.seq += 1;
        self.beat.clone()
    }

    pub(crate) fn beat_soon(&mut self, cx: &mut Context) {
        self.next_at = self.next_at.min(cx.now() + cx.jittered(COALESCE, self.timings.jitter));
    }

    pub(crate) fn beat_now(&mut self, cx: &mut Context) {
        let PresenceTimings { beat_visible, beat_hidden, jitter, .. } = self.timings;
        let pause = if self.lifecycle().is_visible() { beat_visible } else { beat_hidden };
        self.last_at = cx.now();
        self.next_at = cx.now() + cx.jittered(pause, jitter);
        cx.journal.counters.beats_sent += 1;
        cx.broadcast(Message::Beat(self.next_beat()));
    }

    pub(crate) fn advance(&mut self, cx: &mut Context) {
        while cx.reached(self.next_at) {
            self.beat_now(cx);
        }
    }
}
