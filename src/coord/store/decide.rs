//! What each transaction writes, given what it has read.

use std::rc::Rc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Batch, CACHE_FORMAT, Claim, LEASE, Outcome, Slot, Term, Transaction, Write};
use crate::{
    coord::{
        Epoch, TabId,
        id::EPOCH_LIMIT,
        notices::ledger::Ledger,
        outbox,
        sessions::{
            book::{self, Session, Standing, session_of},
            transient,
        },
    },
    model::{Millis, decode_text},
    source::Key,
};

#[derive(Serialize, Deserialize)]
struct StoredTerm {
    epoch: Epoch,
    holder: TabId,
    renewed_at: Millis,
}

/// The cache's keys and sizes, least recently written first.
#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    entries: Vec<(Key, usize)>,
}

impl Transaction {
    /// `found` holds what was in each slot of [`Self::reads`], and `wall` is read after it.
    pub fn decide(self, found: Vec<Option<String>>, wall: Millis) -> (Vec<Write>, Outcome) {
        let term = || parse::<StoredTerm>(found.first()).filter(|term| term.epoch < EPOCH_LIMIT);
        match self {
            Self::Claim(claim) => claim.decide(term(), parse(found.get(1)), wall),
            Self::Write(batch) => batch.decide(
                term(),
                parse(found.get(1)),
                &parse::<Vec<_>>(found.get(2)).unwrap_or_default(),
            ),
            Self::Outbox(writer, edits) => {
                let stored = (found.len() > 1).then(term);
                let fenced = writer.zip(stored).and_then(|(writer, stored)| fence(stored, writer));
                let text = found.last().and_then(Option::as_deref);
                edit_outbox(text, edits, wall, writer.is_some(), fenced)
            }
            Self::Sessions(edits) => {
                let (sessions, secrets) = (parse(found.first()), parse(found.get(1)));
                let sessions =
                    transient::join(sessions.unwrap_or_default(), secrets.unwrap_or_default());
                edit_sessions(sessions, parse(found.get(2)), &edits, wall)
            }
            Self::Purge(source) => (purge(&mut parse(found.first()), &source), Outcome::Purged),
            Self::Notices(edits) => {
                let mut ledger: Ledger = parse(found.first()).unwrap_or_default();
                let before = ledger.clone();
                let taken = ledger.apply(edits, wall);
                let write = (ledger != before).then(|| put(Slot::Notices, &ledger));
                (Vec::from_iter(write), Outcome::Notices(ledger, taken))
            }
            Self::Records(command) => {
                let list = parse(found.first()).unwrap_or_default();
                match command {
                    Some(command) => command.decide(list, found.into_iter().nth(1).flatten()),
                    None => (Vec::new(), Outcome::Records(list, None)),
                }
            }
            Self::Vacate(term) => (vec![put(Slot::Vacated, &term)], Outcome::Written),
            Self::Read(slots) => {
                (Vec::new(), Outcome::Read(slots.into_iter().zip(found).collect()))
            }
        }
    }
}

impl StoredTerm {
    fn is(&self, term: Term) -> bool {
        (self.epoch, self.holder) == (term.epoch, term.holder)
    }
}

impl Claim {
    fn decide(
        self,
        stored: Option<StoredTerm>,
        vacated: Option<Term>,
        wall: Millis,
    ) -> (Vec<Write>, Outcome) {
        let Term { mut epoch, holder } = self.term;
        if let Some(stored) = stored.filter(|stored| !(self.renew && stored.is(self.term))) {
            // A stamp more than one lease ahead was written before the clock was set back.
            let age = wall.saturating_sub(stored.renewed_at);
            let is_held = (-LEASE..LEASE).contains(&age)
                && stored.holder != holder
                && !vacated.is_some_and(|vacated| stored.is(vacated));
            if is_held && self.overrules.is_some_and(|overruled| stored.epoch > overruled) {
                return (Vec::new(), Outcome::Occupied(LEASE - age));
            }
            epoch = epoch.max(stored.epoch + 1);
        }
        (
            vec![put(Slot::Term, &StoredTerm { epoch, holder, renewed_at: wall })],
            Outcome::Claimed(epoch),
        )
    }
}

