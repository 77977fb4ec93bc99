//! Election by Web Lock.

use super::{Accession, Departure, Election, Mode};
use crate::coord::{Effect, LockEvent, LockRequest, Ticket, context::Context};

impl Election {
    pub fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: LockEvent) {
        if self.lock != Some(ticket) {
            return;
        }
        match event {
            LockEvent::Granted => self.raise(cx),
            LockEvent::Confirmed => match &mut self.office {
                Some(office) if office.epoch == self.epoch && office.committed => {
                    office.checking = None
                }
                Some(office) if office.epoch == self.epoch => {
                    office.checking = None;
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
                let cause = format!("Web Locks failed ({cause})");
                cx.log(&cause);
                (self.mode, self.cause) = (Mode::Lease, Some(cause));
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

    pub(super) fn commit_if_due(&mut self, cx: &mut Context) {
        let needs_commit = self
            .office
            .as_ref()
            .is_some_and(|office| !office.committed && office.checking.is_none());
        if needs_commit && self.claim.is_none() && cx.reached(self.claim_at) {
            self.send_claim(cx, None);
        }
    }

    pub(super) fn request_lock(&mut self, cx: &mut Context, bid: Accession) {
        self.release_lock(cx);
        let ticket = cx.ticket();
        (self.lock, self.bid) = (Some(ticket), bid);
        let request =
            if bid == Accession::Vacancy { LockRequest::Queue } else { LockRequest::Steal };
        cx.emit(Effect::Lock(ticket, request));
    }

    pub(super) fn confirm_lock(&self, cx: &mut Context) {
        if let Some(ticket) = self.lock {
            cx.emit(Effect::Lock(ticket, LockRequest::Confirm));
        }
    }

    pub(super) fn release_lock(&mut self, cx: &mut Context) {
        if let Some(ticket) = self.lock.take() {
            cx.emit(Effect::Lock(ticket, LockRequest::Release));
        }
    }
}
