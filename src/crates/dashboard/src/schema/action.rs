//! A dashboard's `actions`.

use lookout_data::{Duration, Texts};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::model::{ActionFieldKind, ActionMethod};

/// A button that sends a request through the outbox.
#[derive(Deserialize, JsonSchema)]
pub struct Action {
    pub id: String,
    pub title: Option<String>,
    pub source: String,
    /// POST by default.
    pub method: Option<ActionMethod>,
    /// Here and in the body, {{id}} stands for the value of a field, and $name for a variable's.
    pub path: Option<String>,
    /// Any JSON.
    pub body: Option<Json>,
    /// The text to show before it is sent, or true.
    pub confirm: Option<Json>,
    #[serde(default)]
    pub fields: Vec<ActionField>,
    /// The key prefixes that success makes stale: a source's id, or source/path.
    #[serde(default)]
    pub invalidates: Texts,
    /// After it has waited this long, it asks before it is sent: 15m by default.
    pub max_age: Option<Duration>,
    /// How long the server may take: 5m by default, or the source's timeout if that is longer.
    pub timeout: Option<Duration>,
}

/// An input that an action asks for.
#[derive(Deserialize, JsonSchema)]
pub struct ActionField {
    pub id: String,
    pub title: Option<String>,
    /// text by default.
    #[serde(rename = "type")]
    pub kind: Option<ActionFieldKind>,
    /// May hold the dashboard's variables.
    pub default: Option<Json>,
    /// The values to choose from.
    #[serde(default)]
    pub options: Vec<Json>,
    #[serde(default)]
    pub optional: bool,
}
