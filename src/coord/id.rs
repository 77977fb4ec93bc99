//! The names of tabs and of their terms as leader.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Grows by at least one with every new leader.
pub type Epoch = u64;

/// No real epoch gets near this, and every one below it is exact in JavaScript.
pub(super) const EPOCH_LIMIT: Epoch = 1 << 52;

/// Random, and new at each page load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TabId(pub u64);

impl TabId {
    /// Enough to tell tabs apart in a log.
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
