//! Which part of a JSON reply a panel shows.

use serde::{Deserialize, Serialize};
use serde_json_path::JsonPath;

/// The parser takes exponential time on nested filters and overflows the stack on deep ones.
const MAX_NESTING: usize = 8;
const MAX_LENGTH: usize = 1_000;

/// A valid JSONPath (RFC 9535).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Selector {
    text: String,
    path: JsonPath,
}

/// A selector, and which fields of the records that it finds mean what.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub select: Selector,
    pub time: Option<String>,
    pub label: Option<String>,
    pub value: Option<String>,
}

impl Selector {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it names one place, as opposed to searching or filtering.
    pub fn is_singular(&self) -> bool {
        let unquoted = self.text.split(['\'', '"']).step_by(2);
        !unquoted.into_iter().any(|part| part.contains(['*', '?', ':', ',']) || part.contains(".."))
    }

    pub fn path(&self) -> &JsonPath {
        &self.path
    }
}

impl Default for Selector {
    /// The whole reply.
    fn default() -> Self {
        Self { text: "$".into(), path: JsonPath::default() }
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
        let mut depths = text.chars().scan(0_usize, |depth, c| {
            *depth = match c {
                '[' | '(' => *depth + 1,
                ']' | ')' => depth.saturating_sub(1),
                _ => *depth,
            };
            Some(*depth)
        });
        if text.len() > MAX_LENGTH || depths.any(|depth| depth > MAX_NESTING) {
            return Err(format!(
                "a selector may have {MAX_LENGTH} characters and {MAX_NESTING} levels of brackets"
            ));
        }
        match JsonPath::parse(text.trim()) {
            Ok(path) => Ok(Self { text, path }),
            Err(_) if !text.trim().starts_with('$') => {
                Err(format!("\"{text}\" is not JSONPath, which starts with $: try \"$.{text}\""))
            }
            Err(error) => Err(format!("\"{text}\" is not JSONPath: {error}")),
        }
    }
}
