//! What is kept of a reply, shared between tabs, and cached.

use serde::{Deserialize, Serialize};

use super::{Failure, Response, json};
use crate::model::{Millis, Selection};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Data {
    Json(json::Document),
}

/// The circumstances of one poll.
pub struct Poll<'a> {
    pub wall: Millis,
    /// How long until the next one is expected.
    pub interval: Millis,
    /// What to keep a history of.
    pub track: &'a [Selection],
}

impl Data {
    /// The piece that one reply adds.
    pub fn decode(response: Response, poll: &Poll) -> Result<Self, Failure> {
        if !response.is_success() {
            return Err(Failure::Status(response.status));
        }
        json::Document::decode(&response.body, poll).map(Self::Json)
    }

    /// This data, with what `older` knows of the past.
    pub fn upon(&self, older: &Self) -> Self {
        match (self, older) {
            (Self::Json(newer), Self::Json(older)) => Self::Json(newer.upon(older)),
        }
    }

    /// Roughly what it takes to store.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Json(document) => document.bytes(),
        }
    }
}
