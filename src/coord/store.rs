//! Storage transactions as pure functions: what each reads, and what it then writes.
//!
//! A driver reads [`Transaction::reads`], calls [`Transaction::decide`] and applies the writes,
//! all in one transaction of its own. So the epoch is checked where the write happens, and by the
//! same code in the browser and in the simulator.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Epoch, TabId, id::EPOCH_LIMIT};
use crate::{
    model::{Millis, decode_text},
    source::Key,
};

/// How long a lease lasts unless it is renewed.
pub const LEASE: Millis = 2_500;
/// The buster: raise it when a stored record changes shape, and the cache is dropped.
pub(super) const CACHE_FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Term,
    /// The term that its holder last gave up.
    Vacated,
    Index,
    Presence,
    Cache(Key),
}

/// A leader and its epoch: the fence that writes must match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub epoch: Epoch,
    pub holder: TabId,
}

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

#[derive(Clone, Debug)]
pub enum Transaction {
    Read(Vec<Slot>),
    Claim(Claim),
    Write(Batch),
    /// Reads nothing, so that it can be committed at once by a page that is going away.
    Vacate(Term),
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// The epoch is the lowest that will do.
    pub term: Term,
    /// Keeps the stored term if it is this one.
    pub renew: bool,
    /// For a lease: another's holds, unless it has expired or its epoch is this or lower. The
    /// holder of the lock needs no one's leave.
    pub overrules: Option<Epoch>,
}

#[derive(Clone, Debug)]
pub struct Batch {
    pub term: Term,
    pub records: Vec<(Key, String)>,
    pub presence: Option<String>,
    pub max_bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    Put(Slot, String),
    Delete(Slot),
    ClearCache,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Read(Vec<(Slot, Option<String>)>),
    Claimed(Epoch),
    /// Another tab holds the lease for this much longer.
    Occupied(Millis),
    Written,
    /// The stored term is not the writer's. Carries its epoch, or 0 if there is none.
    Fenced(Epoch),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Full,
    Unavailable(String),
}

impl Transaction {
    pub fn reads(&self) -> Vec<Slot> {
        match self {
            Self::Read(slots) => slots.clone(),
            Self::Claim(_) => vec![Slot::Term, Slot::Vacated],
            Self::Write(_) => vec![Slot::Term, Slot::Index],
            Self::Vacate(_) => Vec::new(),
        }
    }

    /// `found` holds what was in each slot of [`Self::reads`], and `wall` is read after it.
    pub fn decide(self, found: Vec<Option<String>>, wall: Millis) -> (Vec<Write>, Outcome) {
        let term = || parse::<StoredTerm>(found.first()).filter(|term| term.epoch < EPOCH_LIMIT);
        match self {
            Self::Claim(claim) => claim.decide(term(), parse(found.get(1)), wall),
            Self::Write(batch) => batch.decide(term(), parse(found.get(1))),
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
    fn decide(self, stored: Option<StoredTerm>, index: Option<Index>) -> (Vec<Write>, Outcome) {
        if !stored.as_ref().is_some_and(|stored| stored.is(self.term)) {
            return (Vec::new(), Outcome::Fenced(stored.map_or(0, |stored| stored.epoch)));
        }
        let index = index.filter(|index| index.format == CACHE_FORMAT);
        let mut writes = Vec::from_iter(index.is_none().then_some(Write::ClearCache));
        let mut entries = index.map_or_else(Vec::new, |index| index.entries);
        for (key, text) in &self.records {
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
        let kept =
            self.records.into_iter().filter(|(key, _)| entries.iter().any(|(kept, _)| kept == key));
        writes.extend(kept.map(|(key, text)| Write::Put(Slot::Cache(key), text)));
        writes.extend(self.presence.map(|text| Write::Put(Slot::Presence, text)));
        writes.push(put(Slot::Index, &Index { format: CACHE_FORMAT, entries }));
        (writes, Outcome::Written)
    }
}

/// What cannot be read counts as absent.
fn parse<T: DeserializeOwned>(found: Option<&Option<String>>) -> Option<T> {
    decode_text(found?.as_deref()?)
}

fn put(slot: Slot, value: &impl Serialize) -> Write {
    Write::Put(slot, serde_json::to_string(value).unwrap_or_default())
}
