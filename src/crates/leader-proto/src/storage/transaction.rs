//! The transactions: what each reads, and what it then writes.

use super::{
    cache::{CacheBatch, purge_cache},
    document::{DocumentCommand, DocumentEntry},
    notification_log::{Notice, NoticeEdit, NotificationLog},
    outbox::{OutboxChanges, OutboxEdit, OutboxTransaction},
    session::{Session, SessionChange, SessionEdit, session_of},
    slot::{Found, Read, Slot, Store, Write},
    term::{TermClaim, fence},
    transient::{join_secrets, split_secrets},
};
use crate::{
    error::DocumentError,
    http::EndpointId,
    id::{Epoch, Term},
    time::{Duration, WallTime},
};

#[derive(Clone, Debug)]
pub(crate) enum Operation {
    Read(Vec<Slot>),
    Claim(TermClaim),
    Write(CacheBatch),
    /// Reads nothing, so that it can be committed at once by a page that is going away.
    Vacate(Term),
    Purge(EndpointId),
    /// Each of these edits a shared collection, or with no edits only reads it.
    Outbox(OutboxTransaction),
    Sessions(Vec<SessionEdit>),
    Notices(Vec<NoticeEdit>),
    Documents(Option<DocumentCommand>),
}

#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Read(Vec<(Slot, Option<String>)>),
    Claimed(Epoch),
    /// Another tab holds the lease for this much longer.
    Occupied(Duration),
    Written,
    Purged,
    /// The stored term is not the writer's. Carries its epoch, or 0 if there is none.
    Fenced(Epoch),
    /// The changes are unset if a newer build keeps the outbox. `fenced` is as above, for the
    /// sender's edits.
    Outbox {
        changes: Option<OutboxChanges>,
        fenced: Option<Epoch>,
    },
    Sessions(Vec<Session>),
    /// With the notices that were taken from it.
    Notices(NotificationLog, Vec<Notice>),
    /// With the command's answer.
    Documents(Vec<DocumentEntry>, Result<String, DocumentError>),
}

/// Work for storage. Within one transaction of its own, a driver makes the
/// [`reads`](Self::reads), then the [`further_reads`](Self::further_reads), calls
/// [`decide`](Self::decide) and applies the writes.
#[derive(Clone, Debug)]
pub struct Transaction(pub(crate) Operation);

/// What a transaction found and did. A driver hands it back once that has committed.
#[derive(Clone, Debug)]
pub struct Decision(pub(crate) Outcome);

impl Transaction {
    /// Whether it never writes.
    pub fn only_reads(&self) -> bool {
        use Operation::{Claim, Purge, Vacate};
        match &self.0 {
            Operation::Read(_) => true,
            Claim(_) | Operation::Write(_) | Vacate(_) | Purge(_) => false,
            Operation::Outbox(outbox) => outbox.edits.is_empty(),
            Operation::Sessions(edits) => edits.is_empty(),
            Operation::Notices(edits) => edits.is_empty(),
            Operation::Documents(command) => !command.as_ref().is_some_and(DocumentCommand::writes),
        }
    }

    /// Whether losing it in a power cut would lose a mutation, a refresh token or a document.
    pub fn must_reach_disk(&self) -> bool {
        match &self.0 {
            Operation::Outbox(outbox) => outbox.edits.iter().any(OutboxEdit::must_reach_disk),
            Operation::Sessions(_) | Operation::Documents(_) => !self.only_reads(),
            _ => false,
        }
    }

    /// Whether it stores something of the user's that cannot be fetched again.
    pub fn is_irreplaceable(&self) -> bool {
        let remembers = |edit: &SessionEdit| match &edit.change {
            SessionChange::SignIn(secret, ..) => !secret.is_transient,
            _ => false,
        };
        match &self.0 {
            Operation::Outbox(outbox) => {
                outbox.edits.iter().any(|edit| matches!(edit, OutboxEdit::Add(..)))
            }
            Operation::Sessions(edits) => edits.iter().any(remembers),
            Operation::Documents(command) => matches!(
                command,
                Some(DocumentCommand::Put { .. } | DocumentCommand::Replace { .. })
            ),
            _ => false,
        }
    }

    /// All that it may read or write.
    pub fn stores(&self) -> Vec<Store> {
        let slots = self.slots();
        let written = match self.0 {
            Operation::Vacate(_) => Some(Store::Meta),
            Operation::Documents(Some(_)) => Some(Store::Documents),
            _ => slots.contains(&Slot::INDEX).then_some(Store::Cache),
        };
        slots.iter().map(|slot| slot.store).chain(written).collect()
    }

    /// What it reads first.
    pub fn reads(&self) -> Vec<Read> {
        self.slots().into_iter().map(Read::One).collect()
    }

