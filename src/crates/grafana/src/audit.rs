//! Finds the keys of an export that nothing has honoured.
//!
//! [`Paths`](crate::json::Paths) marks each value that it could read. Whatever has no mark when a
//! part is done is reported, unless it is empty, [known](crate::known) to change nothing, or
//! Grafana's default. So a new key of Grafana's, or a value of the wrong type, cannot pass unseen.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use serde_json::Value as Json;

// The addresses of what has been read within the innermost audit. Its JSON is borrowed for as long,
// so no other value can have one of them.
thread_local!(static READ: RefCell<BTreeSet<*const Json>> = const { RefCell::new(BTreeSet::new()) });

/// It is accounted for, with all that is in it.
pub fn mark(json: &Json) -> &Json {
    READ.with_borrow_mut(|read| read.insert(json));
    json
}

/// Each key of a [known](crate::known) list, with its defaults. One with none changes nothing at all.
type Known = BTreeMap<&'static str, Vec<&'static str>>;

/// Each list is read once, since every panel is checked against several.
fn parsed(list: &'static str) -> Rc<Known> {
    thread_local!(static PARSED: RefCell<BTreeMap<*const str, Rc<Known>>> = const { RefCell::new(BTreeMap::new()) });
    let parse = || {
        let mut known = Known::new();
        for mut entry in list.split_whitespace().map(|entry| entry.splitn(2, '=')) {
            known.entry(entry.next().unwrap_or_default()).or_default().extend(entry);
        }
        known.into()
    };
    PARSED.with_borrow_mut(|parsed| parsed.entry(list).or_insert_with(parse).clone())
}

/// Runs `convert`, and also gives each setting in `json` that it has left unread, as `path: value`.
pub fn unread<T>(
    json: &Json,
    known: &[&'static str],
    convert: impl FnOnce() -> T,
) -> (T, Vec<String>) {
    let outer = READ.take();
    let converted = convert();
    let known = known.iter().map(|list| parsed(list)).collect();
    let mut walk = Walk { read: READ.replace(outer), known, found: Vec::new() };
    walk.visit(mark(json), &mut String::new());
    (converted, walk.found)
}

struct Walk {
    read: BTreeSet<*const Json>,
    known: Vec<Rc<Known>>,
    found: Vec<String>,
}

impl Walk {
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
                    // Generators also write a path as one key.
                    let changes_nothing = key.split('.').any(|part| {
                        path.extend([if path.is_empty() { "" } else { "." }, part]);
                        self.defaults_of(path).any(Vec::is_empty)
                    });
                    if !changes_nothing {
                        self.visit(value, path);
                    }
                    path.truncate(length);
                }
            }
            Json::Null => {}
            Json::String(text) => self.check(path, text),
            scalar => self.check(path, &scalar.to_string()),
        }
    }

    fn defaults_of(&self, path: &str) -> impl Iterator<Item = &Vec<&'static str>> {
        self.known.iter().filter_map(move |list| list.get(path))
    }

    fn check(&mut self, path: &str, value: &str) {
        let mut defaults = Vec::from_iter(self.defaults_of(path).flatten().copied());
        if defaults.is_empty() {
            defaults.push("false");
        }
        let is_value = |default: &str| {
            value == default || value.parse::<f64>().is_ok_and(|it| default.parse() == Ok(it))
        };
        if !value.is_empty() && !defaults.into_iter().any(is_value) {
            self.found.push(format!("{path}: {value}"));
        }
    }
}
