//! Regular expressions as JavaScript reads them. A browser runs them itself, which spares the
//! download an engine.

use std::rc::Rc;

use serde::Deserialize;

const MAX_LENGTH: usize = 2_000;

/// `/re/flags` matches anywhere in a text. Without the slashes it must match all of it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    written: Rc<str>,
    is_global: bool,
    engine: Rc<engine::Regex>,
}

/// One match.
#[derive(Debug, Default, PartialEq)]
pub struct Captures {
    /// The whole match, then each group.
    pub groups: Vec<Option<String>>,
    pub named: Vec<(String, String)>,
}

impl Captures {
    pub fn named(&self, name: &str) -> Option<&str> {
        self.named.iter().find(|(known, _)| known == name).map(|(_, text)| text.as_str())
    }
}

impl Pattern {
    pub fn is_match(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    pub fn find(&self, text: &str) -> Option<Captures> {
        engine::find(&self.engine, text)
    }

    /// `$1` in `with` stands for the first group.
    pub fn replace(&self, text: &str, with: &str) -> String {
        engine::replace(&self.engine, text, with, self.is_global)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        if written.len() > MAX_LENGTH {
            return Err(format!("a regular expression may have {MAX_LENGTH} characters"));
        }
        let anchored = format!("^(?:{written})$");
        let slashed = written.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
        let slashed = slashed.filter(|(_, flags)| flags.chars().all(|flag| "gimsu".contains(flag)));
        let (body, flags) = slashed.unwrap_or((&anchored, ""));
        let engine = engine::compile(body, flags)
            .ok_or_else(|| format!("\"{written}\" is not a regular expression"))?;
        Ok(Self { is_global: flags.contains('g'), engine: engine.into(), written: written.into() })
    }
}

#[cfg(target_arch = "wasm32")]
mod engine {
    pub use js_sys::RegExp as Regex;
    use js_sys::{Array, JsString, Object, Reflect};
    use wasm_bindgen::prelude::*;

    use super::Captures;

    // The constructor in js-sys does not catch the error of a bad pattern.
    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(catch, js_name = RegExp)]
        fn try_new(body: &str, flags: &str) -> Result<Regex, JsValue>;
    }

    pub fn compile(body: &str, flags: &str) -> Option<Regex> {
        try_new(body, flags).ok()
    }

    pub fn find(regex: &Regex, text: &str) -> Option<Captures> {
        regex.set_last_index(0);
        let found = regex.exec(text)?;
        let named = Reflect::get(&found, &"groups".into()).ok().filter(JsValue::is_object);
        let named = named.map_or_else(Array::new, |named| Object::entries(named.unchecked_ref()));
        let pair = |entry: Array| entry.get(0).as_string().zip(entry.get(1).as_string());
        Some(Captures {
            groups: found.iter().map(|group| group.as_string()).collect(),
            named: named.iter().filter_map(|entry| pair(entry.unchecked_into())).collect(),
        })
    }

    pub fn replace(regex: &Regex, text: &str, with: &str, _is_global: bool) -> String {
        JsString::from(text).replace_by_pattern(regex, with).into()
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod engine {
    pub use regress::Regex;

    use super::Captures;

    pub fn compile(body: &str, flags: &str) -> Option<Regex> {
        Regex::with_flags(body, flags).ok()
    }

    pub fn find(regex: &Regex, text: &str) -> Option<Captures> {
        let found = regex.find(text)?;
        let named = found.named_groups();
        Some(Captures {
            groups: found.groups().map(|range| Some(text[range?].into())).collect(),
            named: named
                .filter_map(|(name, range)| Some((name.into(), text[range?].into())))
                .collect(),
        })
    }

    pub fn replace(regex: &Regex, text: &str, with: &str, is_global: bool) -> String {
        if is_global { regex.replace_all(text, with) } else { regex.replace(text, with) }
    }
}
