//! IndexedDB: transactions run one after another, and a stalled page's blocks the rest.

use std::{
    cell::Cell,
    collections::{BTreeMap, VecDeque},
};

use super::{
    backend::SECRET,
    page::{Millis, PageId},
};
use crate::{
    error::StorageError,
    id::{Term, Ticket},
    storage::{Decision, Found, Operation, Outcome, Read, Slot, Store, Transaction, Write},
    time::WallTime,
};

/// The browser aborts a transaction that has stalled for this long.
pub(super) const STALL_LIMIT: Millis = 60_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Health {
    #[default]
    Good,
    Slow,
    Full,
    Failing,
}

pub(super) struct Queued {
    pub page: PageId,
    pub ticket: Ticket,
    pub transaction: Transaction,
    pub begun: Millis,
}

#[derive(Default)]
pub(super) struct Storage {
    pub slots: BTreeMap<Slot, String>,
    pub health: Health,
    /// How long a tab waits to hear that what its user stored has reached the disk.
    pub commit_takes: Millis,
    pub queue: VecDeque<Queued>,
    /// Who was last given an epoch, kept apart from the slots as the check on them.
    pub rightful: Option<Term>,
    pub has_leaked: bool,
    /// Read and written.
    pub bytes_moved: Cell<usize>,
}

impl Storage {
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.rightful = None;
    }

    fn read(&self, reads: Vec<Read>, found: &mut Found) {
        for read in reads {
            let slots = match &read {
                Read::One(slot) => Vec::from_iter(self.slots.get_key_value(slot)),
                Read::All(store) => {
                    self.slots.iter().filter(|(it, _)| it.store == *store).collect()
                }
            };
            self.bytes_moved
                .set(self.bytes_moved.get() + slots.iter().map(|it| it.1.len()).sum::<usize>());
            slots.into_iter().for_each(|(slot, text)| found.insert(slot.clone(), text.clone()));
        }
    }

    pub(super) fn find(&self, transaction: &Transaction) -> Found {
        let mut found = Found::default();
        self.read(transaction.reads(), &mut found);
        self.read(transaction.further_reads(&found), &mut found);
        found
    }

    /// Without `fenced`, a write finds its own term in storage, whatever is there.
    pub(super) fn run(
        &mut self,
        transaction: Transaction,
        wall: WallTime,
        fenced: bool,
    ) -> Result<Decision, StorageError> {
        let (mut found, stores) = (self.find(&transaction), transaction.stores());
        match (&transaction.0, self.health) {
            (_, Health::Failing) => return Err(StorageError::Unavailable("UnknownError".into())),
            (Operation::Write(_), Health::Full) => return Err(StorageError::Full),
            (_, Health::Full) if transaction.must_reach_disk() => return Err(StorageError::Full),
            (Operation::Write(batch), _) if !fenced => {
                let Term { epoch, holder } = batch.term;
                let own = format!(r#"{{"epoch":{epoch},"holder":"{holder}","renewed_at":0}}"#);
                found.insert(Slot::TERM, own);
            }
            _ => {}
        }
        let claimant = match &transaction.0 {
            Operation::Claim(claim) => Some(claim.term.holder),
            _ => None,
        };
        let (writes, decision) = transaction.decide(found, wall);
        for write in writes {
            match write {
                Write::Put(slot, text) => {
                    assert!(stores.contains(&slot.store), "{slot:?} is outside its transaction");
                    self.has_leaked |= slot.store != Store::Credentials && text.contains(SECRET);
                    *self.bytes_moved.get_mut() += text.len();
                    self.slots.insert(slot, text);
                }
                Write::Delete(slot) => _ = self.slots.remove(&slot),
                Write::Clear(store) => self.slots.retain(|slot, _| slot.store != store),
            }
        }
        if let (Some(holder), Outcome::Claimed(epoch)) = (claimant, &decision.0) {
            self.rightful = Some(Term { epoch: *epoch, holder });
        }
        Ok(decision)
    }
}
