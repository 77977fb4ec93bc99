//! A panel's `transformations`.

use indexmap::IndexMap;

use super::{
    Problem,
    file::{Texts, objects},
    style::pattern,
};
use crate::model::{
    self, ColumnKind, Comparison, Formula, JoinMode, Operator, Reducer, Requirement, Transform,
    keyword,
};

keyword! {
    pub enum TransformationKind {
        Append = "append",
        Merge = "merge",
        Join = "join",
        SeriesToRows = "series_to_rows",
        Select = "select",
        Queries = "queries",
        Order = "order",
        Rename = "rename",
        ToNumber = "to_number",
        ToText = "to_text",
        ToTime = "to_time",
        Labels = "labels",
        Filter = "filter",
        Sort = "sort",
        Limit = "limit",
        Reduce = "reduce",
        Collapse = "collapse",
        Group = "group",
        Calculate = "calculate",
    }
}

objects! {
    /// A step that reshapes the panel's tables. Each series is a table of its times and values.
    Transformation {
        #[serde(rename = "type")]
        pub kind: TransformationKind,
        /// A regular expression: the step leaves the tables of other queries as they are.
        pub queries: Option<String>,
        /// join, sort: the column to go by. labels: the label that names the values.
        pub by: Option<String>,
        /// select, order, to_number, to_text, to_time, group, calculate: columns by name. labels: the labels to keep.
        #[serde(default)]
        pub columns: Texts,
        /// select, rename: for the names of columns. queries: for the ids of queries.
        pub regex: Option<String>,
        /// calculate: the new column. rename: what replaces a match, with $1 for its first group.
        pub name: Option<String>,
        /// rename: the new name for each old one.
        pub names: Option<IndexMap<String, String>>,
        /// select, filter: keeps the others instead. sort: from the largest down.
        #[serde(default)]
        pub invert: bool,
        /// join: outer by default.
        pub mode: Option<JoinMode>,
        /// filter: what a row must meet.
        #[serde(default)]
        pub conditions: Vec<Condition>,
        /// filter: one of the conditions is enough.
        #[serde(default)]
        pub any: bool,
        /// limit: the number of first rows to keep, or of last ones if it is negative. calculate: how many
        /// rows a running sum or mean looks back, or below 1 what share of them.
        pub rows: Option<f64>,
        /// reduce, collapse, group: the values to work out.
        #[serde(default)]
        pub values: Vec<Summary>,
        /// reduce: adds a column for each label.
        #[serde(default)]
        pub labels: bool,
        /// calculate: over the columns of each row.
        pub reduce: Option<Reducer>,
        /// calculate: between two columns, each of which may be a number in quotes.
        pub operator: Option<Operator>,
        /// calculate: leaves only the new column and the time.
        #[serde(default)]
        pub replace: bool,
    }

    /// Compares a column with a value, which may be left out to mean a missing one; or asks that it lie
    /// strictly between from and to; or that it match regex.
    Condition {
        pub column: String,
        /// == by default.
        pub is: Option<Comparison>,
        #[serde(default)]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "serde_json::Value"))]
        pub value: Texts,
        pub from: Option<f64>,
        pub to: Option<f64>,
        pub regex: Option<String>,
    }

    Summary {
        pub reduce: Reducer,
        /// The heading of its column.
        pub name: Option<String>,
        /// In a group, the column to reduce.
        pub column: Option<String>,
    }
}

pub(super) fn build(written: &Transformation, place: &str) -> Result<Transform, Problem> {
    let step = step(written, place)?;
    Ok(match pattern(written.queries.as_deref(), format!("{place}.queries"))? {
        Some(ids) => Transform::Within(ids, step.into()),
        None => step,
    })
}

