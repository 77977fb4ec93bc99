//! Which tabs exist. It is a guess: it may start a takeover, and never grants one.

mod heart;
mod roster;

use serde::{Deserialize, Serialize};

pub(super) use heart::Heart;
pub(super) use roster::Roster;

use super::TabId;
use crate::model::{Millis, keyword};

keyword! {
    /// What a tab says of itself.
    pub enum Lifecycle {
        Active = "active",
        /// Visible, without the focus.
        Passive = "passive",
        Hidden = "hidden",
        Frozen = "frozen",
        /// Just back from being frozen or from the back/forward cache.
        Restored = "restored",
        Closing = "closing",
    }
}

impl Lifecycle {
    pub fn is_visible(self) -> bool {
        matches!(self, Self::Active | Self::Passive)
    }

    pub fn is_running(self) -> bool {
        !matches!(self, Self::Frozen | Self::Closing)
    }
}

keyword! {
    /// What others conclude from a tab's silence.
    pub enum Liveness {
        Alive = "alive",
        Suspect = "suspect",
        Expired = "expired",
        Removed = "removed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capabilities {
    pub locks: bool,
    pub channel: bool,
    pub storage: bool,
    /// Keeps time while hidden.
    pub worker: bool,
}

/// A heartbeat. Its envelope adds the tab id and the protocol version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Beat {
    /// New each time that the tab opens the channel.
    pub connection: u32,
    /// One more after each restore.
    pub generation: u32,
    pub seq: u64,
    pub lifecycle: Lifecycle,
    pub app: String,
    pub capabilities: Capabilities,
}

/// A tab's last beat, as one tab tells another or stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub tab: TabId,
    pub protocol: u32,
    pub beat: Beat,
    pub silent_for: Millis,
}
