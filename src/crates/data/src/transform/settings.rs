//! A transformation as a config has it. The comments here are the descriptions in the JSON Schema.

use indexmap::IndexMap;
use macro_rules_attribute::apply;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{comparison::Comparison, frame::Reducer, keyword, pattern::Pattern, text::Texts};

/// A step that reshapes the panel's tables. Each series is a table of its times and values.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[schemars(rename = "Transformation")]
pub struct Settings {
    #[serde(rename = "type")]
    pub kind: String,
    /// A regular expression: the step leaves the tables of other queries as they are.
    pub queries: Option<String>,
    /// join, sort: the column to go by. labels, join_labels: the label that names the values. extract: the column to read.
    /// bounds: the id of the query that gives them.
    #[schemars(extend("x-for" = "join sort labels join_labels extract bounds"))]
    pub by: Option<String>,
    /// select, order, to_number, to_text, to_time, group, calculate: columns by name. labels, join_labels: the labels to keep.
    /// pivot: those that give the rows, the columns and the cells.
    #[serde(default)]
    #[schemars(extend("x-for" = "select order to_number to_text to_time group calculate labels join_labels pivot"))]
    pub columns: Texts,
    /// select, rename: for the names of columns. queries: for the ids of queries. extract: each named group gives a column.
    #[schemars(extend("x-for" = "select rename queries extract"))]
    pub regex: Option<String>,
    /// calculate: the new column. transpose: the column of the old names. rename: what replaces a match, with $1 for its first group.
    #[schemars(extend("x-for" = "calculate rename transpose"))]
    pub name: Option<String>,
    /// rename: the new name for each old one. extract: a column's name for each path in the JSON, such as user.id.
    /// bounds: min or max for the name of a column.
    #[schemars(extend("x-for" = "rename extract bounds"))]
    pub names: Option<IndexMap<String, String>>,
    /// extract: by default json, or pairs where the text is not JSON.
    #[schemars(extend("x-for" = "extract"))]
    pub format: Option<TextFormat>,
    /// select, filter: keeps the others instead. sort: from the largest down.
    #[serde(default)]
    #[schemars(extend("x-for" = "select filter sort"))]
    pub invert: bool,
    /// join: outer by default.
    #[schemars(extend("x-for" = "join"))]
    pub mode: Option<JoinMode>,
    /// merge, reduce: columns go by the names that they first had, and not by legends or later names.
    #[serde(default)]
    #[schemars(extend("x-for" = "merge reduce"))]
    pub first_names: bool,
    /// merge: a row goes into every row that it agrees with, and not only the first. reduce: every
    /// column but the time gives a row, and not only those of numbers. extract: replace drops the time too.
    #[serde(default)]
    #[schemars(extend("x-for" = "merge reduce extract"))]
    pub all: bool,
    /// pivot: fills the cells that no row gives. extract: stands for a path that the JSON lacks.
    #[serde(default)]
    #[schemars(extend("x-for" = "pivot extract"))]
    pub fill: Texts,
    /// filter: what a row must meet.
    #[serde(default)]
    #[schemars(extend("x-for" = "filter"))]
    pub conditions: Vec<Condition>,
    /// filter: one of the conditions is enough.
    #[serde(default)]
    #[schemars(extend("x-for" = "filter"))]
    pub any: bool,
    /// limit: the number of first rows to keep, or of last ones if it is negative. calculate: how many
    /// rows a running sum or mean looks back, or below 1 what share of them.
    #[schemars(extend("x-for" = "limit calculate"))]
    pub rows: Option<f64>,
    /// reduce, collapse, group: the values to work out.
    #[serde(default)]
    #[schemars(extend("x-for" = "reduce collapse group"))]
    pub values: Vec<Summary>,
    /// reduce: adds a column for each label.
    #[serde(default)]
    #[schemars(extend("x-for" = "reduce"))]
    pub labels: bool,
    /// calculate: over the columns of each row. trends: the figure beside each line.
    #[schemars(extend("x-for" = "calculate trends"))]
    pub reduce: Option<Reducer>,
    /// calculate: between two columns, each of which may be a number in quotes.
    #[schemars(extend("x-for" = "calculate"))]
    pub operator: Option<Operator>,
    /// calculate, extract: leaves only the new columns and the time.
    #[serde(default)]
    #[schemars(extend("x-for" = "calculate extract"))]
    pub replace: bool,
}

