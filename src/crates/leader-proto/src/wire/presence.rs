//! What a tab says of itself.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::{id::TabId, time::Duration};

/// The state of a page, as it reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Lifecycle {
    /// Visible, with the focus.
    Active,
    /// Visible, without the focus.
    Passive,
    /// In the background, and running.
    Hidden,
    /// Stopped by the browser.
    Frozen,
    /// Just back from being frozen or from the back/forward cache.
    Restored,
    /// Closing, reloading or navigating away.
    Closing,
}

impl Lifecycle {
    /// Whether somebody can see the page.
    pub fn is_visible(self) -> bool {
        matches!(self, Self::Active | Self::Passive)
    }

    /// Whether the page runs code.
    pub fn is_running(self) -> bool {
        !matches!(self, Self::Frozen | Self::Closing)
    }
}

/// What a tab's browser can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Capabilities {
    /// It has Web Locks.
    pub locks: bool,
    /// It has a `BroadcastChannel`.
    pub channel: bool,
    /// It has IndexedDB.
    pub storage: bool,
    /// It keeps time while hidden.
    pub worker: bool,
}

/// One heartbeat. Its envelope adds the tab id and the protocol version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Beat {
    /// New each time that the tab opens the channel.
    pub connection: u32,
    /// One more after each restore.
    pub generation: u32,
    pub seq: u64,
    pub lifecycle: Lifecycle,
    /// The version of its release.
    pub app: String,
    pub capabilities: Capabilities,
}

/// A tab's last beat, as one tab tells another or stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PeerReport {
    pub tab: TabId,
    pub protocol: u32,
    pub beat: Beat,
    pub silent_for: Duration,
}
