//! Silences, and the marker by which one is known to be the work of an errand.

use serde_json::Value as Json;

use super::{Matcher, instant, text};
use crate::model::{Millis, decode};

const MARKER_START: &str = " [lookout:";

#[derive(Clone, Debug, PartialEq)]
pub struct Silence {
    pub id: String,
    pub matchers: Vec<Matcher>,
    pub starts_at: Millis,
    pub ends_at: Millis,
    pub author: String,
    pub is_expired: bool,
    /// It has yet to start.
    pub is_pending: bool,
    /// With its markers.
    pub(super) comment: String,
}

impl Silence {
    /// Nothing, if the reply is not a list of silences.
    pub fn list(reply: &Json) -> Option<Vec<Self>> {
        reply.as_array()?.iter().map(Self::read).collect()
    }

    fn read(json: &Json) -> Option<Self> {
        Some(Self {
            id: json["id"].as_str()?.into(),
            matchers: decode(&json["matchers"]).0.ok()?,
            starts_at: instant(&json["startsAt"])?,
            ends_at: instant(&json["endsAt"])?,
            author: text(&json["createdBy"]),
            is_expired: json["status"]["state"] == "expired",
            is_pending: json["status"]["state"] == "pending",
            comment: text(&json["comment"]),
        })
    }

    /// What a person wrote.
    pub fn reason(&self) -> &str {
        self.comment.split(MARKER_START).next().unwrap_or_default()
    }

    pub(super) fn is_marked(&self, key: &str) -> bool {
        self.comment.contains(&marker(key))
    }

    /// Keeps the first marker, whose errand may still be looking for twins, and drops later ones.
    pub(super) fn mark(&mut self, key: &str) {
        let second = self.comment.match_indices(MARKER_START).nth(1);
        self.comment.truncate(second.map_or(self.comment.len(), |(at, _)| at));
        self.comment += &marker(key);
    }
}

fn marker(key: &str) -> String {
    format!("{MARKER_START}{key}]")
}
