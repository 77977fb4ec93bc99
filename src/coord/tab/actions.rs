//! The outbox within a tab: what users ask of it, who may send it, and what followers expect.

use super::Tab;
use crate::{
    coord::{
        Accession, Effect, Item, Message, Mode, News, OutboxCommand, Ticket,
        outbox::{Edit, Licence, Seen},
        sessions::Access,
        store::{Fault, Outcome, Term},
    },
    model::Millis,
    source::{Failure, Query, Response},
};

impl Tab {
    pub(super) fn command_outbox(&mut self, command: OutboxCommand) {
        let seen = |item: &Item| Seen { key: item.key.clone(), attempts: item.attempts };
        let edit = match command {
            // Its buttons may send what the deployed config no longer does.
            OutboxCommand::Submit(id, _) if self.releases.is_outdated() => {
                let cause = "Another version has been deployed. Reload this tab first.";
                return self.cx.emit(Effect::Answer(id, Err(cause.into())));
            }
            OutboxCommand::Submit(id, draft) => {
                return match self.sessions.owner(&draft.source) {
                    Ok(owner) => self.outbox.submit(&mut self.cx, id, *draft, owner),
                    Err(cause) => self.cx.emit(Effect::Answer(id, Err(cause))),
                };
            }
            OutboxCommand::Retry(key) => {
                let Some(item) = self.outbox.queue.item(&key) else { return };
                return match self.sessions.owner(&item.draft.source) {
                    Ok(owner) => self.outbox.retry(seen(item), owner),
                    Err(cause) => {
                        self.cx.emit(Effect::Tell(News::Failed(item.draft.title.clone(), cause)))
                    }
                };
            }
            OutboxCommand::Discard(key) => match self.outbox.queue.item(&key) {
                Some(item) => Edit::Discard(seen(item)),
                None => return,
            },
            OutboxCommand::UndoDiscard(key) => Edit::UndoDiscard(key),
            OutboxCommand::DiscardUnreadable => Edit::DiscardUnreadable,
        };
        self.outbox.mirror.edit(edit);
    }

    pub(super) fn hurry_outbox(&mut self) {
        if !self.outbox.queue.items.is_empty() {
            self.outbox.mirror.edit(Edit::Hurry);
        }
    }

    fn licence(&self) -> Option<Licence> {
        let (has_locks, is_online) = (self.election.mode == Mode::Locks, self.online);
        let Some(office) = &self.election.office else {
            let alone =
                Licence { term: None, is_confirmed: true, has_locks, is_usurper: false, is_online };
            return (!self.cx.has_channel).then_some(alone);
        };
        Some(Licence {
            term: Some(Term { epoch: office.epoch, holder: self.cx.me }),
            is_confirmed: self.election.writer(self.cx.me).is_some(),
            has_locks,
            is_usurper: office.accession != Accession::Vacancy,
            is_online,
        })
    }

    pub(super) fn work_outbox(&mut self) {
        let licence = self.licence();
        let Self { cx, courier, outbox, sessions, queries, .. } = self;
        courier.advance(cx, licence, outbox, sessions, &queries.sources);
        outbox.advance(cx, courier.term, sessions);
    }

    pub(super) fn outbox_stored(&mut self, ticket: Ticket, answer: &Result<Outcome, Fault>) {
        let answered = self.outbox.stored(&mut self.cx, ticket, answer);
        self.courier.claimed(&self.cx, &answered, &self.outbox);
    }

    pub(super) fn action_answered(&mut self, ticket: Ticket, outcome: Result<Response, Failure>) {
        let Self { cx, courier, outbox, sessions, queries, .. } = self;
        let stale = courier.fetched(cx, (ticket, outcome), outbox, sessions, &queries.sources);
        if let Some(prefixes) = stale.filter(|prefixes| !prefixes.is_empty()) {
            self.invalidate_everywhere(prefixes);
        }
    }

    pub(super) fn invalidate_everywhere(&mut self, prefixes: Vec<String>) {
        let mark = self.cx.rng.u32(..);
        self.cx.broadcast(Message::Invalidate(mark, prefixes.clone()));
        self.invalidate(mark, prefixes);
    }

    /// When the leader should next send an action. The watchdog takes it from there.
    pub(super) fn next_action_due(&self) -> Option<Millis> {
        let heads = self.outbox.heads(&self.sessions).into_iter();
        let sendable = heads.filter(|item| {
            Query::source_at(&item.draft.source, &self.queries.sources).is_some()
                && self.sessions.access(&item.draft.source) != Access::Paused
        });
        let due = sendable.map(|item| match item.wait(self.cx.clock.wall(), true) {
            0 => self.outbox.changed_at,
            wait => self.cx.now() + wait,
        });
        due.min()
    }
}
