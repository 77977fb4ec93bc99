//! Reads the outbox of format 2, which was one text that held every mutation.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    header::{Header, OutboxVersion},
    item::{MutationState, OutboxItem, Receipt, Row},
};
use crate::{
    http::EndpointId,
    id::TabId,
    mutation::AnyMutation,
    query::QueryKey,
    storage::session::Owner,
    time::{Duration, WallTime},
};

#[derive(Deserialize)]
struct Format2 {
    queue: OldQueue,
}

#[derive(Deserialize)]
struct OldQueue {
    items: Vec<OldItem>,
    sent: Vec<OldReceipt>,
    unreadable: Option<String>,
}

#[derive(Deserialize)]
struct OldItem {
    key: String,
    #[serde(rename = "draft")]
    mutation: OldMutation,
    owner: Option<Owner>,
    #[serde(rename = "asked_at")]
    requested_at: WallTime,
    attempts: u32,
    state: MutationState,
    since: WallTime,
    pause: Duration,
    #[serde(rename = "carrier")]
    sender: Option<TabId>,
    cause: Option<String>,
    #[serde(rename = "is_sequel")]
    is_follow_up: bool,
}

#[derive(Deserialize)]
struct OldMutation {
    title: String,
    source: EndpointId,
    /// The arguments, under the name of their kind.
    #[serde(rename = "errand")]
    tagged: Map<String, Value>,
    invalidates: Vec<QueryKey>,
    max_age: Duration,
}

#[derive(Deserialize)]
struct OldReceipt {
    key: String,
    source: String,
    title: String,
    at: WallTime,
}

/// Nothing, unless all of it can be read.
pub(super) fn from_format_2(text: &str) -> Option<(Header, Vec<Row>)> {
    let OldQueue { items, sent, unreadable } = serde_json::from_str::<Format2>(text).ok()?.queue;
    let header = Header {
        // Every tab that reads it before the migration must take it for the same outbox.
        version: Some(OutboxVersion { created_at: WallTime::UNIX_EPOCH, revision: 0 }),
        unreadable,
        ..Header::default()
    };
    let receipts = sent.into_iter().rev().map(|OldReceipt { key, source: endpoint, title, at }| {
        Some(Row::Sent(Receipt { key, endpoint, title, summary: String::new(), owner: None, at }))
    });
    let items = (0..).zip(items).map(|(position, old)| old.into_item(position).map(Row::Queued));
    Some((header, items.chain(receipts).collect::<Option<_>>()?))
}

impl OldItem {
    fn into_item(self, position: i64) -> Option<OutboxItem> {
        let is_in_doubt = self.is_in_doubt();
        let OldMutation { title, source: endpoint, tagged, invalidates, max_age } = self.mutation;
        let (tag, args) = tagged.into_iter().next()?;
        let (kind, args) = (format!("{}/1", tag.to_ascii_lowercase()), args.to_string());
        let mutation =
            AnyMutation { kind, args, endpoint, title, invalidates, max_age, timeout: None };
        let key = if self.is_follow_up { OutboxItem::follow_up_key(&self.key) } else { self.key };
        let Self { attempts, state, since, pause, sender, cause, .. } = self;
        let new = OutboxItem::new(key, mutation, self.owner, self.requested_at);
        Some(OutboxItem {
            position,
            attempts,
            state,
            since,
            pause,
            sender,
            cause,
            is_in_doubt,
            ..new
        })
    }

    /// Format 2 repeated a mutation after any failure, and only its last cause tells what that was.
    fn is_in_doubt(&self) -> bool {
        let cause = self.cause.as_deref().unwrap_or_default();
        // The server's own words may follow, so only the beginning counts.
        let harmless = [
            "Cannot reach the server: this browser is offline.",
            "Paused until you sign in.",
            "The server refused the request (HTTP 408).",
            "The server asks for fewer requests (HTTP 429).",
            "The server failed (HTTP 503).",
        ];
        matches!(self.state, MutationState::BackingOff | MutationState::Limited)
            && !harmless.iter().any(|words| cause.starts_with(words))
    }
}
