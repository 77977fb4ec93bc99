//! The stored term: the lease where there are no Web Locks, and the fence for every leader's writes.

use serde::{Deserialize, Serialize};

use super::slot::{Found, Slot, Write};
use crate::{
    id::{EPOCH_LIMIT, Epoch, TabId, Term},
    time::{Duration, WallTime, millis},
};

/// How long a lease lasts unless it is renewed.
pub(crate) const LEASE: Duration = millis(2_500);

#[derive(Serialize, Deserialize)]
struct StoredTerm {
    epoch: Epoch,
    holder: TabId,
    renewed_at: WallTime,
}

impl StoredTerm {
    fn among(found: &Found) -> Option<Self> {
        found.parse::<Self>(&Slot::TERM).filter(|term| term.epoch < EPOCH_LIMIT)
    }

    fn is(&self, term: Term) -> bool {
        (self.epoch, self.holder) == (term.epoch, term.holder)
    }
}

/// The stored epoch, if `writer` must not write. It is 0 where there is none.
pub(super) fn fence(found: &Found, writer: Term) -> Option<Epoch> {
    match StoredTerm::among(found) {
        Some(stored) => (!stored.is(writer)).then_some(stored.epoch),
        None => Some(0),
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TermClaim {
    /// The epoch is the lowest that will do.
    pub term: Term,
    /// Keeps the stored term if it is this one.
    pub renew: bool,
    /// For a lease: another's holds, unless it has expired or its epoch is this or lower. The
    /// holder of the lock needs no one's leave.
    pub overrules: Option<Epoch>,
}

impl TermClaim {
    /// The write and the epoch that it grants, or how much longer another tab holds the lease.
    pub(crate) fn decide(self, found: &Found, wall: WallTime) -> Result<(Write, Epoch), Duration> {
        let Term { mut epoch, holder } = self.term;
        let stored = StoredTerm::among(found);
        if let Some(stored) = stored.filter(|stored| !(self.renew && stored.is(self.term))) {
            // A stamp more than one lease ahead was written before the clock was set back.
            let age = wall - stored.renewed_at;
            let is_held = (-LEASE..LEASE).contains(&age)
                && stored.holder != holder
                && !found.parse(&Slot::VACATED).is_some_and(|vacated| stored.is(vacated));
            if is_held && self.overrules.is_some_and(|overruled| stored.epoch > overruled) {
                return Err(LEASE - age);
            }
            epoch = epoch.max(stored.epoch + 1);
        }
        Ok((Write::json(Slot::TERM, &StoredTerm { epoch, holder, renewed_at: wall }), epoch))
    }
}
