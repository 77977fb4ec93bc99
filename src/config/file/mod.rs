//! `dashboard.json` as it is written. The comments here are the descriptions in the JSON Schema.

mod dashboard;
mod panel;
mod scalars;
mod style;

use indexmap::IndexMap;

use super::auth::Auth;
use crate::model::Duration;
pub use dashboard::*;
pub use panel::*;
pub use scalars::Texts;
pub use style::*;

/// Declares the objects of the file, which the tests turn into the schema.
macro_rules! objects {
    ($($(#[$meta:meta])* $name:ident { $($fields:tt)* })+) => {$(
        #[derive(serde::Deserialize)]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    )+};
}

pub(super) use objects;

objects! {
    /// The sources and dashboards of one Lookout.
    File {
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
    Presence {
        pub beat_visible: Option<Duration>,
        pub beat_hidden: Option<Duration>,
        pub suspect_after: Option<Duration>,
        pub expire_after: Option<Duration>,
        pub remove_after: Option<Duration>,
        /// A fraction from 0 to 0.5.
        pub jitter: Option<f64>,
    }

    Source {
        #[serde(rename = "type")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "crate::model::SourceKind"))]
        pub kind: String,
        /// Absolute, or relative to index.html. Every type but tabs needs one.
        pub url: Option<String>,
        /// 15s by default.
        pub timeout: Option<Duration>,
        /// Sent with every request, such as X-Scope-OrgID. Not for credentials.
        pub headers: Option<IndexMap<String, String>>,
        pub auth: Option<Auth>,
        /// The server honours Idempotency-Key, so an action of unknown outcome may be repeated.
        #[serde(default)]
        pub idempotent: bool,
        /// How often Prometheus takes a sample: 15s by default.
        pub scrape_interval: Option<Duration>,
        /// How much of a range is fetched again at each refresh, for late samples: 5m by default.
        pub overlap: Option<Duration>,
    }
}
