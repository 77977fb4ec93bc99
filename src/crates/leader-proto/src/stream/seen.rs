//! What a stream remembers of its ids, to tell repeats and gaps by.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use crate::id::fingerprint;

/// How many events with an id are remembered.
const REMEMBERED: usize = 1_000;
/// And how many without one.
const REMEMBERED_WITHOUT_ID: usize = 100;

/// The latest events that had an id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub cursor: Option<String>,
    fingerprints: VecDeque<u64>,
    /// Ids have gone up by more than one, so a jump shows no loss.
    pub skips_numbers: bool,
    is_after_gap: bool,
    last_content: u64,
    without_id: VecDeque<u64>,
    /// How many of those came after the cursor. A server that resumes sends them again.
    trailing: usize,
}

impl Seen {
    pub(crate) fn note(&mut self, entry: &Entry) {
        match (entry, entry.id()) {
            (Entry::Gap(_), _) => self.is_after_gap = true,
            (Entry::Cursor(None), _) => self.cursor = None,
            (_, Some(id)) => {
                let jumps = self.step_to(id).is_some_and(|step| step > 1);
                self.skips_numbers |= jumps && !self.is_after_gap;
                (self.cursor, self.is_after_gap) = (Some(id.into()), false);
                self.last_content = content_of(entry);
                self.trailing = 0;
                if self.fingerprints.len() >= REMEMBERED {
                    self.fingerprints.pop_front();
                }
                self.fingerprints.push_back(fingerprint_of(entry));
            }
            (Entry::Event(_), None) => {
                if self.without_id.len() >= REMEMBERED_WITHOUT_ID {
                    self.without_id.pop_front();
                }
                self.without_id.push_back(content_of(entry));
                self.trailing = self.trailing.saturating_add(1);
            }
            (_, None) => {}
        }
    }

    pub(crate) fn contains(&self, entry: &Entry) -> bool {
        match entry.id() {
            Some(_) => self.fingerprints.contains(&fingerprint_of(entry)),
            None => self.without_id.contains(&content_of(entry)),
        }
    }

    /// Whether an event has had its id, whatever its data was.
    pub(crate) fn has_id_of(&self, entry: &Entry) -> bool {
        let id = fingerprint_of(entry) >> 32;
        self.fingerprints.iter().any(|known| known >> 32 == id)
    }

    /// If `entries` begin a repeat of the events that came after the cursor, how many are still to come.
    pub(crate) fn rest_of_trailing(&self, entries: &[Entry]) -> Option<usize> {
        let trailing =
            self.without_id.iter().skip(self.without_id.len().checked_sub(self.trailing)?);
        let are_same = trailing.zip(entries).all(|(known, entry)| *known == content_of(entry));
        self.trailing.checked_sub(entries.len()).filter(|_| are_same)
    }

    pub(crate) fn forget_trailing(&mut self) {
        self.trailing = 0;
    }

    pub(crate) fn ends_with(&self, entry: &Entry) -> bool {
        self.fingerprints.back() == Some(&fingerprint_of(entry))
    }

    /// Whether it says the same as the last event, so that its data cannot show it to be a repeat.
    pub(crate) fn is_like_last(&self, entry: &Entry) -> bool {
        content_of(entry) == self.last_content && !self.ends_with(entry)
    }

    /// How far `id` is past the cursor, where both are numbers.
    pub(crate) fn step_to(&self, id: &str) -> Option<i128> {
        let number = |text: &str| text.parse::<u64>().ok().map(i128::from);
        Some(number(id)? - number(self.cursor.as_ref()?)?)
    }
}

/// The upper half is of its id. The lower is of its data, since a server that has restarted gives old
/// ids to new events.
fn fingerprint_of(entry: &Entry) -> u64 {
    let folded = |hash: u64| (hash ^ hash >> 32) & u64::from(u32::MAX);
    folded(fingerprint(entry.id().unwrap_or_default())) << 32 | folded(content_of(entry))
}

fn content_of(entry: &Entry) -> u64 {
    match entry {
        Entry::Event(event) => fingerprint(&event.name).rotate_left(1) ^ fingerprint(&event.data),
        _ => 0,
    }
}
