//! Values that the reader chooses, and that queries and titles refer to.

use super::{Millis, Scope, Source, Unbound, keyword, references};

/// Stands for all of a variable's options, in a config and in an address.
pub const ALL: &str = "$__all";

keyword! {
    pub enum VariableKind {
        Query = "query",
        Custom = "custom",
        Interval = "interval",
        Constant = "constant",
        Text = "text",
        /// Its options are the Prometheus sources.
        Source = "source",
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
    /// An interval of `auto` divides the range into this many, but is never under the minimum.
    pub auto_points: u32,
    pub auto_min: Millis,
    pub default: Vec<String>,
    pub is_multi: bool,
    pub offers_all: bool,
    /// Goes in unescaped for All, in place of every option.
    pub all_value: Option<String>,
}

impl Variable {
    /// The names of the variables that its options depend on.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.query.iter().flat_map(|query| {
            let texts = [&query.query].into_iter().chain(&query.regex);
            let used = texts.flat_map(|text| references(text)).map(|used| used.name);
            used.chain(query.switch.as_ref().map(|switch| switch.variable.as_str()))
        })
    }
}

/// Where a variable's options come from. Its texts may hold other variables.
#[derive(Clone, Debug, PartialEq)]
pub struct OptionQuery {
    pub source: Source,
    pub switch: Option<SourceSwitch>,
    pub query: String,
    pub regex: Option<String>,
    pub order: Option<OptionOrder>,
    pub is_descending: bool,
}

/// Lets a variable choose the source of a query.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceSwitch {
    pub variable: String,
    pub among: Vec<Source>,
}

impl Scope {
    /// The source that is chosen, or `usual` where there is no choice.
    pub fn source<'a>(
        &self,
        usual: &'a Source,
        switch: Option<&'a SourceSwitch>,
    ) -> Result<&'a Source, Unbound> {
        let Some(SourceSwitch { variable, among }) = switch else { return Ok(usual) };
        let id = self.setting(&format!("${{{variable}}}"))?;
        let chosen = among.iter().find(|source| source.id == id);
        chosen
            .ok_or_else(|| Unbound::Failed(format!("${variable} is \"{id}\", which is no source.")))
    }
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
