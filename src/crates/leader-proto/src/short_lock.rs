//! A Web Lock that is held for one piece of work. Storage has the last word on who may do that
//! work, so a lock that is missing or broken counts as granted.

use crate::{
    context::Context,
    id::Ticket,
    io::{Effect, LockEvent, LockRequest},
};

pub(crate) struct ShortLock {
    name: String,
    ticket: Option<Ticket>,
    pub is_held: bool,
}

impl ShortLock {
    pub(crate) fn new(name: String) -> Self {
        Self { name, ticket: None, is_held: false }
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.ticket.is_some() && !self.is_held
    }

    /// Whether the browser granted it, and so no other tab that asked the browser holds it.
    pub(crate) fn is_exclusive(&self) -> bool {
        self.ticket.is_some() && self.is_held
    }

    /// Lets go first, so that a tab never waits for itself.
    pub(crate) fn request(&mut self, cx: &mut Context, has_locks: bool, how: LockRequest) {
        self.release(cx);
        if has_locks {
            let ticket = *self.ticket.insert(cx.ticket());
            cx.emit(Effect::ShortLock(ticket, self.name.clone(), how));
        } else {
            self.is_held = true;
        }
    }

    pub(crate) fn release(&mut self, cx: &mut Context) {
        self.is_held = false;
        if let Some(ticket) = self.ticket.take() {
            cx.emit(Effect::ShortLock(ticket, self.name.clone(), LockRequest::Release));
        }
    }

    /// Returns whether this tab has just been refused the lock, or lost it.
    pub(crate) fn hear(&mut self, cx: &mut Context, ticket: Ticket, event: &LockEvent) -> bool {
        if self.ticket != Some(ticket) {
            return false;
        }
        if *event != LockEvent::Granted {
            self.release(cx);
        }
        self.is_held = *event != LockEvent::Lost;
        !self.is_held
    }
}
