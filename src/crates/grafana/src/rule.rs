//! Most settings carry over one by one. A table of rules says from where, to where, and how.

use lookout_data::Pattern;
use serde_json::Value as Json;

use crate::{
    audit::{self, mark},
    json::{self, Paths, spelled},
};

/// What could not be honoured.
#[derive(Default)]
pub struct Findings {
    /// The numbers may differ for it, so the panel shows it.
    pub warnings: Vec<String>,
    /// Only the report lists it.
    pub notes: Vec<String>,
}

/// A path in the export, a path in the result, and how the value gets there.
pub type Rule = (&'static str, &'static str, Read);

pub enum Read {
    /// Pairs such as `line=lines`. Nothing after the `=` is Lookout's default, and `*` is any other.
    Words(&'static str),
    /// It has no counterpart. The rule's second path is what to call it.
    Lost,
    With(fn(&Json, &mut Findings) -> Json),
}

pub const AS_IS: Read = Read::With(|json, _| mark(json).clone());
pub const TEXT: Read = Read::With(|json, _| json::text(&spelled(json)));
pub const TEXTS: Read = Read::With(|json, _| json::texts(json));
pub const NUMBER: Read = Read::With(|json, _| json::number(json.number("")));
pub const SMALL: Read = Read::With(|json, _| whole(json, 100.0));
pub const FLAG: Read = Read::Words("true=true 1=true false=false 0=false");
pub const NOT: Read = Read::Words("true=false 1=false false=true 0=true");
/// For a flag that is off by default, which need not be written then.
pub const IF_ON: Read = Read::Words("true=true 1=true false= 0=");
pub const PATTERN: Read = Read::With(|json, findings| findings.pattern(json.text("")));

/// A negative number or `auto` leaves it to the value.
pub const DECIMALS: Read = Read::With(|json, _| match json.number("") {
    Some(0.0..) => whole(json, 12.0),
    _ => {
        _ = (json == "auto").then(|| mark(json));
        Json::Null
    }
});

pub fn whole(json: &Json, most: f64) -> Json {
    json::number(json.number("").map(|number| number.ceil().clamp(0.0, most)))
}

/// What `word` stands for among pairs such as `line=lines`.
pub fn translate(pairs: &'static str, word: &str) -> Option<&'static str> {
    let mut pairs = pairs.split(' ').filter_map(|pair| pair.split_once('='));
    pairs.find(|(known, _)| *known == word || *known == "*").map(|(_, meaning)| meaning)
}

/// A file decides how many there are and how long, and each panel gets a copy of some.
fn add(list: &mut Vec<String>, finding: String) {
    const MAX_FINDINGS: usize = 20;
    let finding = shortened(&finding);
    match list.len() {
        _ if list.contains(&finding) => {}
        ..MAX_FINDINGS => list.push(finding),
        MAX_FINDINGS => list.push("There is more that is not supported.".into()),
        _ => {}
    }
}

pub fn shortened(text: &str) -> String {
    const LONGEST: usize = 300;
    text.char_indices().nth(LONGEST).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// Grafana puts no group between its anchors, so each holds for only the alternative beside it.
pub fn anchored(pattern: &str) -> String {
    match pattern.contains('|') && !pattern.starts_with('/') {
        true => format!("/^{pattern}$/"),
        false => pattern.into(),
    }
}

impl Findings {
    pub fn warn(&mut self, finding: String) {
        add(&mut self.warnings, finding);
    }

    pub fn note(&mut self, finding: String) {
        add(&mut self.notes, finding);
    }

    /// Warns that `what`, which is called `name`, is left out.
    pub fn skip(&mut self, what: &str, name: &str) {
        self.warn(format!("The {what} \"{name}\" is not supported, so values may differ."));
    }

    /// The same for what changes no value.
    pub fn lose(&mut self, what: &str, name: &str) {
        self.note(format!("The {what} \"{name}\" is not supported."));
    }

    /// Converts a part of the export, and then reports the settings in it that nothing has read.
    pub fn audit<T>(
        &mut self,
        json: &Json,
        known: &[&'static str],
        convert: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (converted, unread) = audit::unread(json, known, || convert(self));
        unread.iter().for_each(|setting| self.lose("setting", setting));
        converted
    }

    /// The same for a part that decides the values.
    pub fn audit_values<T>(
        &mut self,
        json: &Json,
        known: &'static str,
        convert: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (converted, unread) = audit::unread(json, &[known], || convert(self));
        unread.iter().for_each(|setting| self.skip("setting", setting));
        converted
    }

    /// Null if it is empty or cannot be read.
    pub fn pattern(&mut self, written: &str) -> Json {
        let own = anchored(written);
        if Pattern::try_from(own.clone()).is_ok() {
            return json::text(&own);
        }
        self.skip("regular expression", written);
        Json::Null
    }

    pub fn copy(&mut self, rules: &[Rule], from: &Json, into: &mut Json) {
        for (path, to, read) in rules {
            let value = from.at(path);
            match read {
                _ if value.is_null() => {}
                Read::With(read) => into.put(to, read(value, self)),
                Read::Lost if mark(value).has("") => self.note(format!("{to} are not shown.")),
                Read::Lost => {}
                Read::Words(pairs) => match translate(pairs, &spelled(value)) {
                    Some(flag @ ("true" | "false")) => into.set(to, flag == "true"),
                    Some(word) => into.put(to, json::text(word)),
                    None if value.has("") => self.lose(
                        "setting",
                        &format!("{path}: {}", value.to_string().trim_matches('"')),
                    ),
                    None => {}
                },
            }
        }
    }

    /// Null if no rule gives anything.
    pub fn read(&mut self, rules: &[Rule], from: &Json) -> Json {
        let mut into = Json::Null;
        self.copy(rules, from, &mut into);
        into
    }
}
