//! Values that the reader chooses, and that queries and titles refer to.

use lookout_data::{Millis, keyword};
use macro_rules_attribute::apply;

use super::{lookup::Lookup, source::Source};
use crate::{
    scope::{Choice, Scope, Unbound},
    template::references,
};

#[apply(keyword)]
pub enum VariableKind {
    Query,
    Custom,
    Interval,
    Constant,
    Text,
    /// Its options are the sources of one type.
    Source,
    /// Matchers that are added to every selector that goes to its source.
    Filters,
}

#[apply(keyword)]
pub enum OptionOrder {
    Alphabetical,
    /// Alphabetical, whatever the letter case.
    Caseless,
    /// By the first number in each.
    Numeric,
    /// Runs of digits count as numbers, so `a2` comes before `a10`.
    Natural,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub label: String,
    pub description: Option<String>,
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
    /// The names of the variables that its options and its values depend on.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        let constant = self.default.iter().filter(|_| self.kind == VariableKind::Constant);
        let options = self.options.iter().flat_map(|option| [&option.text, &option.value]);
        let texts = self.all_value.iter().chain(constant).chain(options);
        let nested = texts.flat_map(|text| references(text)).map(|used| used.name);
        self.query_dependencies().chain(nested.filter(|name| *name != self.name))
    }

    fn query_dependencies(&self) -> impl Iterator<Item = &str> {
        self.query.iter().flat_map(|query| {
            let texts = match &query.subject {
                OptionSubject::Expression(text) => vec![text.as_str()],
                OptionSubject::Path(lookup) => {
                    lookup.templates().chain([lookup.selection.select.text()]).collect()
                }
            };
            let used = texts
                .into_iter()
                .chain(query.regex.as_deref())
                .flat_map(references)
                .map(|used| used.name);
            used.chain(query.switch.as_ref().map(|switch| switch.variable.as_str()))
        })
    }
}

/// Where a variable's options come from. Its texts may hold other variables.
#[derive(Clone, Debug, PartialEq)]
pub struct OptionQuery {
    pub source: Source,
    pub switch: Option<SourceSwitch>,
    pub subject: OptionSubject,
    pub regex: Option<String>,
    pub order: Option<OptionOrder>,
    pub is_descending: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum OptionSubject {
    /// Of Prometheus or Loki, such as `label_values(up, job)`.
    Expression(String),
    Path(Box<Lookup>),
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
