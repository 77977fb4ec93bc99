//! Finds keys that the schema does not know, and what each may have meant.

use serde_json::Value;

use super::Problem;
use crate::model::nearest;

/// Generated from the types in `file`; a test keeps the two in step.
pub(super) const SCHEMA: &str = include_str!("../../static/dashboard.schema.json");
const MAX_REPORTED: usize = 50;

pub(super) fn find(config: &Value) -> Vec<Problem> {
    let root = serde_json::from_str(SCHEMA).unwrap_or_default();
    let mut search = Search { root: &root, found: Vec::new() };
    search.visit(config, &root, "");
    search.found
}

struct Search<'a> {
    root: &'a Value,
    found: Vec<Problem>,
}

impl Search<'_> {
    fn visit(&mut self, value: &Value, schema: &Value, place: &str) {
        let target =
            schema["$ref"].as_str().and_then(|to| self.root.pointer(to.strip_prefix('#')?));
        for other in target.into_iter().chain(schema["anyOf"].as_array().into_iter().flatten()) {
            self.visit(value, other, place);
        }
        if let (Some(items), Some(each)) = (value.as_array(), schema.get("items")) {
            for (index, item) in items.iter().enumerate() {
                self.visit(item, each, &format!("{place}[{index}]"));
            }
        }
        for (key, item) in value.as_object().into_iter().flatten() {
            let place = if place.is_empty() { key.clone() } else { format!("{place}.{key}") };
            match (schema["properties"].as_object(), schema.get("additionalProperties")) {
                (Some(known), _) if known.contains_key(key) => {
                    self.visit(item, &known[key], &place)
                }
                (Some(known), _) if self.found.len() < MAX_REPORTED => {
                    let meant = nearest(key, known.keys().map(String::as_str)).unwrap_or_default();
                    let cause =
                        format!("unknown key \"{key}\"; the nearest known one is \"{meant}\"");
                    self.found.push(Problem::warning(place, cause));
                }
                (None, Some(each)) => self.visit(item, each, &place),
                _ => {}
            }
        }
    }
}