    fn slots(&self) -> Vec<Slot> {
        match &self.0 {
            Operation::Read(slots) => slots.clone(),
            Operation::Claim(_) => vec![Slot::TERM, Slot::VACATED],
            Operation::Write(_) => vec![Slot::TERM, Slot::INDEX, Slot::SESSIONS],
            Operation::Vacate(_) => Vec::new(),
            Operation::Purge(_) => vec![Slot::INDEX],
            Operation::Outbox(outbox) => outbox.slots(),
            Operation::Sessions(edits) => {
                let index = (!edits.is_empty()).then_some(Slot::INDEX);
                [Slot::SESSIONS, Slot::TRANSIENT_SECRETS].into_iter().chain(index).collect()
            }
            Operation::Notices(_) => vec![Slot::NOTICES],
            Operation::Documents(Some(DocumentCommand::Load(name))) => {
                vec![Slot::DOCUMENT_LIST, Slot::document(name)]
            }
            Operation::Documents(_) => vec![Slot::DOCUMENT_LIST],
        }
    }

    /// What it reads next, given what it `found` first.
    pub fn further_reads(&self, found: &Found) -> Vec<Read> {
        match &self.0 {
            Operation::Outbox(outbox) => outbox.further_reads(found),
            _ => Vec::new(),
        }
    }

    /// Its writes, given all that it `found`. The driver reads `wall` after that.
    pub fn decide(self, mut found: Found, wall: WallTime) -> (Vec<Write>, Decision) {
        let (writes, outcome) = match self.0 {
            Operation::Read(slots) => {
                let with_text = |slot| {
                    let text = found.0.swap_remove(&slot);
                    (slot, text)
                };
                (Vec::new(), Outcome::Read(slots.into_iter().map(with_text).collect()))
            }
            Operation::Claim(claim) => match claim.decide(&found, wall) {
                Ok((write, epoch)) => (vec![write], Outcome::Claimed(epoch)),
                Err(remaining) => (Vec::new(), Outcome::Occupied(remaining)),
            },
            Operation::Write(batch) => match fence(&found, batch.term) {
                Some(epoch) => (Vec::new(), Outcome::Fenced(epoch)),
                None => (batch.writes(&found), Outcome::Written),
            },
            Operation::Vacate(term) => (vec![Write::json(Slot::VACATED, &term)], Outcome::Written),
            Operation::Purge(endpoint) => {
                (purge_cache(&mut found.parse(&Slot::INDEX), &endpoint), Outcome::Purged)
            }
            Operation::Outbox(outbox) => {
                let fenced = outbox.writer().and_then(|writer| fence(&found, writer));
                let (writes, changes) = outbox.decide(&found, wall, fenced.is_some());
                (writes, Outcome::Outbox { changes, fenced })
            }
            Operation::Sessions(edits) => edit_sessions(&found, &edits, wall),
            Operation::Notices(edits) => {
                let mut log: NotificationLog = found.parse(&Slot::NOTICES).unwrap_or_default();
                let before = log.clone();
                let taken = log.apply(edits, wall);
                let write = (log != before).then(|| Write::json(Slot::NOTICES, &log));
                (Vec::from_iter(write), Outcome::Notices(log, taken))
            }
            Operation::Documents(command) => {
                let mut list = found.parse(&Slot::DOCUMENT_LIST).unwrap_or_default();
                let decided = command.map(|command| command.decide(&mut list, &found));
                let (writes, body) = decided.unwrap_or((Vec::new(), Ok(String::new())));
                (writes, Outcome::Documents(list, body))
            }
        };
        (writes, Decision(outcome))
    }
}

/// A session that ends takes its endpoint's data out of the cache in the same transaction.
fn edit_sessions(found: &Found, edits: &[SessionEdit], wall: WallTime) -> (Vec<Write>, Outcome) {
    let (lasting, secrets) = (found.parse(&Slot::SESSIONS), found.parse(&Slot::TRANSIENT_SECRETS));
    let mut sessions = join_secrets(lasting.unwrap_or_default(), secrets.unwrap_or_default());
    let (mut index, mut writes) = (found.parse(&Slot::INDEX), Vec::new());
    for edit in edits {
        let mut session = session_of(&sessions, &edit.endpoint);
        let before = (session.credentials.session_id, session.status);
        session.apply(edit, wall);
        if (session.credentials.session_id, session.status) != before {
            writes.extend(purge_cache(&mut index, &edit.endpoint));
        }
        sessions.retain(|other| other.endpoint != edit.endpoint);
        sessions.push(session);
    }
    if !edits.is_empty() {
        let (lasting, secrets) = split_secrets(sessions.clone());
        writes.push(Write::json(Slot::SESSIONS, &lasting));
        writes.push(match secrets.is_empty() {
            true => Write::Delete(Slot::TRANSIENT_SECRETS),
            false => Write::json(Slot::TRANSIENT_SECRETS, &secrets),
        });
    }
    (writes, Outcome::Sessions(sessions))
}
