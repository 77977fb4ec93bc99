//! Which part of a JSON reply a panel shows.

mod absence;
mod budget;
mod long_integers;
mod outline;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use budget::Budget;
pub use budget::OverBudget;
use outline::Outline;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json_path::{JsonPath, LocatedNode, PathElement};

use crate::frame::TimeFormat;

/// The parser takes exponential time on nested filters and overflows the stack on deep ones.
const MAX_NESTING: usize = 8;
const MAX_LENGTH: usize = 1_000;

/// A valid JSONPath (RFC 9535).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Selector {
    text: String,
    path: JsonPath,
    outline: Outline,
}

/// A selector, and which fields of the records that it finds mean what.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub select: Selector,
    pub time: Option<String>,
    pub time_format: Option<TimeFormat>,
    pub label: Option<String>,
    pub value: Option<String>,
}

impl Selection {
    /// Each key that names a field, with that field.
    pub fn named_fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let keys =
            [("\"value\"", &self.value), ("\"label\"", &self.label), ("\"time\"", &self.time)];
        keys.into_iter().filter_map(|(key, field)| Some((key, field.as_deref()?)))
    }
}

/// A value, and the way to it.
#[derive(Debug, PartialEq)]
pub struct Located<'a> {
    pub steps: Vec<Step<'a>>,
    pub json: &'a Json,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step<'a> {
    Name(&'a str),
    Index(usize),
}

impl Step<'_> {
    pub fn within(self, json: &Json) -> &Json {
        match self {
            Self::Name(name) => &json[name],
            Self::Index(index) => &json[index],
        }
    }
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => index.fmt(f),
        }
    }
}

impl<'a> Located<'a> {
    /// The place of `node` in `root`, though it may have been found in a copy.
    fn within(root: &'a Json, node: &LocatedNode) -> Option<Self> {
        let mut located = Self { steps: Vec::new(), json: root };
        for element in node.location().iter() {
            let (step, json) = match *element {
                PathElement::Index(index) => (Step::Index(index), located.json.get(index)?),
                PathElement::Name(name) => {
                    let (name, json) = located.json.as_object()?.get_key_value(name)?;
                    (Step::Name(name), json)
                }
            };
            located.steps.push(step);
            located.json = json;
        }
        Some(located)
    }
}

impl Selector {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it names one place, as opposed to searching or filtering.
    pub fn is_singular(&self) -> bool {
        self.outline.is_singular()
    }

    /// The values that it finds, unless finding or reading them would take too long.
    pub fn find<'a>(&self, json: &'a Json) -> Result<Vec<Located<'a>>, OverBudget> {
        // It takes one step for each of its own, and runs on every event of a stream.
        if self.is_singular() {
            let found = self.path.query_located(json).all();
            return Ok(found.iter().filter_map(|node| Located::within(json, node)).collect());
        }
        let mut budget = Budget::new(json);
        budget.dry_run(&self.outline)?;
        let ranked = long_integers::ranked(&self.text, json);
        let (path, searched) =
            ranked.as_ref().map_or((&self.path, json), |(path, copy)| (path, copy));
        let found = path.query_located(searched).all();
        found.iter().try_for_each(|found| budget.pay_for(found))?;
        Ok(found.iter().filter_map(|node| Located::within(json, node)).collect())
    }

    /// What to say when it is [`OverBudget`].
    pub fn refusal(&self) -> String {
        format!(
            "The selector {} takes more work on this reply than its budget allows. Narrow it.",
            self.text
        )
    }

    /// It runs with no budget, unlike [`Self::find`].
    pub fn path(&self) -> &JsonPath {
        &self.path
    }
}

impl Default for Selector {
    /// The whole reply.
    fn default() -> Self {
        Self { text: "$".into(), path: JsonPath::default(), outline: Outline::default() }
    }
}

impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl From<Selector> for String {
    fn from(selector: Selector) -> Self {
        selector.text
    }
}

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_deep = outline::structure(&text).any(|(.., depth)| depth > MAX_NESTING);
        if text.len() > MAX_LENGTH || is_deep {
            return Err(format!(
                "a selector may have {MAX_LENGTH} characters and {MAX_NESTING} levels of brackets"
            ));
        }
        match JsonPath::parse(text.trim()) {
            Ok(path) => match Outline::read(text.trim()) {
                Some((outline, "")) => Ok(Self { text, path, outline }),
                _ => Err(format!("\"{text}\" is not JSONPath as RFC 9535 writes it")),
            },
            Err(_) if !text.trim().starts_with('$') => {
                Err(format!("\"{text}\" is not JSONPath, which starts with $: try \"$.{text}\""))
            }
            Err(error) => {
                let cause = advice(&text).unwrap_or_else(|| error.to_string());
                Err(format!("\"{text}\" is not JSONPath: {cause}"))
            }
        }
    }
}

/// For the slips that people make most, where the parser would only give a position.
fn advice(text: &str) -> Option<String> {
    let outside: String = outline::structure(text).map(|(_, c, _)| c).collect();
    let mut names = outside.split('.').skip(1).filter_map(|rest| {
        rest.split(['[', ']', '(', ')', '=', '!', '<', '>', '&', '|', ',']).next().map(str::trim)
    });
    let is_plain = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '*')
    };
    Some(if outside.contains(['‘', '’', '“', '”']) {
        "it has curly quotes; write straight ones".into()
    } else if outside
        .split('$')
        .skip(2)
        .any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '{'))
    {
        "a variable goes between quotes, as in == '$name', also where it holds a number".into()
    } else if let Some(name) = names.find(|name| !is_plain(name)) {
        let mended =
            text.replacen(&format!(".{name}"), &format!("['{name}']"), 1).replace(".['", "..['");
        format!(
            "a name with a hyphen, a space, a sign or a leading digit goes in brackets and quotes: {mended}"
        )
    } else if outside
        .replace("==", "")
        .replace("!=", "")
        .replace("<=", "")
        .replace(">=", "")
        .contains('=')
    {
        "a filter compares with ==".into()
    } else {
        return None;
    })
}
