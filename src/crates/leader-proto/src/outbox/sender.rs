//! Sends the queue: one mutation at a time for each endpoint, each noted in storage before it leaves.

use super::{attempt::Attempt, health::HealthChecks, local::Outbox};
use crate::{
    context::Context,
    error::FetchError,
    http::{Endpoint, Response},
    id::{Term, Ticket},
    io::{Effect, LockEvent, LockRequest},
    mutation::Verdict,
    query::QueryKey,
    registry::Registry,
    sessions::{Access, Sessions},
    short_lock::ShortLock,
    storage::{Claim, Delivery, OutboxEdit, OutboxItem, Queue},
    time::{Duration, Instant, WallTime, millis, secs},
};

const TRY_AGAIN: Duration = millis(250);
/// Only a leader takes the lock, so whoever keeps it from this one for so long has stalled.
const STEAL_AFTER: Duration = secs(1);
const HANDED_OVER: &str = "It had not left when another tab took over.";

/// This tab's right to send.
#[derive(Clone, Copy)]
pub(crate) struct Permit {
    /// Unset where tabs cannot hear each other, and so each sends what no other has claimed.
    pub term: Option<Term>,
    /// A leader that doubts its role starts no request.
    pub is_confirmed: bool,
    pub has_locks: bool,
    /// Its predecessor did not resign, and will not release the lock either.
    pub has_taken_over: bool,
    pub is_online: bool,
}

pub(crate) struct Sender {
    /// The last term that this tab sent under.
    pub term: Option<Term>,
    pub health: HealthChecks,
    lock: ShortLock,
    refused_since: Option<Instant>,
    has_asked: bool,
    /// Nothing is started before then, after the lock or storage said no.
    resume_at: Instant,
    attempts: Vec<Attempt>,
}

impl Default for Sender {
    fn default() -> Self {
        Self {
            term: None,
            health: HealthChecks::default(),
            lock: ShortLock::new("outbox".into()),
            refused_since: None,
            has_asked: false,
            resume_at: Instant::LONG_AGO,
            attempts: Vec::new(),
        }
    }
}

impl Sender {
    /// What was under way stays in the queue, for the next leader. A request that cannot be repeated
    /// is left to run, since only its reply can tell what became of it.
    fn stop(&mut self, cx: &mut Context, outbox: &mut Outbox) {
        self.attempts.retain(|attempt| {
            if !attempt.claim.is_idempotent {
                if attempt.has_left() {
                    return true;
                }
                fail(cx, outbox, &attempt.claim, Verdict::Again(HANDED_OVER.into(), None));
            }
            attempt.ticket().into_iter().for_each(|ticket| cx.emit(Effect::Abort(ticket)));
            false
        });
        self.health.retain(cx, |_| false);
        self.lock.release(cx);
    }

    pub(crate) fn resign(&mut self, cx: &mut Context, outbox: &mut Outbox) {
        self.stop(cx, outbox);
        (self.has_asked, self.refused_since) = (false, None);
    }

    pub(crate) fn lock_event(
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

    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        permit: Option<Permit>,
        outbox: &mut Outbox,
        sessions: &Sessions,
        registry: &Registry,
    ) {
        let may_send = permit.is_some_and(|permit| permit.is_confirmed);
        self.attempts.retain_mut(|attempt| {
            let verdict = attempt.advance(cx, may_send, sessions, registry);
            while !cx.has_channel && cx.reached(attempt.claimed_at + attempt.claim.timeout) {
                attempt.claimed_at = cx.now();
                outbox.replica.edit(OutboxEdit::Renew(attempt.claim.clone()));
            }
            verdict.map(|verdict| fail(cx, outbox, &attempt.claim, verdict)).is_none()
        });
        let Some(permit) = permit else { return self.resign(cx, outbox) };
        self.term = permit.term.filter(|_| permit.is_confirmed).or(self.term);
        let mut heads = outbox.heads(sessions);
        self.health.retain(cx, |name| heads.iter().any(|item| item.mutation.endpoint() == name));
        heads.retain(|item| {
            !self.is_busy_with(item, outbox)
                && matches!(sessions.access(&item.mutation.endpoint), Access::Open(_))
                && cx.reached(cx.now() + wait(item, cx.clock.wall(), permit, registry))
        });
        let due: Vec<OutboxItem> = heads.into_iter().cloned().collect();
        let is_settling = outbox.replica.edits.iter().any(OutboxEdit::is_fenced);
        if due.is_empty() && self.attempts.is_empty() && !is_settling {
            self.refused_since = None;
            return self.lock.release(cx);
        }
        if may_send && cx.reached(self.resume_at) && self.holds_lock(cx, permit) {
            due.into_iter().for_each(|item| self.begin(cx, permit, item, outbox, registry));
        }
    }

    fn is_busy_with(&self, item: &OutboxItem, outbox: &Outbox) -> bool {
        let mut settled = outbox.replica.edits.iter().filter_map(OutboxEdit::settles);
        self.attempts.iter().any(|it| it.item.mutation.endpoint == item.mutation.endpoint)
            || settled.any(|claim| claim.key == item.key)
    }

