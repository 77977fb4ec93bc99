//! The outbox within a tab: what users ask of it, who may send it, and what followers expect.

use super::Tab;
use crate::{
    error::{FetchError, MAX_BODY_BYTES, SubmitError},
    http::Response,
    id::{Term, Ticket},
    io::{Event, OutboxCommand},
    mutation::AnyMutation,
    outbox::Permit,
    sessions::Access,
    storage::{OutboxEdit, OutboxItem, Seen},
    time::{Duration, Instant},
    wire::{Accession, Mode, Services},
};

impl Tab {
    pub(super) fn submit(
        &mut self,
        caller: Ticket,
        mut mutation: AnyMutation,
    ) -> Result<(), SubmitError> {
        // It may send what the deployed version no longer does.
        if self.releases.is_outdated() {
            return Err(SubmitError::Outdated);
        }
        mutation.endpoint = self.registry.id_of(mutation.endpoint())?.clone();
        let (runnable, endpoint) = (self.registry.mutation(&mutation)?, &mutation.endpoint);
        if self
            .registry
            .endpoint(endpoint)
            .is_some_and(|it| runnable.body_size(it) > MAX_BODY_BYTES)
        {
            return Err(SubmitError::TooLarge);
        }
        let owner = self.sessions.owner(endpoint)?;
        self.outbox.submit(&mut self.cx, caller, mutation, owner);
        Ok(())
    }

    pub(super) fn command_outbox(&mut self, command: OutboxCommand) {
        let seen = |item: &OutboxItem| Seen { key: item.key.clone(), attempts: item.attempts };
        let edit = match command {
            OutboxCommand::Retry(key) => {
                let Some(item) = self.outbox.queue.item(&key) else { return };
                match self.sessions.owner(&item.mutation.endpoint) {
                    Ok(owner) => {
                        self.outbox.progress.follow(&key);
                        OutboxEdit::Retry(seen(item), owner)
                    }
                    Err(error) => {
                        let title = item.mutation.title.clone();
                        return self.cx.tell(Event::RetryRefused { title, error });
                    }
                }
            }
            OutboxCommand::Discard(key) => match self.outbox.queue.item(&key) {
                Some(item) => OutboxEdit::Discard(seen(item)),
                None => return,
            },
            OutboxCommand::UndoDiscard(key) => OutboxEdit::UndoDiscard(key),
            OutboxCommand::DiscardUnreadable => OutboxEdit::DiscardUnreadable,
        };
        self.outbox.replica.edit(edit);
    }

    pub(super) fn hurry_outbox(&mut self) {
        if !self.outbox.queue.is_empty() {
            self.outbox.replica.edit(OutboxEdit::Hurry);
        }
    }

    fn permit(&self) -> Option<Permit> {
        let (has_locks, is_online) = (self.election.mode == Mode::Locks, self.online);
        let Some(term) = &self.election.own_term else {
            let alone = Permit {
                term: None,
                is_confirmed: true,
                has_locks,
                has_taken_over: false,
                is_online,
            };
            return (!self.cx.has_channel).then_some(alone);
        };
        Some(Permit {
            term: Some(Term { epoch: term.epoch, holder: self.cx.me }),
            is_confirmed: self.election.writer(self.cx.me).is_some(),
            has_locks,
            has_taken_over: term.accession != Accession::Vacancy,
            is_online,
        })
    }

    pub(super) fn work_outbox(&mut self) {
        let permit = self.permit();
        let Self { cx, sender, outbox, overlay, sessions, registry, queries, .. } = self;
        sender.advance(cx, permit, outbox, sessions, registry);
        let changed = std::mem::take(&mut outbox.changed_keys);
        outbox.progress.tell(cx, &outbox.queue, &changed, sessions);
        overlay.advance(cx, (&outbox.queue, &changed), &queries.entries, sessions, registry);
        outbox.advance(cx, sender.term, permit.is_some());
    }

    pub(super) fn mutation_answered(
        &mut self,
        ticket: Ticket,
        outcome: Result<Response, FetchError>,
    ) {
        let Self { cx, sender, outbox, sessions, registry, .. } = self;
        let stale = sender.fetched(cx, (ticket, outcome), outbox, sessions, registry);
        if let Some(prefixes) = stale.filter(|prefixes| !prefixes.is_empty()) {
            self.invalidate_everywhere(prefixes);
        }
    }

    /// The next mutation for each endpoint that this tab could send, if it led.
    fn sendable(&self) -> Vec<&OutboxItem> {
        let mut heads = self.outbox.heads(&self.sessions);
        heads.retain(|OutboxItem { mutation, .. }| {
            self.registry.endpoint(&mutation.endpoint).is_some()
                && self.registry.has_mutation(&mutation.kind)
                && self.sessions.access(&mutation.endpoint) != Access::Paused
        });
        heads
    }

    /// When the leader should next send a mutation. The watchdog takes it from there.
    pub(super) fn next_mutation_due(&self, leader: &Services) -> Option<Instant> {
        let sendable =
            self.sendable().into_iter().filter(|item| leader.has_mutation(&item.mutation));
        let due = sendable.map(|item| match item.wait(self.cx.clock.wall(), true) {
            Duration::ZERO => self.outbox.changed_at,
            wait => self.cx.now() + wait,
        });
        due.min()
    }

    /// Whether a mutation waits only because the leader does not know its kind.
    pub(super) fn holds_up_outbox(&self, leader: &Services) -> bool {
        self.sendable().iter().any(|item| !leader.has_mutation(&item.mutation))
    }
}
