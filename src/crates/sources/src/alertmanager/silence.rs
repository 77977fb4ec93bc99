//! Silences, and the marker by which one is known to be the work of a mutation.

use lookout_data::{Millis, rfc_3339};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{
    api::{instant, text},
    matcher::Matcher,
};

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
    /// When the server last wrote it, by its own clock.
    pub(super) updated_at: Option<Millis>,
    /// With its markers.
    comment: String,
    /// All that the server sent, so that an edit keeps what this build does not know.
    listed: Json,
}

impl Silence {
    /// Nothing, if the reply is not a list of silences.
    pub fn list(reply: &Json) -> Option<Vec<Self>> {
        reply.as_array()?.iter().map(Self::read).collect()
    }

    fn read(json: &Json) -> Option<Self> {
        Some(Self {
            id: json["id"].as_str()?.into(),
            matchers: Vec::deserialize(&json["matchers"]).ok()?,
            starts_at: instant(&json["startsAt"])?,
            ends_at: instant(&json["endsAt"])?,
            author: text(&json["createdBy"]),
            is_expired: json["status"]["state"] == "expired",
            is_pending: json["status"]["state"] == "pending",
            updated_at: instant(&json["updatedAt"]),
            comment: text(&json["comment"]),
            listed: json.clone(),
        })
    }

    /// What people wrote.
    pub fn reason(&self) -> String {
        self.comment_with_markers(0)
    }

    pub(super) fn is_marked(&self, key: &str) -> bool {
        self.comment.contains(&marker(key))
    }

    /// What to post to make it end at another time, and change nothing else.
    pub(super) fn ending_at(&self, ends_at: Millis) -> Json {
        let mut posted = self.listed.clone();
        if let Some(fields) = posted.as_object_mut() {
            fields.retain(|name, _| !matches!(name.as_str(), "status" | "updatedAt"));
        }
        posted["endsAt"] = rfc_3339(ends_at).into();
        if self.starts_at >= ends_at {
            posted["startsAt"] = rfc_3339(ends_at - 1).into();
        }
        posted
    }

    /// Keeps the first marker, whose mutation may still be looking for twins, and drops later ones.
    pub(super) fn extended(&self, ends_at: Millis, key: &str) -> Json {
        let mut posted = self.ending_at(ends_at);
        posted["comment"] = (self.comment_with_markers(1) + &marker(key)).into();
        posted
    }

    pub(super) fn creation(
        matchers: &[Matcher],
        (starts_at, ends_at): (Millis, Millis),
        (author, comment): (&str, &str),
        key: &str,
    ) -> Json {
        json!({
            "matchers": matchers,
            "startsAt": rfc_3339(starts_at),
            "endsAt": rfc_3339(ends_at),
            "createdBy": author,
            "comment": comment.to_owned() + &marker(key),
        })
    }

    /// Keeps the first `count` markers. People may have written before, between and after them.
    fn comment_with_markers(&self, count: usize) -> String {
        let mut pieces = self.comment.split(MARKER_START);
        let mut comment = pieces.next().unwrap_or_default().to_owned();
        for (index, piece) in pieces.enumerate() {
            match piece.split_once(']').filter(|_| index >= count) {
                Some((_, after)) => comment += after,
                None => comment.extend([MARKER_START, piece]),
            }
        }
        comment
    }
}

fn marker(key: &str) -> String {
    format!("{MARKER_START}{key}]")
}