    /// The health check comes before the claim, so that a tab which dies in it leaves no doubt.
    fn begin(
        &mut self,
        cx: &mut Context,
        permit: Permit,
        item: OutboxItem,
        outbox: &mut Outbox,
        registry: &Registry,
    ) {
        let endpoint = registry.endpoint(&item.mutation.endpoint);
        let runnable = endpoint.zip(registry.mutation(&item.mutation).ok());
        let claim = Claim {
            key: item.key.clone(),
            sender: cx.me,
            attempt: item.attempts.saturating_add(1),
            timeout: endpoint.map_or(Endpoint::DEFAULT_TIMEOUT, |endpoint| endpoint.timeout),
            is_idempotent: runnable.is_some_and(|(endpoint, it)| it.is_idempotent(endpoint)),
        };
        let will_not_leave = item.may_have_acted() || item.needs_confirmation(cx.clock.wall());
        let is_insisted_on = item.skips_health_check
            && permit.is_online
            && !self.health.polls_fail(item.mutation.endpoint());
        let needs_no_check = claim.is_idempotent || will_not_leave || is_insisted_on;
        let is_up = match endpoint.filter(|_| !needs_no_check) {
            Some(endpoint) => self.health.check(cx, endpoint),
            None => Some(Ok(())),
        };
        let Some(is_up) = is_up else { return };
        outbox.replica.edit(OutboxEdit::Begin(claim.clone()));
        match is_up {
            Ok(()) => self.attempts.push(Attempt::new(claim, item, cx.now())),
            Err(error) => fail(cx, outbox, &claim, Verdict::Again(error.to_string(), None)),
        }
    }

    fn holds_lock(&mut self, cx: &mut Context, permit: Permit) -> bool {
        if !self.lock.is_held && !self.lock.is_awaited() {
            let steals = (permit.has_taken_over && !self.has_asked)
                || self.refused_since.is_some_and(|since| cx.now() - since >= STEAL_AFTER);
            self.has_asked = true;
            let how = if steals { LockRequest::Steal } else { LockRequest::Try };
            self.lock.request(cx, permit.has_locks, how);
        }
        self.refused_since.take_if(|_| self.lock.is_held);
        self.lock.is_held
    }

    /// Hears which claims storage has answered. `queue` is what resulted.
    pub(crate) fn claimed(&mut self, cx: &Context, answered: &[OutboxEdit], queue: &Queue) {
        self.attempts.retain_mut(|attempt| {
            let begins =
                |edit: &OutboxEdit| matches!(edit, OutboxEdit::Begin(claim) if *claim == attempt.claim);
            if !answered.iter().any(begins) {
                return true;
            }
            let Some(item) = queue.item(&attempt.claim.key) else { return false };
            if !attempt.claim.is_under_way(item) && !item.needs_user() {
                self.resume_at = cx.now() + TRY_AGAIN;
            }
            attempt.item.clone_from(item);
            attempt.start();
            attempt.claim.is_under_way(item)
        });
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.attempts.is_empty()
    }

    pub(crate) fn awaits(&self, ticket: Ticket) -> bool {
        self.attempts.iter().any(|attempt| attempt.ticket() == Some(ticket))
    }

    /// Returns the key prefixes to invalidate.
    pub(crate) fn fetched(
        &mut self,
        cx: &mut Context,
        (ticket, outcome): (Ticket, Result<Response, FetchError>),
        outbox: &mut Outbox,
        sessions: &mut Sessions,
        registry: &Registry,
    ) -> Option<Vec<QueryKey>> {
        let place = self.attempts.iter().position(|attempt| attempt.ticket() == Some(ticket))?;
        let status = outcome.as_ref().ok().map(|response| response.status);
        if status.is_some() {
            self.health.mutation_answered(cx, self.attempts[place].item.mutation.endpoint());
        }
        let verdict = self.attempts[place].fetched(cx, outcome, sessions, registry)?;
        let Attempt { claim, item: OutboxItem { mutation, .. }, .. } = self.attempts.remove(place);
        let mut stale = match verdict {
            Verdict::Done | Verdict::Unconfirmed(_) => mutation.invalidates.clone(),
            // A person is about to look at the data, to tell whether it had its effect.
            Verdict::Unknown(..) if !claim.is_idempotent => mutation.invalidates.clone(),
            _ => Vec::new(),
        };
        // The user may only lack the right to write. If the session has ended, the polls will show it.
        if matches!(
            status,
            Some(Response::UNAUTHORIZED | Response::FORBIDDEN | Response::REDIRECTED)
        ) {
            stale.push(mutation.endpoint().into());
        }
        match (verdict, registry.mutation(&mutation)) {
            (Verdict::Done, Ok(sent)) => {
                let (summary, follow_up) = (sent.summary(mutation.endpoint()), sent.follow_up());
                let delivery = Delivery { at: cx.clock.wall(), summary, follow_up };
                outbox.replica.edit(OutboxEdit::Deliver(claim, delivery));
            }
            (verdict, _) => fail(cx, outbox, &claim, verdict),
        }
        Some(stale)
    }
}

/// One of a kind that this tab does not know is left to a tab that does, and keeps its place in the
/// order, until it is too old to be sent unasked.
fn wait(item: &OutboxItem, wall: WallTime, permit: Permit, registry: &Registry) -> Duration {
    let wait = item.wait(wall, permit.term.is_some());
    if registry.has_mutation(&item.mutation.kind) || item.needs_confirmation(wall) {
        return wait;
    }
    wait.max(item.requested_at + item.mutation.max_age.abs() + millis(1) - wall).max(millis(1))
}

fn fail(cx: &mut Context, outbox: &mut Outbox, claim: &Claim, verdict: Verdict) {
    outbox.replica.edit(OutboxEdit::Fail(claim.clone(), verdict, cx.rng.u8(80..=120)));
}
