//! The browser's lock manager, for one lock.

use std::collections::VecDeque;

use super::page::PageId;
use crate::{
    id::Ticket,
    io::{LockEvent, LockRequest},
};

type Claimant = (PageId, Ticket);

#[derive(Default)]
pub(super) struct Locks {
    holder: Option<Claimant>,
    queue: VecDeque<Claimant>,
}

impl Locks {
    /// Returns who must be told what.
    pub(super) fn request(
        &mut self,
        claimant: Claimant,
        request: LockRequest,
    ) -> Vec<(Claimant, LockEvent)> {
        let mut events = Vec::new();
        match request {
            LockRequest::Try if self.holder.is_some() => events.push((claimant, LockEvent::Lost)),
            LockRequest::Queue | LockRequest::Try => self.queue.push_back(claimant),
            LockRequest::Steal => {
                events.extend(self.holder.take().map(|holder| (holder, LockEvent::Lost)));
                self.queue.push_front(claimant);
            }
            LockRequest::Confirm if self.holder == Some(claimant) => {
                events.push((claimant, LockEvent::Confirmed))
            }
            LockRequest::Confirm => events.push((claimant, LockEvent::Lost)),
            LockRequest::Release => return self.release(|other| other == claimant),
        }
        events.extend(self.release(|_| false));
        events
    }

    pub(super) fn release(
        &mut self,
        is_leaving: impl Fn(Claimant) -> bool,
    ) -> Vec<(Claimant, LockEvent)> {
        self.queue.retain(|claimant| !is_leaving(*claimant));
        self.holder.take_if(|holder| is_leaving(*holder));
        if self.holder.is_some() {
            return Vec::new();
        }
        self.holder = self.queue.pop_front();
        Vec::from_iter(self.holder.map(|holder| (holder, LockEvent::Granted)))
    }
}