impl Batch {
    fn decide(
        mut self,
        stored: Option<StoredTerm>,
        index: Option<Index>,
        sessions: &[Session],
    ) -> (Vec<Write>, Outcome) {
        if let Some(epoch) = fence(stored, self.term) {
            return (Vec::new(), Outcome::Fenced(epoch));
        }
        // The leader may not have heard yet that the user has signed out.
        self.records.retain(|(key, era, _)| {
            let is_current = |session: &Session| {
                (session.pass.era, session.standing) == (*era, Standing::SignedIn)
            };
            sessions.iter().all(|session| !key.is_of(&session.source) || is_current(session))
        });
        let index = index.filter(|index| index.format == CACHE_FORMAT);
        let mut writes = Vec::from_iter(index.is_none().then_some(Write::ClearCache));
        let mut entries = index.map_or_else(Vec::new, |index| index.entries);
        for (key, _, text) in &self.records {
            entries.retain(|(known, _)| known != key);
            entries.push((key.clone(), text.len()));
        }
        let mut total = 0_usize;
        let last_evicted = entries.iter().rposition(|(_, bytes)| {
            total = total.saturating_add(*bytes);
            total > self.max_bytes
        });
        let evicted = entries.drain(..last_evicted.map_or(0, |last| last + 1));
        writes.extend(evicted.map(|(key, _)| Write::Delete(Slot::Cache(key))));
        let kept = self
            .records
            .into_iter()
            .filter(|(key, ..)| entries.iter().any(|(kept, _)| kept == key));
        writes.extend(kept.map(|(key, _, text)| Write::Put(Slot::Cache(key), text)));
        writes.extend(self.presence.map(|text| Write::Put(Slot::Presence, text)));
        writes.push(put(Slot::Index, &Index { format: CACHE_FORMAT, entries }));
        (writes, Outcome::Written)
    }
}

/// The stored epoch, if `writer` must not write.
fn fence(stored: Option<StoredTerm>, writer: Term) -> Option<Epoch> {
    match stored {
        Some(stored) => (!stored.is(writer)).then_some(stored.epoch),
        None => Some(0),
    }
}

fn edit_outbox(
    text: Option<&str>,
    edits: Vec<outbox::Edit>,
    wall: Millis,
    has_fence: bool,
    fenced: Option<Epoch>,
) -> (Vec<Write>, Outcome) {
    let (mut queue, mut writes) = (outbox::format::read(text), Vec::new());
    if let Some(queue) = queue.as_mut().filter(|_| !edits.is_empty()) {
        let allowed = edits.into_iter().filter(|edit| fenced.is_none() || !edit.is_fenced());
        queue.apply_all(allowed, wall, has_fence);
        writes.push(Write::Put(Slot::Outbox, outbox::format::write(queue)));
    }
    (writes, Outcome::Outbox { queue: queue.map(Rc::new), fenced })
}

/// A sign-in that ends takes its source's data out of the cache in the same transaction.
fn edit_sessions(
    mut sessions: Vec<Session>,
    mut index: Option<Index>,
    edits: &[book::Edit],
    wall: Millis,
) -> (Vec<Write>, Outcome) {
    let mut writes = Vec::new();
    for edit in edits {
        let mut session = session_of(&sessions, &edit.source);
        let before = (session.pass.era, session.standing);
        session.apply(edit, wall);
        if (session.pass.era, session.standing) != before {
            writes.extend(purge(&mut index, &edit.source));
        }
        sessions.retain(|other| other.source != edit.source);
        sessions.push(session);
    }
    if !edits.is_empty() {
        let (lasting, secrets) = transient::split(sessions.clone());
        writes.push(put(Slot::Sessions, &lasting));
        writes.push(match secrets.is_empty() {
            true => Write::Delete(Slot::TransientSecrets),
            false => put(Slot::TransientSecrets, &secrets),
        });
    }
    (writes, Outcome::Sessions(sessions))
}

fn purge(index: &mut Option<Index>, source: &(String, String)) -> Vec<Write> {
    let Some(index) = index else { return vec![Write::ClearCache] };
    let gone = index.entries.extract_if(.., |(key, _)| key.is_of(source));
    let mut writes: Vec<_> = gone.map(|(key, _)| Write::Delete(Slot::Cache(key))).collect();
    writes.push(put(Slot::Index, index));
    writes
}

/// What cannot be read counts as absent.
fn parse<T: DeserializeOwned>(found: Option<&Option<String>>) -> Option<T> {
    decode_text(found?.as_deref()?)
}

pub(in crate::coord) fn put(slot: Slot, value: &impl Serialize) -> Write {
    Write::Put(slot, serde_json::to_string(value).unwrap_or_default())
}
