//! What a stream remembers of its ids, to tell repeats and gaps by.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use crate::id::fingerprint;

/// How many events with an id are remembered.
const REMEMBERED: usize = 1_000;

/// The latest events that had an id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub cursor: Option<String>,
    fingerprints: VecDeque<u64>,
    /// Ids have gone up by more than one, so a jump shows no loss.
    pub skips_numbers: bool,
    is_after_gap: bool,
    last_content: u64,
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
                if self.fingerprints.len() >= REMEMBERED {
                    self.fingerprints.pop_front();
                }
                self.fingerprints.push_back(fingerprint_of(entry));
            }
            (_, None) => {}
        }
    }

    pub(crate) fn contains(&self, entry: &Entry) -> bool {
        self.fingerprints.contains(&fingerprint_of(entry))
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

/// With its data, since a server that has restarted gives old ids to new events.
fn fingerprint_of(entry: &Entry) -> u64 {
    content_of(entry).rotate_left(1) ^ fingerprint(entry.id().unwrap_or_default())
}

fn content_of(entry: &Entry) -> u64 {
    match entry {
        Entry::Event(event) => fingerprint(&event.name).rotate_left(1) ^ fingerprint(&event.data),
        _ => 0,
    }
}
