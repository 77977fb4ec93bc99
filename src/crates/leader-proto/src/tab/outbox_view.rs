//! What the outbox looks like from outside.

use std::rc::Rc;

use super::Tab;
use crate::{
    mutation::AnyMutation,
    sessions::Access,
    storage::{OutboxItem, Receipt},
};

/// The mutations of all tabs.
#[derive(Clone, Debug, PartialEq)]
pub struct OutboxState {
    /// Those that have yet to be delivered, in order.
    pub items: Vec<Listed>,
    /// The latest deliveries, newest first.
    pub sent: Vec<Receipt>,
    /// The latest that were discarded, newest first.
    pub discarded: Vec<OutboxItem>,
    /// What was once found in place of an outbox.
    pub unreadable: Option<String>,
    /// A newer build keeps the outbox, so this tab cannot show it.
    pub is_newer: bool,
}

/// A mutation that has yet to be delivered, as this tab sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    /// The mutation.
    pub item: Rc<OutboxItem>,
    /// What keeps it back, apart from its own state.
    pub blocker: Option<Blocker>,
    /// It is of a user who has signed out, so nothing may show but that it is there.
    pub is_hidden: bool,
}

/// What keeps a mutation back, apart from its own state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blocker {
    /// Nobody is signed in to its endpoint.
    SignIn,
    /// It was asked for under another sign-in, and is not sent under this one.
    OtherUser,
    /// This tab has no endpoint of that name and address.
    UnknownEndpoint,
    /// This tab has not registered its kind.
    UnknownKind,
}

impl Listed {
    /// Whether it waits for a person.
    pub fn needs_decision(&self) -> bool {
        self.item.needs_user() || self.blocker == Some(Blocker::OtherUser)
    }
}

/// The outbox in a few numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OutboxCounts {
    /// How many mutations will be sent without more ado.
    pub pending: usize,
    /// How many wait for a person.
    pub need_decision: usize,
    /// It remembers some that were delivered or discarded.
    pub has_history: bool,
    /// Some of it cannot be read, or a newer build keeps it.
    pub is_unreadable: bool,
}

impl Tab {
    fn listed(&self, item: &Rc<OutboxItem>) -> Listed {
        let OutboxItem { mutation, owner, .. } = &**item;
        let blocker = match self.sessions.access(&mutation.endpoint) {
            _ if self.registry.endpoint(&mutation.endpoint).is_none() => {
                Some(Blocker::UnknownEndpoint)
            }
            Access::Paused => Some(Blocker::SignIn),
            Access::Open(_) if !self.sessions.is_current(&mutation.endpoint, owner.as_ref()) => {
                Some(Blocker::OtherUser)
            }
            _ => (!self.registry.has_mutation(&mutation.kind)).then_some(Blocker::UnknownKind),
        };
        let is_hidden = !self.sessions.may_show(mutation.endpoint(), owner.as_ref());
        Listed { item: item.clone(), blocker, is_hidden }
    }

    /// The mutations of all tabs.
    pub fn outbox(&self) -> OutboxState {
        let (queue, sessions) = (&self.outbox.queue, &self.sessions);
        let items = queue.items().into_iter().filter(|item| !item.is_follow_up());
        let sent = queue.header.sent.iter().filter_map(|key| queue.receipt(key));
        let discarded = queue.header.discarded.iter().filter_map(|key| queue.discarded(key));
        OutboxState {
            items: items.filter_map(|item| Some(self.listed(queue.shared(&item.key)?))).collect(),
            sent: sent
                .filter(|it| sessions.may_show(&it.endpoint, it.owner.as_ref()))
                .cloned()
                .collect(),
            discarded: discarded
                .filter(|it| sessions.may_show(it.mutation.endpoint(), it.owner.as_ref()))
                .cloned()
                .collect(),
            unreadable: queue.header.unreadable.clone(),
            is_newer: self.outbox.is_newer,
        }
    }

    /// Quicker than [`outbox`](Self::outbox), which grows with the queue.
    pub fn outbox_counts(&self) -> OutboxCounts {
        let queue = &self.outbox.queue;
        let is_unreadable = self.outbox.is_newer || queue.header.unreadable.is_some();
        let mut counts = OutboxCounts {
            is_unreadable,
            has_history: queue.has_history(),
            ..OutboxCounts::default()
        };
        for lane in queue.lanes().iter().filter(|lane| !lane[0].is_follow_up()) {
            match self.listed(&lane[0]).needs_decision() {
                true => counts.need_decision += lane.len(),
                false => counts.pending += lane.len(),
            }
        }
        counts
    }

    /// What tells a mutation from another of the same title. It is empty for an unknown kind.
    pub fn summary_of(&self, mutation: &AnyMutation) -> String {
        self.registry
            .mutation(mutation)
            .map(|it| it.summary(mutation.endpoint()))
            .unwrap_or_default()
    }
}
