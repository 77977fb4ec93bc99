//! Election by a lease in storage, where there are no Web Locks.

use super::Election;
use crate::{
    context::Context,
    error::StorageError,
    storage::{LEASE, Outcome},
    time::{Duration, Instant, millis, secs},
    wire::{Accession, Departure, Message, Mode},
};

const RENEW_EVERY: Duration = millis(800);
/// With no leader and a claim unanswered for this long, the tab goes solo.
const CLAIM_WAIT: Duration = millis(700);
const RETRY_FROM_SOLO: Duration = secs(5);

impl Election {
    /// The leader has shown that it is there. One that holds a lock sends no further signs, and is
    /// left to the watchdog.
    pub(crate) fn leader_is_holding(&mut self, cx: &mut Context, mode: Mode) {
        if self.mode == Mode::Solo && self.has_channel {
            self.set_mode(cx, Mode::Lease);
        }
        self.claim_at = if mode == Mode::Locks { Instant::NEVER } else { cx.now() + LEASE };
        if self.mode != Mode::Locks {
            self.bid = Accession::Vacancy;
        }
    }

    /// A lock outranks a lease, or the two holders would outbid each other for ever.
    pub(crate) fn yield_to_lock(&mut self, cx: &mut Context) {
        if self.mode != Mode::Locks {
            self.step_down(cx, Departure::Replaced);
        }
    }

    /// The leader slept too, most likely, and gets a moment to renew.
    pub(crate) fn overslept(&mut self, cx: &mut Context) {
        match self.own_term {
            Some(_) => self.check(cx),
            None if self.leader.is_some() => {
                self.claim_at = self.claim_at.max(cx.now() + RENEW_EVERY)
            }
            None => {}
        }
    }

    pub(crate) fn advance_lease(&mut self, cx: &mut Context, turn: impl FnOnce() -> Duration) {
        if let Some(own_term) = &self.own_term {
            if cx.reached(self.claim_at) {
                // Said whatever storage answers: while it is blocked, no other tab can claim either.
                cx.broadcast(Message::Holding(own_term.epoch));
                self.claim_lease(cx);
                self.claim_at = cx.now() + RENEW_EVERY;
                cx.reached(self.claim_at);
            }
            return;
        }
        if self.claim.is_none() && cx.reached(self.claim_at) && cx.reached(self.claim_at + turn()) {
            self.claim_lease(cx);
        }
        if let Some((_, since)) = self.claim
            && since >= self.claim_at
            && cx.reached(since + CLAIM_WAIT)
        {
            self.set_mode(cx, Mode::Solo);
        }
    }

    pub(crate) fn claim_lease(&mut self, cx: &mut Context) {
        if self.claim.is_some() {
            return;
        }
        let overruled = match (&self.own_term, self.bid) {
            // A lower epoch in storage was written after it was cleared.
            (Some(own_term), _) => own_term.epoch - 1,
            (None, Accession::Upgrade) => self.epoch,
            (None, _) => self.resigned,
        };
        if self.own_term.is_none() {
            self.claim_at = self.claim_at.min(cx.now());
        }
        self.send_claim(cx, Some(overruled));
    }

    pub(crate) fn lease_answered(
        &mut self,
        cx: &mut Context,
        answer: &Result<Outcome, StorageError>,
    ) {
        match answer {
            Ok(Outcome::Claimed(epoch)) => {
                self.set_mode(cx, Mode::Lease);
                if self.own_term.is_none() {
                    self.claim_at = cx.now() + RENEW_EVERY;
                }
                self.committed(cx, *epoch);
            }
            Ok(Outcome::Occupied(remaining)) => {
                self.set_mode(cx, Mode::Lease);
                self.step_down(cx, Departure::Replaced);
                self.claim_at = cx.now() + *remaining;
            }
            // A leader carries on from memory; the others hear it, and do not compete.
            _ if self.own_term.is_some() => {}
            _ if self.claim_at > cx.now() => {}
            _ => {
                self.set_mode(cx, Mode::Solo);
                self.claim_at = cx.now() + RETRY_FROM_SOLO;
            }
        }
    }

    fn set_mode(&mut self, cx: &mut Context, mode: Mode) {
        if self.mode != mode {
            cx.log(format!("the mode is {}", mode));
            self.mode = mode;
        }
        if mode == Mode::Solo {
            self.leader = None;
        }
    }
}
