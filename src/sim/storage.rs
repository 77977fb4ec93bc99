//! IndexedDB: transactions run one after another, and a stalled page's blocks the rest.

use std::collections::{BTreeMap, VecDeque};

use super::{backend::SECRET, page::PageId};
use crate::{
    coord::{
        Ticket,
        store::{Fault, Outcome, Slot, Term, Transaction, Write},
    },
    model::Millis,
};

/// The browser aborts a transaction that has stalled for this long.
pub const STALL_LIMIT: Millis = 60_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Health {
    #[default]
    Good,
    Slow,
    Full,
    Failing,
}

pub struct Pending {
    pub page: PageId,
    pub ticket: Ticket,
    pub transaction: Transaction,
    pub begun: Millis,
}

#[derive(Default)]
pub struct Storage {
    pub slots: BTreeMap<Slot, String>,
    pub health: Health,
    /// How long a tab waits to hear that what its user stored has reached the disk.
    pub commit_takes: Millis,
    pub queue: VecDeque<Pending>,
    /// Who was last given an epoch, kept apart from the slots as the check on them.
    pub rightful: Option<Term>,
    pub has_leaked: bool,
}

impl Storage {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.rightful = None;
    }

    /// Without `fenced`, a write finds its own term in storage, whatever is there.
    pub fn run(
        &mut self,
        transaction: Transaction,
        wall: Millis,
        fenced: bool,
    ) -> Result<Outcome, Fault> {
        let mut found: Vec<_> =
            transaction.reads().iter().map(|slot| self.slots.get(slot).cloned()).collect();
        match (&transaction, self.health) {
            (_, Health::Failing) => return Err(Fault::Unavailable("UnknownError".into())),
            (Transaction::Write(_), Health::Full) => return Err(Fault::Full),
            (_, Health::Full) if transaction.must_reach_disk() => return Err(Fault::Full),
            (Transaction::Write(batch), _) if !fenced => {
                let Term { epoch, holder } = batch.term;
                found[0] =
                    Some(format!(r#"{{"epoch":{epoch},"holder":"{holder}","renewed_at":0}}"#));
            }
            _ => {}
        }
        let claimant = if let Transaction::Claim(claim) = &transaction {
            Some(claim.term.holder)
        } else {
            None
        };
        let (writes, outcome) = transaction.decide(found, wall);
        for write in writes {
            match write {
                Write::Put(slot, text) => {
                    self.has_leaked |= !matches!(slot, Slot::Sessions | Slot::TransientSecrets)
                        && text.contains(SECRET);
                    self.slots.insert(slot, text);
                }
                Write::Delete(slot) => _ = self.slots.remove(&slot),
                Write::ClearCache => self.slots.retain(|slot, _| !matches!(slot, Slot::Cache(_))),
            }
        }
        if let (Some(holder), Outcome::Claimed(epoch)) = (claimant, &outcome) {
            self.rightful = Some(Term { epoch: *epoch, holder });
        }
        Ok(outcome)
    }
}
