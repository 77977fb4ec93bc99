//! What the outbox stores beside its rows.

use std::{collections::VecDeque, ops::Range};

use serde::{Deserialize, Serialize};

use crate::time::WallTime;

/// The format that this build writes. A new one adds a migration, and a sample to `formats/`.
pub(super) const OUTBOX_FORMAT: u64 = 3;
/// A tab that has missed more changes than this reads every row.
const MAX_CHANGES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OutboxVersion {
    /// Tells an outbox from the one that storage held before it was cleared.
    pub created_at: WallTime,
    /// One more with each write.
    pub revision: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub format: u64,
    /// Unset until it is first written.
    pub version: Option<OutboxVersion>,
    /// The newest copy of a lost outbox that it has taken mutations from.
    pub restored: Option<OutboxVersion>,
    /// The positions that have been given out.
    pub positions: Range<i64>,
    /// How many rows are queued.
    pub length: usize,
    /// The keys of the latest deliveries, newest first.
    pub sent: Vec<String>,
    /// The keys of the latest that were discarded, newest first.
    pub discarded: Vec<String>,
    /// What was once found in place of a header or a row. It is kept until the user discards it.
    pub unreadable: Option<String>,
    /// The key of each row that has changed after `changes_since`, with its revision, oldest first.
    pub changes: VecDeque<(u64, String)>,
    pub changes_since: u64,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            format: OUTBOX_FORMAT,
            version: None,
            restored: None,
            positions: 0..0,
            length: 0,
            sent: Vec::new(),
            discarded: Vec::new(),
            unreadable: None,
            changes: VecDeque::new(),
            changes_since: 0,
        }
    }
}

impl Header {
    /// The rows that a copy at `known` lacks, if this header can tell.
    pub(crate) fn changed_after(&self, known: Option<OutboxVersion>) -> Option<Vec<&str>> {
        let (own, known) = self.version.zip(known)?;
        let is_listed = own.created_at == known.created_at
            && (self.changes_since..=own.revision).contains(&known.revision);
        let later = self.changes.iter().filter(|(revision, _)| *revision > known.revision);
        is_listed.then(|| later.map(|(_, key)| key.as_str()).collect())
    }

    /// Begins the next revision. Without `keys`, every copy must be read anew.
    pub(crate) fn revise(&mut self, keys: Option<&[String]>, wall: WallTime) {
        let version = self.version.get_or_insert(OutboxVersion { created_at: wall, revision: 0 });
        version.revision = version.revision.wrapping_add(1);
        let revision = version.revision;
        let Some(keys) = keys.filter(|keys| keys.len() <= MAX_CHANGES) else {
            (self.changes, self.changes_since) = (VecDeque::new(), revision);
            return;
        };
        self.changes.retain(|(_, key)| !keys.contains(key));
        self.changes.extend(keys.iter().map(|key| (revision, key.clone())));
        let surplus = self.changes.len().saturating_sub(MAX_CHANGES);
        if let Some((last, _)) = self.changes.drain(..surplus).next_back() {
            self.changes_since = last;
        }
    }

    pub(crate) fn keep_unreadable(&mut self, text: &str) {
        let kept = self.unreadable.take().into_iter();
        self.unreadable = Some(kept.chain([text.into()]).collect::<Vec<_>>().join("\n"));
    }
}
