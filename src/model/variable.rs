//! Values that the reader chooses, and that queries and titles refer to.

use super::{Source, keyword};

/// Stands for all of a variable's options, in a config and in an address.
pub const ALL: &str = "$__all";

keyword! {
    pub enum VariableKind {
        Query = "query",
        Custom = "custom",
        Interval = "interval",
        Constant = "constant",
        Text = "text",
    }
}

keyword! {
    pub enum OptionOrder {
        Alphabetical = "alphabetical",
        /// Alphabetical, whatever the letter case.
        Caseless = "caseless",
        /// By the first number in each.
        Numeric = "numeric",
        /// Runs of digits count as numbers, so `a2` comes before `a10`.
        Natural = "natural",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub label: String,
    pub kind: VariableKind,
    pub is_hidden: bool,
    /// Those that the config lists.
    pub options: Vec<Choice>,
    pub query: Option<OptionQuery>,
    pub default: Vec<String>,
    pub is_multi: bool,
    pub offers_all: bool,
    /// Goes in unescaped for All, in place of every option.
    pub all_value: Option<String>,
}

/// Where a variable's options come from. Its texts may hold other variables.
#[derive(Clone, Debug, PartialEq)]
pub struct OptionQuery {
    pub source: Source,
    pub query: String,
    pub regex: Option<String>,
    pub order: Option<OptionOrder>,
    pub is_descending: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub text: String,
    pub value: String,
}

impl From<&str> for Choice {
    fn from(value: &str) -> Self {
        Self { text: value.into(), value: value.into() }
    }
}
