//! Sends the queue: one action at a time for each source, each noted in storage before it leaves.

use super::{Edit, Item, Outbox, probe::Probes, queue::Leg, trip::Trip};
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
    source::{FORBIDDEN, Failure, Query, REDIRECTED, Response, UNAUTHORIZED, Verdict},
};

const TRY_AGAIN: Millis = 250;
/// Only a leader takes the lock, so whoever keeps it from this one for so long has stalled.
const STEAL_AFTER: Millis = 1_000;
const HANDED_OVER: &str = "It had not left when another tab took over.";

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
    pub is_online: bool,
}

pub(in crate::coord) struct Courier {
    /// The last term that this tab sent under.
    pub term: Option<Term>,
    pub probes: Probes,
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
            probes: Probes::default(),
            lock: ShortLock::new("outbox".into()),
            refused_since: None,
            has_asked: false,
            resume_at: LONG_AGO,
            trips: Vec::new(),
        }
    }
}

impl Courier {
    /// What was under way stays in the queue, for the next leader. A request that cannot be repeated
    /// is left to run, since only its reply can tell what became of it.
    fn stop(&mut self, cx: &mut Context, outbox: &mut Outbox) {
        self.trips.retain(|trip| {
            if !trip.leg.may_repeat {
                if trip.has_left() {
                    return true;
                }
                settle(cx, outbox, &trip.leg, Verdict::Again(HANDED_OVER.into(), None));
            }
            trip.ticket().into_iter().for_each(|ticket| cx.emit(Effect::Abort(ticket)));
            false
        });
        self.probes.retain(cx, |_| false);
        self.lock.release(cx);
    }

    pub fn resign(&mut self, cx: &mut Context, outbox: &mut Outbox) {
        self.stop(cx, outbox);
        (self.has_asked, self.refused_since) = (false, None);
    }

    pub fn lock_event(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        event: &LockEvent,
        outbox: &mut Outbox,
    ) {
        if self.lock.hear(cx, ticket, event) {
            self.stop(cx, outbox);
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
        licence: Option<Licence>,
        outbox: &mut Outbox,
        sessions: &Sessions,
        sources: &[Source],
    ) {
        let may_send = licence.is_some_and(|licence| licence.is_confirmed);
        self.trips.retain_mut(|trip| {
            let verdict = trip.advance(cx, may_send, sessions, sources);
            while !cx.has_channel && cx.reached(trip.claimed_at + trip.leg.timeout) {
                trip.claimed_at = cx.now();
                outbox.mirror.edit(Edit::Renew(trip.leg.clone()));
            }
            verdict.map(|verdict| settle(cx, outbox, &trip.leg, verdict)).is_none()
        });
        let Some(licence) = licence else { return self.resign(cx, outbox) };
        self.term = licence.term.filter(|_| licence.is_confirmed).or(self.term);
        let heads = outbox.heads(sessions);
        self.probes.retain(cx, |source| heads.iter().any(|item| item.draft.source.0 == source));
        let due = self.due(cx, licence, heads, outbox, sessions);
        let is_settling = outbox.mirror.edits.iter().any(Edit::is_fenced);
        if due.is_empty() && self.trips.is_empty() && !is_settling {
            self.refused_since = None;
            return self.lock.release(cx);
        }
        if may_send && cx.reached(self.resume_at) && self.holds_lock(cx, licence) {
            due.into_iter().for_each(|item| self.begin(cx, licence, item, outbox, sources));
        }
    }

    /// The probe comes before the claim, so that a tab which dies in it leaves no doubt behind.
    fn begin(
        &mut self,
        cx: &mut Context,
        licence: Licence,
        item: Item,
        outbox: &mut Outbox,
        sources: &[Source],
    ) {
        let source = Query::source_at(&item.draft.source, sources);
        let leg = Leg {
            key: item.key.clone(),
            carrier: cx.me,
            attempt: item.attempts.saturating_add(1),
            timeout: source.map_or(Source::DEFAULT_TIMEOUT, |source| source.timeout),
            may_repeat: source.is_some_and(|source| item.draft.errand.may_repeat(source)),
        };
        let will_not_leave = item.may_have_acted() || item.must_ask(cx.clock.wall());
        let is_insisted_on =
            item.skips_probe && licence.is_online && !self.probes.polls_fail(&item.draft.source.0);
        let needs_no_probe = leg.may_repeat || will_not_leave || is_insisted_on;
        let is_up = match source.filter(|_| !needs_no_probe) {
            Some(source) => self.probes.check(cx, source),
            None => Some(Ok(())),
        };
        let Some(is_up) = is_up else { return };
        outbox.mirror.edit(Edit::Begin(leg.clone()));
        match is_up {
            Ok(()) => self.trips.push(Trip::new(leg, item, cx.now())),
            Err(failure) => settle(cx, outbox, &leg, Verdict::Again(failure.to_string(), None)),
        }
    }

    fn due(
        &self,
        cx: &mut Context,
        licence: Licence,
        mut heads: Vec<&Item>,
        outbox: &Outbox,
        sessions: &Sessions,
    ) -> Vec<Item> {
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
            let Some(item) = outbox.queue.item(&trip.leg.key) else { return false };
            if !trip.leg.is_under_way(item) && !item.needs_user() {
                self.resume_at = cx.now() + TRY_AGAIN;
            }
            trip.item.clone_from(item);
            trip.start();
            trip.leg.is_under_way(item)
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
        let status = outcome.as_ref().ok().map(|response| response.status);
        if status.is_some() {
            self.probes.action_answered(cx, &self.trips[place].item.draft.source.0);
        }
        let verdict = self.trips[place].fetched(cx, outcome, sessions, sources)?;
        let Trip { leg, item: Item { draft, .. }, .. } = self.trips.remove(place);
        let mut stale = match verdict {
            Verdict::Done | Verdict::Unconfirmed(_) => draft.invalidates,
            // A person is about to look at the data, to tell whether it had its effect.
            Verdict::Unknown(..) if !leg.may_repeat => draft.invalidates,
            _ => Vec::new(),
        };
        // The user may only lack the right to write. If the session has ended, the polls will show it.
        if matches!(status, Some(UNAUTHORIZED | FORBIDDEN | REDIRECTED)) {
            stale.push(draft.source.0);
        }
        settle(cx, outbox, &leg, verdict);
        Some(stale)
    }
}

fn settle(cx: &mut Context, outbox: &mut Outbox, leg: &Leg, verdict: Verdict) {
    outbox.mirror.edit(Edit::Settle(leg.clone(), verdict, cx.rng.u8(80..=120)));
}
