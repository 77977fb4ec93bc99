//! Sends the queue: one action at a time for each source, each noted in storage before it leaves.

use super::{Edit, Item, Outbox, queue::Leg, trip::Trip};
use crate::{
    coord::{
        Effect, LockEvent, LockRequest, Ticket,
        clock::LONG_AGO,
        context::Context,
        sessions::{Access, Sessions},
        short_lock::ShortLock,
        store::Term,
    },
    model::{Millis, Source},
    source::{Failure, Query, Response, Verdict},
};

const TRY_AGAIN: Millis = 250;
/// Only a leader takes the lock, so whoever keeps it from this one for so long has stalled.
const STEAL_AFTER: Millis = 1_000;

/// This tab's right to send.
#[derive(Clone, Copy)]
pub(in crate::coord) struct Licence {
    /// Unset where tabs cannot hear each other, and so each sends what no other has claimed.
    pub term: Option<Term>,
    /// A leader that doubts its role starts no request.
    pub is_confirmed: bool,
    pub has_locks: bool,
    /// Its predecessor did not resign, and will not release the lock either.
    pub is_usurper: bool,
}

pub(in crate::coord) struct Courier {
    /// The last term that this tab sent under.
    pub term: Option<Term>,
    lock: ShortLock,
    refused_since: Option<Millis>,
    has_asked: bool,
    /// Nothing is started before then, after the lock or storage said no.
    resume_at: Millis,
    trips: Vec<Trip>,
}

impl Default for Courier {
    fn default() -> Self {
        Self {
            term: None,
            lock: ShortLock::new("outbox".into()),
            refused_since: None,
            has_asked: false,
            resume_at: LONG_AGO,
            trips: Vec::new(),
        }
    }
}

impl Courier {
    /// What was under way stays in the queue, for the next leader.
    pub fn stop(&mut self, cx: &mut Context) {
        for ticket in self.trips.drain(..).filter_map(|trip| trip.ticket()) {
            cx.emit(Effect::Abort(ticket));
        }
        self.lock.release(cx);
    }

    pub fn resign(&mut self, cx: &mut Context) {
        self.stop(cx);
        (self.has_asked, self.refused_since) = (false, None);
    }

    pub fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: &LockEvent) {
        if self.lock.hear(cx, ticket, event) {
            self.stop(cx);
            self.refused_since.get_or_insert(cx.now());
            self.resume_at = cx.now() + TRY_AGAIN;
        }
    }

    pub fn forgive(&mut self, overslept: Millis) {
        self.trips.iter_mut().for_each(|trip| trip.forgive(overslept));
    }

    pub fn advance(
        &mut self,
        cx: &mut Context,
        licence: Licence,
        outbox: &mut Outbox,
        sessions: &mut Sessions,
        sources: &[Source],
    ) {
        self.term = licence.term.filter(|_| licence.is_confirmed).or(self.term);
        self.trips.retain_mut(|trip| {
            let verdict = trip.advance(cx, licence.is_confirmed, sessions, sources);
            verdict.map(|verdict| settle(cx, outbox, trip, verdict)).is_none()
        });
        let due = self.due(cx, licence, outbox, sessions);
        let is_settling = outbox.mirror.edits.iter().any(Edit::is_couriers);
        if due.is_empty() && self.trips.is_empty() && !is_settling {
            self.refused_since = None;
            return self.lock.release(cx);
        }
        if !licence.is_confirmed || !cx.reached(self.resume_at) || !self.holds_lock(cx, licence) {
            return;
        }
        for item in due {
            let source = Query::source_at(&item.draft.source, sources);
            let leg = Leg {
                key: item.key.clone(),
                carrier: cx.me,
                attempt: item.attempts.saturating_add(1),
                timeout: source.map_or(0, |source| source.timeout),
            };
            outbox.mirror.edit(Edit::Begin(leg.clone()));
            self.trips.push(Trip::new(leg, item));
        }
    }

    fn due(
        &self,
        cx: &mut Context,
        licence: Licence,
        outbox: &Outbox,
        sessions: &Sessions,
    ) -> Vec<Item> {
        let mut heads = outbox.heads(sessions);
        heads.retain(|item| {
            let is_busy = self.trips.iter().any(|trip| trip.item.draft.source == item.draft.source)
                || (outbox.mirror.edits.iter())
                    .any(|edit| matches!(edit, Edit::Settle(leg, ..) if leg.key == item.key));
            let due = cx.now() + item.wait(cx.clock.wall(), licence.term.is_some());
            !is_busy
                && matches!(sessions.access(&item.draft.source), Access::Open(_))
                && cx.reached(due)
        });
        heads.into_iter().cloned().collect()
    }

    fn holds_lock(&mut self, cx: &mut Context, licence: Licence) -> bool {
        if !self.lock.is_held && !self.lock.is_awaited() {
            let steals = (licence.is_usurper && !self.has_asked)
                || self.refused_since.is_some_and(|since| cx.now() - since >= STEAL_AFTER);
            self.has_asked = true;
            let how = if steals { LockRequest::Steal } else { LockRequest::Try };
            self.lock.request(cx, licence.has_locks, how);
        }
        self.refused_since.take_if(|_| self.lock.is_held);
        self.lock.is_held
    }

    /// Hears which claims storage has answered. `outbox` has the queue that resulted.
    pub fn claimed(&mut self, cx: &Context, answered: &[Edit], outbox: &Outbox) {
        self.trips.retain_mut(|trip| {
            if !answered.iter().any(|edit| matches!(edit, Edit::Begin(leg) if *leg == trip.leg)) {
                return true;
            }
            trip.start();
            let item = outbox.queue.item(&trip.leg.key);
            let is_granted = item.is_some_and(|item| trip.leg.is_under_way(item));
            if !is_granted && item.is_some_and(|item| !item.needs_user()) {
                self.resume_at = cx.now() + TRY_AGAIN;
            }
            is_granted
        });
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.trips.iter().any(|trip| trip.ticket() == Some(ticket))
    }

    /// Returns the key prefixes to invalidate.
    pub fn fetched(
        &mut self,
        cx: &mut Context,
        (ticket, outcome): (Ticket, Result<Response, Failure>),
        outbox: &mut Outbox,
        sessions: &mut Sessions,
        sources: &[Source],
    ) -> Option<Vec<String>> {
        let place = self.trips.iter().position(|trip| trip.ticket() == Some(ticket))?;
        let verdict = self.trips[place].fetched(cx, outcome, sessions, sources)?;
        let (trip, is_done) = (self.trips.remove(place), verdict == Verdict::Done);
        settle(cx, outbox, &trip, verdict);
        is_done.then_some(trip.item.draft.invalidates)
    }
}

fn settle(cx: &mut Context, outbox: &mut Outbox, trip: &Trip, verdict: Verdict) {
    outbox.mirror.edit(Edit::Settle(trip.leg.clone(), verdict, cx.rng.u8(80..=120)));
}
