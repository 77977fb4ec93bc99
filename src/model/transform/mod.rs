//! Steps that reshape a panel's tables before it shows them.

mod calculate;
mod columns;
mod join;
mod merge;
mod rows;
mod summarize;

use super::{ColumnKind, Pattern, Table};
pub use calculate::{Formula, Operand, Operator};
pub use join::{JoinMode, join_by_time};
pub use rows::{Condition, Requirement};
pub use summarize::Summary;

#[derive(Clone, Debug, PartialEq)]
pub enum Transform {
    /// One table below the other, with columns matched by name.
    Append,
    /// The same, but rows that agree in the columns that all tables have become one.
    Merge,
    /// Tables side by side, with rows matched by a column or else by their time.
    Join(Option<String>, JoinMode),
    /// A row for each sample of each series.
    SeriesToRows,
    /// Keeps the columns that are named or that match, or only the others.
    Select {
        names: Vec<String>,
        pattern: Option<Pattern>,
        keep: bool,
    },
    /// Keeps the tables of the queries whose id matches.
    Queries(Pattern),
    /// A step for only those tables.
    Within(Pattern, Box<Transform>),
    /// These columns come first.
    Order(Vec<String>),
    /// Pairs of an old and a new name.
    Rename(Vec<(String, String)>),
    Replace(Pattern, String),
    /// These columns hold another kind of value than they came with.
    Convert(Vec<String>, ColumnKind),
    /// A column for each label, or for these. One label may name the values instead.
    Labels {
        only: Vec<String>,
        name_from: Option<String>,
    },
    /// Keeps the rows that meet all conditions or any, or only the others.
    Filter {
        conditions: Vec<Condition>,
        any: bool,
        keep: bool,
    },
    Sort {
        column: String,
        descending: bool,
    },
    /// The first rows, or the last if it is negative.
    Limit(i64),
    /// A row for each column of numbers, with its name and optionally its labels.
    Reduce {
        summaries: Vec<Summary>,
        labels: bool,
    },
    /// Each column shrinks to a cell for each summary.
    Collapse(Vec<Summary>),
    /// A row for each combination of values in the columns `by`.
    Group {
        by: Vec<String>,
        summaries: Vec<Summary>,
    },
    /// Adds a column, or leaves only that one and the time.
    Calculate {
        name: String,
        formula: Formula,
        replace: bool,
    },
}

fn is_from(table: &Table, ids: &Pattern) -> bool {
    table.columns.iter().any(|column| ids.is_match(&column.query))
}

impl Transform {
    pub fn apply(&self, mut tables: Vec<Table>) -> Vec<Table> {
        match self {
            _ if tables.is_empty() => {}
            Self::Append => return vec![merge::append(tables)],
            Self::Merge => return vec![merge::merge(tables)],
            Self::Join(by, mode) => return vec![join::join(tables, by.as_deref(), *mode)],
            Self::SeriesToRows => return vec![rows::of_series(&tables)],
            Self::Reduce { summaries, labels } => {
                return vec![summarize::reduce(&tables, summaries, *labels)];
            }
            Self::Queries(ids) => tables.retain(|table| is_from(table, ids)),
            Self::Within(ids, step) => {
                let first = tables.iter().position(|table| is_from(table, ids)).unwrap_or(0);
                let picked = tables.extract_if(.., |table| is_from(table, ids)).collect();
                tables.splice(first..first, step.apply(picked));
                return tables;
            }
            Self::Calculate { formula, .. } if formula.needs_one_table() => {
                tables = join_by_time(tables);
            }
            _ => {}
        }
        tables.iter_mut().for_each(|table| self.apply_within(table));
        tables
    }

    fn apply_within(&self, table: &mut Table) {
        match self {
            Self::Select { names, pattern, keep } => table.columns.retain(|column| {
                let matches = pattern.as_ref().is_some_and(|known| known.is_match(&column.name));
                (matches || names.iter().any(|name| column.is_called(name))) == *keep
            }),
            Self::Order(names) => columns::order(table, names),
            Self::Rename(pairs) => columns::rename(table, &|name| {
                Some(pairs.iter().find(|(old, _)| old == name)?.1.clone())
            }),
            Self::Replace(pattern, with) => {
                columns::rename(table, &|name| Some(pattern.replace(name, with)));
            }
            Self::Convert(names, kind) => columns::convert(table, names, *kind),
            Self::Labels { only, name_from } => {
                columns::from_labels(table, only, name_from.as_deref());
            }
            Self::Filter { conditions, any, keep } => rows::filter(table, conditions, *any, *keep),
            Self::Sort { column, descending } => rows::sort(table, column, *descending),
            Self::Limit(count) => rows::limit(table, *count),
            Self::Collapse(summaries) => summarize::collapse(table, summaries),
            Self::Group { by, summaries } => summarize::group(table, by, summaries),
            Self::Calculate { name, formula, replace } => {
                calculate::add(table, name, formula, *replace);
            }
            _ => {}
        }
    }
}
