//! Where data comes from.

use std::rc::Rc;

use lookout_data::{Millis, Selector};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{auth::Auth, kinds::SourceKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: String,
    pub kind: SourceKind,
    /// Absolute.
    pub url: String,
    pub timeout: Millis,
    /// Sent with every request. None holds a credential.
    pub headers: Vec<(String, String)>,
    pub auth: Option<Auth>,
    /// The server honours `Idempotency-Key`, so an action of unknown outcome may be repeated.
    pub is_idempotent: bool,
    /// How often Prometheus takes a sample, and so the shortest step worth asking for.
    pub scrape_interval: Millis,
    /// How much of a range is fetched again with each tail, for samples that come late.
    pub overlap: Millis,
    pub stream: StreamSettings,
    /// As an entry of `sources`. An unknown key may be a misplaced token, and is left out.
    pub written: Rc<Json>,
    /// The user added it in the page, so only this browser has it.
    pub is_added: bool,
}

/// What only a source of type `sse` or `websocket` has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StreamSettings {
    /// The name of an event, or `*` for any, with the key prefixes that it makes stale.
    pub invalidates: Vec<(String, Vec<String>)>,
    /// What a WebSocket is sent on each connect.
    pub subscribe: Option<Json>,
    /// Selects the id in a WebSocket's message.
    pub cursor: Option<Selector>,
    /// Selects its name.
    pub event_name: Option<Selector>,
}

impl StreamSettings {
    /// Stands for the cursor in `subscribe`.
    pub const CURSOR: &str = "{{cursor}}";
}

impl Source {
    pub const DEFAULT_TIMEOUT: Millis = 15_000;
    /// Servers commonly send a comment every 15 or 30 seconds.
    const DEFAULT_STREAM_TIMEOUT: Millis = 45_000;
    pub const DEFAULT_SCRAPE_INTERVAL: Millis = 15_000;

    pub fn new(kind: SourceKind, id: &str, url: &str) -> Self {
        Self {
            id: id.into(),
            kind,
            url: url.into(),
            timeout: if kind.is_stream() {
                Self::DEFAULT_STREAM_TIMEOUT
            } else {
                Self::DEFAULT_TIMEOUT
            },
            headers: Vec::new(),
            auth: None,
            is_idempotent: false,
            // A line may be logged at any moment.
            scrape_interval: if kind == SourceKind::Loki {
                1_000
            } else {
                Self::DEFAULT_SCRAPE_INTERVAL
            },
            overlap: 300_000,
            stream: StreamSettings::default(),
            written: json!({ "type": kind.word(), "url": url }).into(),
            is_added: false,
        }
    }

    pub fn json(id: &str, url: &str) -> Self {
        Self::new(SourceKind::Json, id, url)
    }
}
