//! Its paths, and how it writes texts and times.

use lookout_data::{Millis, parse_instant};
use serde_json::Value as Json;

pub const ALERTS: &str = "api/v2/alerts";
pub const SILENCES: &str = "api/v2/silences";
pub const NOT_ALERTMANAGER: &str =
    "The reply is not one of Alertmanager's. Check the source's url.";

pub(super) fn text(json: &Json) -> String {
    json.as_str().unwrap_or_default().into()
}

pub(super) fn instant(json: &Json) -> Option<Millis> {
    parse_instant(&json.as_str()?.into())
}
