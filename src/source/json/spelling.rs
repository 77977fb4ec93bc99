//! Values that stand where a number should, and that cannot be read as one.

use serde_json::Value as Json;

use crate::model::Value;

pub(super) fn is_text(json: &Json) -> bool {
    let value = Value::from(json);
    value != Value::Missing && value.number().is_none()
}

/// Such as `1,000`, which is a thousand in one country and one in another.
pub(super) fn is_local_number(json: &Json) -> bool {
    let is_separator = |c: char| matches!(c, ',' | '\'' | '_') || c.is_whitespace();
    let text = json.as_str().unwrap_or_default().trim().trim_start_matches(['-', '+']);
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(is_separator)
        && text.chars().all(|c| c.is_ascii_digit() || c == '.' || is_separator(c))
}

pub(super) fn note(example: &Json) -> String {
    format!("Some values are left out: {example} is not a number such as 1000.5.")
}
