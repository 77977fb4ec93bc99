//! A stream's state, with all that another tab needs to go on from it.

use serde::{Deserialize, Serialize};

use super::{
    definition::{Gap, StreamEvent},
    entry::Entry,
    erased::ErasedStream,
    seen::Seen,
};
use crate::{id::Stamp, query::Data, time::WallTime};

/// Names one history. Two logs at the same position hold the same, and a greater one is more recent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Position {
    /// Of the last leader to add to it.
    pub stamp: Stamp,
    /// Random, since a tab that connects for itself has no stamps.
    pub nonce: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Log {
    pub position: Position,
    /// Unset until the first connection has opened.
    pub began: Option<WallTime>,
    pub state: Option<Data>,
    /// When the state last changed.
    pub updated_at: Option<WallTime>,
    pub last_gap: Option<Gap>,
    pub seen: Seen,
}

impl Log {
    pub(crate) fn append(&mut self, stream: &dyn ErasedStream, entries: &[Entry], to: Position) {
        for entry in entries {
            self.seen.note(entry);
            match *entry {
                Entry::Began(at) => (self.began, self.updated_at) = (Some(at), Some(at)),
                Entry::Event(StreamEvent { received_at, .. }) => {
                    self.updated_at = Some(received_at)
                }
                Entry::Gap(gap) => self.last_gap = Some(gap),
                Entry::Cursor(_) => {}
            }
        }
        if !entries.is_empty() {
            self.state = Some(stream.reduce(self.state.as_ref(), entries));
        }
        self.position = to;
    }

    /// Gives a state that came as JSON its type, and returns whether it has that.
    pub(crate) fn read_state(&mut self, stream: &dyn ErasedStream) -> bool {
        let Some(state) = &self.state else { return true };
        self.state = stream.read_state(state);
        self.state.is_some()
    }

    /// Takes another tab's log. If that began later, the events from before are lost to this tab.
    pub(crate) fn replace(&mut self, stream: &dyn ErasedStream, other: Self) {
        let had_events = self.updated_at > self.began;
        let lost = self.began.zip(other.began).filter(|(own, other)| had_events && own < other);
        *self = other;
        if let Some((from, to)) = lost {
            self.append(stream, &[Entry::Gap(Gap { from, to })], self.position);
        }
    }
}