/// Compares a column with a value, which may be left out to mean a missing one; or asks that it lie
/// strictly between from and to; or that it match regex.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Condition {
    pub column: String,
    /// == by default.
    pub is: Option<Comparison>,
    #[serde(default)]
    pub value: Texts,
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub regex: Option<String>,
    /// A text that the cell must have in it, in any letter case.
    pub contains: Option<String>,
    /// One that it must not have.
    pub lacks: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Summary {
    pub reduce: Reducer,
    /// The heading of its column.
    pub name: Option<String>,
    /// In a group, the column to reduce.
    pub column: Option<String>,
}

#[apply(keyword)]
#[derive(Default)]
pub enum JoinMode {
    /// One row for each key. Of rows with one key, the last counts, unless all frames have the same keys.
    #[default]
    Outer,
    /// Every pair of rows with a key that all frames have.
    Inner,
    /// Every pair, and the rows that have no partner.
    Full,
}

#[apply(keyword)]
pub enum TextFormat {
    Json,
    /// Such as `level=warn msg="too slow"`.
    Pairs,
}

/// Those that are words take only the left operand.
#[apply(keyword)]
pub enum Operator {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
    Abs,
    Floor,
    Ceil,
    Round,
    Ln,
    Exp,
}

/// What is wrong with a transformation's settings.
#[derive(Debug, PartialEq)]
pub enum SettingsError {
    /// What it lacks, such as `a regex`.
    Needs(&'static str),
    /// A key, and why its value cannot be used.
    Invalid(&'static str, String),
}

impl std::fmt::Display for SettingsError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Needs(what) => write!(f, "it needs {what}"),
            Self::Invalid(key, cause) => write!(f, "in \"{key}\", {cause}"),
        }
    }
}

impl Settings {
    pub fn of_kind(kind: &str) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// With each text that names, matches or compares put through `change`.
    pub fn with_texts<E>(
        &self,
        change: &mut dyn FnMut(&str) -> Result<String, E>,
    ) -> Result<Self, E> {
        let mut own = self.clone();
        let conditions = own.conditions.iter_mut().flat_map(|condition| {
            let Condition { column, value, regex, contains, lacks, .. } = condition;
            value.0.iter_mut().chain(regex).chain(contains).chain(lacks).chain([column])
        });
        let summaries =
            own.values.iter_mut().flat_map(|it| it.name.iter_mut().chain(&mut it.column));
        let single = [&mut own.queries, &mut own.by, &mut own.regex, &mut own.name];
        let listed = own.columns.0.iter_mut().chain(&mut own.fill.0);
        for text in single.into_iter().flatten().chain(listed).chain(conditions).chain(summaries) {
            *text = change(text)?;
        }
        if let Some(names) = &mut own.names {
            let pairs = names.iter().map(|(old, new)| Ok((change(old)?, change(new)?)));
            *names = pairs.collect::<Result<_, E>>()?;
        }
        Ok(own)
    }

    pub(super) fn pattern(&self) -> Result<Option<Pattern>, SettingsError> {
        pattern_at("regex", &self.regex)
    }

    /// Its `values`, of which there must be one.
    pub(super) fn summaries(&self) -> Result<Vec<Summary>, SettingsError> {
        Some(self.values.clone())
            .filter(|values| !values.is_empty())
            .ok_or(SettingsError::Needs("values"))
    }
}

impl Summary {
    pub(super) fn heading(&self) -> String {
        let column = self.column.as_deref().unwrap_or_default();
        let usual = || format!("{} {column}", self.reduce.title()).trim_end().into();
        self.name.clone().unwrap_or_else(usual)
    }
}

pub(super) fn pattern_at(
    key: &'static str,
    written: &Option<String>,
) -> Result<Option<Pattern>, SettingsError> {
    let pattern = written.clone().map(Pattern::try_from).transpose();
    pattern.map_err(|cause| SettingsError::Invalid(key, cause))
}
