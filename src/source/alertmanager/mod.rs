//! Alertmanager's API, version 2: alerts, silences, and changes to silences that happen once.

mod alert;
mod change;
mod matcher;
mod silence;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use alert::{Alert, Severity};
pub use change::{SilenceAttempt, SilenceChange};
pub use matcher::{Filter, Matcher};
pub use silence::Silence;

use serde_json::Value as Json;

use crate::model::{Millis, parse_instant};

pub const ALERTS: &str = "api/v2/alerts";
pub const SILENCES: &str = "api/v2/silences";
pub const NOT_ALERTMANAGER: &str =
    "The reply is not one of Alertmanager's. Check the source's url.";

fn text(json: &Json) -> String {
    json.as_str().unwrap_or_default().into()
}

fn instant(json: &Json) -> Option<Millis> {
    parse_instant(&json.as_str()?.into())
}
