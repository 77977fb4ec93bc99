//! What every part of the state machine needs: the time, and a way to act.

use std::collections::VecDeque;

use super::{
    Effect, Envelope, Journal, Message, Now, Setup, TabId, Ticket,
    clock::Clock,
    store::{BLOCKED_AFTER, Transaction},
};
use crate::model::Millis;

pub(super) struct Context {
    pub me: TabId,
    pub run: u64,
    pub protocol: u32,
    pub has_channel: bool,
    pub clock: Clock,
    pub rng: fastrand::Rng,
    pub journal: Journal,
    pub effects: VecDeque<Effect>,
    /// The earliest time at which some part has something to do.
    pub deadline: Millis,
    /// The transactions that storage has yet to answer, and since when.
    pub awaited: Vec<(Ticket, Millis)>,
    last_ticket: Ticket,
}

impl Context {
    pub fn new(setup: &Setup, now: Now) -> Self {
        Self {
            me: setup.id,
            run: setup.run,
            protocol: setup.protocol,
            has_channel: setup.capabilities.channel,
            clock: Clock::new(now),
            rng: fastrand::Rng::with_seed(setup.seed),
            journal: Journal::default(),
            effects: VecDeque::new(),
            deadline: Millis::MAX,
            awaited: Vec::new(),
            last_ticket: 0,
        }
    }

    pub fn now(&self) -> Millis {
        self.clock.now()
    }

    /// Whether `time` has come. If not, the tab wakes when it does, so no duty can lack a timer.
    pub fn reached(&mut self, time: Millis) -> bool {
        if time > self.now() {
            self.deadline = self.deadline.min(time);
        }
        time <= self.now()
    }

    /// `length`, longer or shorter by up to `fraction` of it.
    pub fn jittered(&mut self, length: Millis, fraction: f64) -> Millis {
        length + (length as f64 * fraction * (self.rng.f64() * 2.0 - 1.0)) as Millis
    }

    pub fn ticket(&mut self) -> Ticket {
        self.last_ticket = self.last_ticket.wrapping_add(1);
        self.last_ticket
    }

    pub fn emit(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    pub fn store(&mut self, transaction: Transaction) -> Ticket {
        let ticket = self.ticket();
        self.awaited.push((ticket, self.now()));
        self.emit(Effect::Store(ticket, transaction));
        ticket
    }

    /// Whether storage has left this transaction unanswered for too long, as it does while a tab
    /// hangs inside another.
    pub fn is_blocked(&mut self, ticket: Ticket) -> bool {
        let since = self.awaited.iter().find(|(awaited, _)| *awaited == ticket);
        since.copied().is_some_and(|(_, since)| self.reached(since + BLOCKED_AFTER))
    }

    pub fn broadcast(&mut self, message: Message) {
        self.send(None, message);
    }

    pub fn send(&mut self, to: Option<TabId>, message: Message) {
        let sent = message.holds_times().then(|| self.clock.reading());
        self.emit(Effect::Send(
            to,
            Envelope { protocol: self.protocol, from: self.me, sent, message },
        ));
    }

    pub fn log(&mut self, event: impl Into<String>) {
        self.journal.log(self.clock.wall(), event.into());
    }
}
