//! What every part of the state machine needs: the time, and a way to act.

use std::collections::VecDeque;

use crate::{
    clock::{Clock, Stopwatch},
    id::{TabId, Ticket},
    io::{Effect, Event, Packet, Setup},
    journal::Journal,
    storage::{Operation, Transaction},
    time::{Duration, Instant, Now, secs},
    wire::{Envelope, Message, protocol_for},
};

/// A transaction that takes this long waits for a tab that has stalled.
pub(crate) const BLOCKED_AFTER: Duration = secs(3);

pub(crate) struct Context {
    pub me: TabId,
    pub run: u64,
    pub protocol: u32,
    /// What `protocol` is while the tab shares its results.
    pub shared_protocol: u32,
    pub has_channel: bool,
    pub clock: Clock,
    pub rng: fastrand::Rng,
    pub journal: Journal,
    pub effects: VecDeque<Effect>,
    /// The earliest time at which some part has something to do.
    pub deadline: Instant,
    /// The transactions that storage has yet to answer.
    pub awaited: Vec<(Ticket, Stopwatch)>,
    last_ticket: Ticket,
}

impl Context {
    pub(crate) fn new(setup: &Setup, now: Now) -> Self {
        Self {
            me: setup.id,
            run: setup.run,
            protocol: protocol_for(&setup.cache_buster),
            shared_protocol: protocol_for(&setup.cache_buster),
            has_channel: setup.capabilities.channel,
            clock: Clock::new(now),
            rng: fastrand::Rng::with_seed(setup.seed),
            journal: Journal::default(),
            effects: VecDeque::new(),
            deadline: Instant::NEVER,
            awaited: Vec::new(),
            last_ticket: 0,
        }
    }

    pub(crate) fn now(&self) -> Instant {
        self.clock.now()
    }

    /// Whether `time` has come. If not, the tab wakes when it does, so no duty can lack a timer.
    pub(crate) fn reached(&mut self, time: Instant) -> bool {
        if time > self.now() {
            self.deadline = self.deadline.min(time);
        }
        time <= self.now()
    }

    pub(crate) fn stopwatch(&self) -> Stopwatch {
        self.clock.stopwatch_from(self.now())
    }

    /// Like [`Self::reached`], for the time at which the stopwatch shows `length`.
    pub(crate) fn has_waited(&mut self, stopwatch: Stopwatch, length: Duration) -> bool {
        self.reached(self.now() + (length - self.clock.waited(stopwatch)))
    }

    /// `length`, longer or shorter by up to `fraction` of it.
    pub(crate) fn jittered(&mut self, length: Duration, fraction: f64) -> Duration {
        length + length.scaled(fraction * (self.rng.f64() * 2.0 - 1.0))
    }

    pub(crate) fn ticket(&mut self) -> Ticket {
        self.last_ticket = self.last_ticket.wrapping_add(1);
        self.last_ticket
    }

    pub(crate) fn emit(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    pub(crate) fn tell(&mut self, event: Event) {
        self.emit(Effect::Tell(event));
    }

    pub(crate) fn store(&mut self, operation: Operation) -> Ticket {
        let ticket = self.ticket();
        self.awaited.push((ticket, self.stopwatch()));
        self.emit(Effect::Store(ticket, Transaction(operation)));
        ticket
    }

    /// Whether storage has left this transaction unanswered for too long, as it does while a tab
    /// hangs inside another.
    pub(crate) fn is_blocked(&mut self, ticket: Ticket) -> bool {
        let began = self.awaited.iter().find(|(awaited, _)| *awaited == ticket);
        began.copied().is_some_and(|(_, began)| self.has_waited(began, BLOCKED_AFTER))
    }

    pub(crate) fn broadcast(&mut self, message: Message) {
        self.send(None, message);
    }

    pub(crate) fn send(&mut self, to: Option<TabId>, message: Message) {
        let sent = message.is_about_results().then(|| self.clock.reading());
        let envelope = Envelope { protocol: self.protocol, from: self.me, sent, message };
        self.emit(Effect::Send(to, Packet(Ok(envelope))));
    }

    pub(crate) fn log(&mut self, event: impl Into<String>) {
        self.journal.log(self.clock.wall(), event.into());
    }
}
