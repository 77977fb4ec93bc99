//! The top level, and the sources.

use indexmap::IndexMap;
use lookout_data::{Duration, Texts};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{auth::Auth, dashboard::Dashboard};
use crate::model::SourceKind;

/// The sources and dashboards of one Lookout.
#[derive(Deserialize, JsonSchema)]
pub struct File {
    /// Lets an editor check the file.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// The version of this format: 1.
    #[serde(rename = "version")]
    pub _version: u64,
    pub title: Option<String>,
    /// Tabs that share it share a leader. The default is the path of the app.
    pub namespace: Option<String>,
    pub presence: Option<Presence>,
    pub sources: IndexMap<String, Source>,
    pub dashboards: Vec<Dashboard>,
}

/// How often tabs signal, and how long a silent one is believed.
#[derive(Deserialize, JsonSchema)]
pub struct Presence {
    pub beat_visible: Option<Duration>,
    pub beat_hidden: Option<Duration>,
    pub suspect_after: Option<Duration>,
    pub expire_after: Option<Duration>,
    pub remove_after: Option<Duration>,
    /// A fraction from 0 to 0.5.
    pub jitter: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Source {
    #[serde(rename = "type")]
    #[schemars(with = "SourceKind")]
    pub kind: String,
    /// Absolute, or relative to index.html. Every type but tabs needs one.
    pub url: Option<String>,
    /// 15s by default. For a stream it is the longest silence, and 45s by default.
    pub timeout: Option<Duration>,
    /// Sent with every request, such as X-Scope-OrgID. Not for credentials.
    pub headers: Option<IndexMap<String, String>>,
    pub auth: Option<Auth>,
    /// The server honours Idempotency-Key, so an action of unknown outcome may be repeated.
    #[serde(default)]
    #[schemars(extend("x-for" = "json"))]
    pub idempotent: bool,
    /// The shortest step. For Prometheus it is how often it takes a sample, 15s by default. For Loki it is 1s by default.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub scrape_interval: Option<Duration>,
    /// How much of a range is fetched again at each refresh, for late samples: 5m by default.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub overlap: Option<Duration>,
    /// Streams: for the name of an event, or * for any, the key prefixes that it makes stale.
    #[schemars(extend("x-for" = "sse websocket"))]
    pub invalidates: Option<IndexMap<String, Texts>>,
    /// WebSocket: a message to send on each connect. {{cursor}} stands for the last id.
    #[schemars(extend("x-for" = "websocket"))]
    pub subscribe: Option<Json>,
    /// WebSocket: selects the id in each message.
    #[schemars(extend("x-for" = "websocket"))]
    pub cursor: Option<String>,
    /// WebSocket: selects the name in each message. By default it is its event or its type.
    #[schemars(extend("x-for" = "websocket"))]
    pub event_name: Option<String>,
}
