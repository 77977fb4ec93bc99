//! Reads a dashboard as it is written, where the model has resolved too much.

use serde_json::Value as Json;

use crate::template::{references, texts_in};

/// The items of a list, and none of anything else.
pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

/// Those above the rows, and then those of each row.
pub fn panels(dashboard: &Json) -> impl Iterator<Item = &Json> {
    [dashboard].into_iter().chain(items(&dashboard["rows"])).flat_map(|row| items(&row["panels"]))
}

pub fn queries(panel: &Json) -> impl Iterator<Item = &Json> {
    panel.get("query").filter(|query| !query.is_null()).into_iter().chain(items(&panel["queries"]))
}

/// Whether a query, a variable or an action may ask the source `id`, whose entry is `source`.
pub fn uses_source(json: &Json, id: &str, source: &Json) -> bool {
    let is = |json: &Json, kind: &str| text(&json["type"]).eq_ignore_ascii_case(kind);
    match json {
        Json::Object(keys) => {
            let takes_first = (is(json, "filters")
                || is(json, "query") && json["query"].is_string())
                && json["source"].is_null();
            let offered = json["source_type"].as_str().filter(|_| is(json, "source"));
            json["source"] == id
                || (takes_first || is(json, "source"))
                    && is(source, offered.unwrap_or("prometheus"))
                || keys.values().any(|value| uses_source(value, id, source))
        }
        other => items(other).iter().any(|item| uses_source(item, id, source)),
    }
}

/// Those that a panel refers to, and those that they do in turn.
pub fn variables_of<'a>(panel: &'a Json, variables: &'a [Json]) -> Vec<&'a Json> {
    let (mut names, mut unread) = (Vec::new(), vec![panel]);
    while let Some(json) = unread.pop() {
        for name in texts_in(json).into_iter().flat_map(references).map(|used| used.name) {
            if !names.contains(&name) {
                names.push(name);
                unread.extend(variables.iter().find(|variable| variable["name"] == name));
            }
        }
    }
    let is_used = |variable: &&Json| names.contains(&text(&variable["name"]));
    variables.iter().filter(is_used).collect()
}

/// Takes out the dashboard's actions and those of its tables' rows. Returns whether there were any.
pub fn take_actions(written: &mut Json) -> bool {
    let mut had_any = false;
    for (key, value) in written.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("actions" | "row_actions", value) => {
                let taken = std::mem::replace(value, Json::Array(Vec::new()));
                had_any |= !items(&taken).is_empty()
            }
            ("rows" | "panels", Json::Array(items)) => {
                items.iter_mut().for_each(|item| had_any |= take_actions(item))
            }
            _ => {}
        }
    }
    had_any
}
