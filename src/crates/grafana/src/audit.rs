//! Finds the keys of an export that nothing has honoured.
//!
//! [`Paths`](crate::json::Paths) marks each value that it could read. Whatever has no mark when a
//! part is done is reported, unless it is empty, [known](crate::known) to change nothing, or
//! Grafana's default. So a new key of Grafana's, or a value of the wrong type, cannot pass unseen.

use std::{cell::RefCell, collections::BTreeSet};

use serde_json::Value as Json;

// The addresses of what has been read within the innermost audit. Its JSON is borrowed for as long,
// so no other value can have one of them.
thread_local!(static READ: RefCell<BTreeSet<*const Json>> = const { RefCell::new(BTreeSet::new()) });

/// It is accounted for, with all that is in it.
pub fn mark(json: &Json) -> &Json {
    READ.with_borrow_mut(|read| read.insert(json));
    json
}

/// Runs `convert`, and also gives each setting in `json` that it has left unread, as `path: value`.
pub fn unread<T>(json: &Json, known: &[&str], convert: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = READ.take();
    let converted = convert();
    let entries = known.iter().flat_map(|list| list.split(' '));
    let known = entries.map(|it| it.split_once('=').map_or((it, None), |(k, v)| (k, Some(v))));
    let mut walk = Walk { read: READ.replace(outer), known: known.collect(), found: Vec::new() };
    walk.visit(mark(json), &mut String::new());
    (converted, walk.found)
}

struct Walk<'a> {
    read: BTreeSet<*const Json>,
    /// Each key, with a default unless it changes nothing at all.
    known: Vec<(&'a str, Option<&'a str>)>,
    found: Vec<String>,
}

impl Walk<'_> {
    /// The items of a list have its path.
    fn visit(&mut self, json: &Json, path: &mut String) {
        const MAX_FOUND: usize = 30;
        match json {
            _ if self.read.contains(&std::ptr::from_ref(json)) || self.found.len() > MAX_FOUND => {}
            Json::Array(items) => items.iter().for_each(|item| self.visit(item, path)),
            // AngularJS left such keys on the items of lists.
            Json::Object(entries) => {
                for (key, value) in entries.iter().filter(|(key, _)| !key.starts_with("$$")) {
                    let length = path.len();
                    path.extend([if length > 0 { "." } else { "" }, key]);
                    self.visit(value, path);
                    path.truncate(length);
                }
            }
            Json::Null => {}
            Json::String(text) => self.check(path, text),
            scalar => self.check(path, &scalar.to_string()),
        }
    }

    fn check(&mut self, path: &str, value: &str) {
        let mut is_default = None;
        for &(key, default) in &self.known {
            match default {
                Some(default) if key == path => {
                    *is_default.get_or_insert(value.is_empty()) |= value == default
                        || value.parse::<f64>().is_ok_and(|it| default.parse() == Ok(it))
                }
                None if path
                    .strip_prefix(key)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')) =>
                {
                    return;
                }
                _ => {}
            }
        }
        if !is_default.unwrap_or(matches!(value, "" | "false")) {
            self.found.push(format!("{path}: {value}"));
        }
    }
}
