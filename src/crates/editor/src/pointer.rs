//! Reads and writes at a JSON Pointer.

use std::fmt::Display;

use serde_json::{Map, Value as Json};

pub fn child(parent: &str, key: impl Display) -> String {
    format!("{parent}/{}", key.to_string().replace('~', "~0").replace('/', "~1"))
}

/// Null, where there is nothing.
pub fn get<'a>(json: &'a Json, pointer: &str) -> &'a Json {
    json.pointer(pointer).unwrap_or(&Json::Null)
}

/// Makes the objects on the way. Without a value it removes one, and each object that this empties.
pub fn set(json: &mut Json, pointer: &str, value: Option<Json>) {
    let Some(rest) = pointer.strip_prefix('/') else {
        return value.into_iter().for_each(|value| *json = value);
    };
    let (key, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (key, removes) = (key.replace("~1", "/").replace("~0", "~"), value.is_none());
    match (json, key.parse::<usize>()) {
        (Json::Array(items), Ok(index)) => match items.get_mut(index) {
            Some(_) if removes && rest.is_empty() => _ = items.remove(index),
            Some(item) => set(item, rest, value),
            None => items.extend(value.filter(|_| rest.is_empty())),
        },
        (Json::Object(keys), _) if removes => {
            let Some(inner) = keys.get_mut(&key) else { return };
            set(inner, rest, None);
            if rest.is_empty() || inner.as_object().is_some_and(Map::is_empty) {
                keys.shift_remove(&key);
            }
        }
        (_, _) if removes => {}
        (other, _) => {
            if !other.is_object() {
                *other = Map::new().into();
            }
            set(&mut other[&key], rest, value);
        }
    }
}

/// Changes the list there, which is made if there is none.
pub fn with_list(json: &mut Json, pointer: &str, change: impl FnOnce(&mut Vec<Json>)) {
    let mut items = get(json, pointer).as_array().cloned().unwrap_or_default();
    change(&mut items);
    set(json, pointer, Some(items.into()));
}