fn step(written: &Transformation, place: &str) -> Result<Transform, Problem> {
    use TransformationKind as Kind;
    let needs = |what: &str| Problem::error(place, format!("{} needs {what}", written.kind.word()));
    let regex = pattern(written.regex.as_deref(), format!("{place}.regex"))?;
    let (by, name, keep) = (written.by.clone(), written.name.clone(), !written.invert);
    let columns = written.columns.0.clone();
    let summaries = written.values.iter().map(summary).collect();
    Ok(match written.kind {
        Kind::Reduce | Kind::Collapse if written.values.is_empty() => return Err(needs("values")),
        Kind::Append => Transform::Append,
        Kind::Merge => Transform::Merge,
        Kind::Join => Transform::Join(by, written.mode.unwrap_or_default()),
        Kind::SeriesToRows => Transform::SeriesToRows,
        Kind::Select => Transform::Select { names: columns, pattern: regex, keep },
        Kind::Queries => Transform::Queries(regex.ok_or_else(|| needs("a regex"))?),
        Kind::Order => Transform::Order(columns),
        Kind::Rename => match (&written.names, regex.zip(name)) {
            (Some(names), None) => Transform::Rename(names.clone().into_iter().collect()),
            (None, Some((regex, name))) => Transform::Replace(regex, name),
            _ => return Err(needs("either names, or a regex and a name")),
        },
        Kind::ToNumber => Transform::Convert(columns, ColumnKind::Number),
        Kind::ToText => Transform::Convert(columns, ColumnKind::Text),
        Kind::ToTime => Transform::Convert(columns, ColumnKind::Time),
        Kind::Labels => Transform::Labels { only: columns, name_from: by },
        Kind::Filter => {
            let mut conditions = Vec::new();
            for written in &written.conditions {
                conditions.push(condition(written, place)?);
            }
            Transform::Filter { conditions, any: written.any, keep }
        }
        Kind::Sort => Transform::Sort { column: by.ok_or_else(|| needs("by"))?, descending: !keep },
        Kind::Limit => Transform::Limit(written.rows.ok_or_else(|| needs("rows"))? as i64),
        Kind::Reduce => Transform::Reduce { summaries, labels: written.labels },
        Kind::Collapse => Transform::Collapse(summaries),
        Kind::Group => Transform::Group { by: columns, summaries },
        Kind::Calculate => Transform::Calculate {
            name: name.ok_or_else(|| needs("a name"))?,
            replace: written.replace,
            formula: match (written.reduce, written.operator, columns.first().cloned()) {
                (Some(reducer), None, column) => match (written.rows, reducer) {
                    (None, _) => Formula::Reduce(reducer, columns),
                    (Some(rows), Reducer::Sum | Reducer::Mean) => Formula::Running {
                        column: column.unwrap_or_default(),
                        is_mean: reducer == Reducer::Mean,
                        rows,
                    },
                    _ => return Err(needs("sum or mean to run down rows")),
                },
                (None, None, None) => Formula::Index,
                (None, Some(operator), _) if operator.takes_two() && columns.len() < 2 => {
                    return Err(needs("two columns for this operator"));
                }
                (None, Some(operator), Some(left)) => {
                    Formula::Apply(left, operator, columns.get(1).cloned().unwrap_or_default())
                }
                _ => return Err(needs("either reduce, or an operator and its columns")),
            },
        },
    })
}

fn summary(written: &Summary) -> model::Summary {
    let column = written.column.clone().unwrap_or_default();
    let usual = || format!("{} {column}", written.reduce.title()).trim_end().into();
    model::Summary {
        name: written.name.clone().unwrap_or_else(usual),
        reducer: written.reduce,
        column,
    }
}

fn condition(written: &Condition, place: &str) -> Result<model::Condition, Problem> {
    let Condition { from, to, .. } = *written;
    let requirement = match pattern(written.regex.as_deref(), format!("{place}.conditions"))? {
        Some(pattern) => Requirement::Matches(pattern),
        None if from.or(to).is_some() => {
            Requirement::Between(from.unwrap_or(f64::NEG_INFINITY), to.unwrap_or(f64::INFINITY))
        }
        None => Requirement::Compare(
            written.is.unwrap_or(Comparison::Equal),
            written.value.0.first().map_or("", String::as_str).into(),
        ),
    };
    Ok(model::Condition { column: written.column.clone(), requirement })
}
