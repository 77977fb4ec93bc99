//! Which part of a JSON reply a panel shows.

mod budget;
mod outline;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json_path::{JsonPath, LocatedNode};

use budget::Budget;
pub use budget::OverBudget;
use outline::Outline;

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
    pub label: Option<String>,
    pub value: Option<String>,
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
    pub fn find<'a>(&self, json: &'a Json) -> Result<Vec<LocatedNode<'a>>, OverBudget> {
        if self.is_singular() {
            return Ok(self.path.query_located(json).all());
        }
        let mut budget = Budget::new(json);
        budget.dry_run(&self.outline)?;
        let found = self.path.query_located(json).all();
        found.iter().try_for_each(|found| budget.pay_for(found))?;
        Ok(found)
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
            Err(error) => Err(format!("\"{text}\" is not JSONPath: {error}")),
        }
    }
}
