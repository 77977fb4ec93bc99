//! The names of tabs, terms, results and sessions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Numbers the leaders' terms. It grows by at least one with every new leader.
pub type Epoch = u64;

/// No real epoch gets near this, and every one below it is exact in JavaScript.
pub(crate) const EPOCH_LIMIT: Epoch = 1 << 52;

/// Pairs an input with the effect or the call that it answers. A tab ignores the answer to a ticket
/// that it has given up.
pub type Ticket = u32;

/// Names one invalidation. A result says which ones its request had seen, which is exact however
/// messages cross and whatever the clocks say.
pub(crate) type InvalidationId = u32;

/// Names the time from one sign-out or change of user to the next. Data of one session is never
/// shown in another. It is random, and 0 at first.
pub(crate) type SessionId = u32;

/// Names a tab. It is random, and new at each page load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TabId(pub u64);

impl TabId {
    /// Four digits, which are enough to tell tabs apart in a log.
    pub fn short(self) -> String {
        format!("{:04x}", self.0 >> 48)
    }
}

impl fmt::Display for TabId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<TabId> for String {
    fn from(id: TabId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for TabId {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

/// A leader and its epoch. A write must match the term that storage holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Term {
    pub epoch: Epoch,
    pub holder: TabId,
}

/// Orders the results of all leaders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub epoch: Epoch,
    pub seq: u64,
}

/// The FNV-1a hash of `text`. Tabs of different builds compare these, so std's hasher, which may
/// change, will not do.
pub fn fingerprint(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
