//! Election by Web Lock.

use super::{Degradation, Election};
use crate::{
    context::Context,
    id::Ticket,
    io::{Effect, LockEvent, LockRequest},
    wire::{Accession, Departure, Mode},
};

impl Election {
    pub(crate) fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: LockEvent) {
        if self.lock != Some(ticket) {
            return;
        }
        match event {
            LockEvent::Granted => self.raise(cx),
            LockEvent::Confirmed => match &mut self.own_term {
                Some(own_term) if own_term.epoch == self.epoch && own_term.committed => {
                    own_term.checking = None
                }
                Some(own_term) if own_term.epoch == self.epoch => {
                    own_term.checking = None;
                    self.claim_at = cx.now();
                }
                Some(_) => self.raise(cx),
                None => {}
            },
            LockEvent::Lost => {
                self.leave(cx, Departure::Replaced);
                self.join(cx);
            }
            LockEvent::Failed(cause) => {
                self.leave(cx, Departure::SteppedDown);
                let cause = Degradation::LocksFailed(cause);
                cx.log(cause.to_string());
                (self.mode, self.degradation) = (Mode::Lease, Some(cause));
                self.join(cx);
            }
        }
    }

    /// Leads from memory at once; the epoch is committed when storage allows.
    fn raise(&mut self, cx: &mut Context) {
        self.lead(cx, self.epoch + 1);
        self.claim = None;
        self.claim_at = cx.now();
    }

    pub(crate) fn commit_if_due(&mut self, cx: &mut Context) {
        let needs_commit = self
            .own_term
            .as_ref()
            .is_some_and(|own_term| !own_term.committed && own_term.checking.is_none());
        if needs_commit && self.claim.is_none() && cx.reached(self.claim_at) {
            self.send_claim(cx, None);
        }
    }

    pub(crate) fn request_lock(&mut self, cx: &mut Context, bid: Accession) {
        self.release_lock(cx);
        let ticket = cx.ticket();
        (self.lock, self.bid) = (Some(ticket), bid);
        let request =
            if bid == Accession::Vacancy { LockRequest::Queue } else { LockRequest::Steal };
        cx.emit(Effect::Lock(ticket, request));
    }

    pub(crate) fn confirm_lock(&self, cx: &mut Context) {
        if let Some(ticket) = self.lock {
            cx.emit(Effect::Lock(ticket, LockRequest::Confirm));
        }
    }

    pub(crate) fn release_lock(&mut self, cx: &mut Context) {
        if let Some(ticket) = self.lock.take() {
            cx.emit(Effect::Lock(ticket, LockRequest::Release));
        }
    }
}
