//! Which build and which files a tab runs.

use serde::{Deserialize, Serialize};

use crate::{id::fingerprint, time::WallTime};

/// A version of the app. Of the tabs that are open, the one that fetched its release last has the
/// deployed one, and takes the lead.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    /// When the network confirmed it; the start of 1970 if it did not.
    pub fetched_at: WallTime,
    /// Any text that changes with the build.
    pub version: String,
    /// The files that are read on demand. They are no part of `version`, since each tab reads
    /// others, and any tab can lead whichever it has read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileVersion>,
}

/// What a file on the host held at one time. Each status of the leader lists these, so they are hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVersion {
    /// A hash of its address.
    pub address: u32,
    /// A hash of its text.
    pub content: u32,
    /// As in [`Release`].
    pub fetched_at: WallTime,
}

impl FileVersion {
    /// The file at `url` held `text`.
    pub fn new(url: &str, text: &str, fetched_at: WallTime) -> Self {
        Self { address: fingerprint(url) as u32, content: fingerprint(text) as u32, fetched_at }
    }

    /// Whether it is a version of the file at `url`.
    pub fn is_of(&self, url: &str) -> bool {
        self.address == fingerprint(url) as u32
    }
}
