//! The steps that the history of a stream is made of.

use serde::{Deserialize, Serialize};

use super::definition::{Gap, StreamEvent};
use crate::time::WallTime;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// Its first connection has opened.
    Began(WallTime),
    Event(StreamEvent),
    /// The server has moved the cursor, or cleared it, without an event.
    Cursor(Option<String>),
    Gap(Gap),
}

impl Entry {
    pub(crate) fn id(&self) -> Option<&str> {
        match self {
            Self::Event(StreamEvent { id, .. }) | Self::Cursor(id) => id.as_deref(),
            Self::Began(_) | Self::Gap(_) => None,
        }
    }

    /// Roughly what it takes in a message.
    pub(crate) fn size(&self) -> usize {
        const OVERHEAD: usize = 100;
        let texts =
            if let Self::Event(event) = self { event.name.len() + event.data.len() } else { 0 };
        OVERHEAD + texts + self.id().map_or(0, str::len)
    }
}
