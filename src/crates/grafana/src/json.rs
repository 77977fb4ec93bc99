//! Reads and writes JSON by dotted paths. Exports vary too much for types: what is absent or of
//! another kind reads as nothing, and is left for the [audit](crate::audit) to report.

use serde_json::Value as Json;

use crate::audit::mark;

pub trait Paths {
    fn at(&self, path: &str) -> &Json;
    /// Empty unless it is a string.
    fn text(&self, path: &str) -> &str;
    /// Also one that is written in quotes.
    fn number(&self, path: &str) -> Option<f64>;
    /// Anything but null, false, and an empty text, list or object.
    fn has(&self, path: &str) -> bool;
    /// For a switch, which 0 turns off as well.
    fn is_on(&self, path: &str) -> bool {
        self.number(path) != Some(0.0) && self.has(path)
    }

    fn list(&self, path: &str) -> &[Json];
    fn entries(&self, path: &str) -> Vec<(&str, &Json)>;
    /// The place at a path, with the objects that lead to it.
    fn slot(&mut self, path: &str) -> &mut Json;
    /// Null changes nothing.
    fn put(&mut self, path: &str, value: Json);
    /// Adds to a list, unless the value is null.
    fn push(&mut self, path: &str, value: Json);

    fn set(&mut self, path: &str, value: impl Into<Json>) {
        self.put(path, value.into());
    }

    fn with(mut self, path: &str, value: impl Into<Json>) -> Self
    where
        Self: Sized,
    {
        self.put(path, value.into());
        self
    }
}

impl Paths for Json {
    fn at(&self, path: &str) -> &Json {
        // Most of an import's time is spent here. A scan of a few keys is quicker than hashing one.
        const FEW: usize = 40;
        let (mut json, mut rest) = (self, path);
        while !rest.is_empty() && !json.is_null() {
            let end = rest.bytes().position(|byte| byte == b'.').unwrap_or(rest.len());
            let key = &rest[..end];
            let found = match json {
                Json::Object(entries) if entries.len() > FEW => entries.get(key),
                Json::Object(entries) => {
                    entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
                }
                Json::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index)),
                _ => None,
            };
            (json, rest) = (found.unwrap_or(&Json::Null), rest.get(end + 1..).unwrap_or_default());
        }
        json
    }

    fn text(&self, path: &str) -> &str {
        let json = self.at(path);
        json.as_str().inspect(|_| _ = mark(json)).unwrap_or_default()
    }

    fn number(&self, path: &str) -> Option<f64> {
        let json = self.at(path);
        let number = json.as_f64().or_else(|| json.as_str()?.trim().parse().ok());
        number.filter(|number| number.is_finite()).inspect(|_| _ = mark(json))
    }

    fn has(&self, path: &str) -> bool {
        match self.at(path) {
            Json::Null => false,
            json @ Json::Bool(_) => *mark(json) == true,
            Json::Number(_) => true,
            Json::String(text) => !text.is_empty(),
            Json::Array(items) => !items.is_empty(),
            Json::Object(entries) => !entries.is_empty(),
        }
    }

    fn list(&self, path: &str) -> &[Json] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self, path: &str) -> Vec<(&str, &Json)> {
        let entries = self.at(path).as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), value)).collect()
    }

    fn slot(&mut self, path: &str) -> &mut Json {
        path.split_terminator('.').fold(self, |json, key| {
            if !json.is_object() {
                *json = Json::Null;
            }
            &mut json[key]
        })
    }

    fn put(&mut self, path: &str, value: Json) {
        if !value.is_null() {
            *self.slot(path) = value;
        }
    }

    fn push(&mut self, path: &str, value: Json) {
        if !value.is_null() {
            match self.slot(path) {
                Json::Array(items) => items.push(value),
                other => *other = Json::Array(vec![value]),
            }
        }
    }
}

pub fn object(key: &str, value: impl Into<Json>) -> Json {
    Json::Null.with(key, value)
}

/// Null for an empty one.
pub fn text(text: &str) -> Json {
    if text.is_empty() { Json::Null } else { text.into() }
}

/// A whole number is written without a point, so that it reads as one.
pub fn number(number: Option<f64>) -> Json {
    match number {
        Some(number) if number == (number as i64) as f64 => (number as i64).into(),
        Some(number) => number.into(),
        None => Json::Null,
    }
}

/// A string, a number or a flag as text.
pub fn spelled(json: &Json) -> String {
    match json {
        Json::String(_) => json.text("").into(),
        Json::Bool(_) | Json::Number(_) => mark(json).to_string(),
        _ => String::new(),
    }
}

/// One text or a list of them, without the empty ones.
pub fn texts(json: &Json) -> Json {
    let mut texts = Json::Array(Vec::new());
    for item in json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice) {
        texts.push("", text(&spelled(item)));
    }
    texts
}
