//! Steps that reshape a panel's tables before it shows them.

mod calculate;
mod columns;
mod join;
mod merge;
mod rows;
mod summarize;

use super::{ColumnKind, Frame, Pattern, Table};
pub use calculate::{Formula, Operand, Operator};
use join::MAX_JOINED_ROWS;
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

/// Applies `steps` to the frame's tables, and notes what would otherwise pass for a whole answer.
pub fn transform(frame: &mut Frame, steps: &[Transform]) {
    for step in steps {
        let Frame { tables, notes, .. } = frame;
        let has_rows = tables.iter().any(|table| table.rows() > 0);
        let is_absent = |name: &&String| tables.iter().all(|table| table.column(name).is_none());
        if let Some(name) = step.deciding_columns().into_iter().find(is_absent).filter(|_| has_rows)
        {
            notes.push(format!("A transformation needs the column \"{name}\", and there is none."));
        }
        *tables = step.apply(std::mem::take(tables), notes);
    }
}

impl Transform {
    /// Those without which it would go on, and give other numbers.
    fn deciding_columns(&self) -> Vec<&String> {
        match self {
            Self::Filter { conditions, .. } => conditions.iter().map(|test| &test.column).collect(),
            Self::Group { by, .. } => by.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn apply(&self, mut tables: Vec<Table>, notes: &mut Vec<String>) -> Vec<Table> {
        match self {
            _ if tables.is_empty() => {}
            Self::Append => return vec![merge::append(&tables, notes)],
            Self::Merge => return vec![merge::merge(tables, notes)],
            Self::Join(by, mode) => {
                let joined = join::join(tables, by.as_deref(), *mode);
                if joined.rows() >= MAX_JOINED_ROWS {
                    notes.push(format!("A join stops at {MAX_JOINED_ROWS} rows."));
                }
                return vec![joined];
            }
            Self::SeriesToRows => return vec![rows::of_series(&tables)],
            Self::Reduce { summaries, labels } => {
                return vec![summarize::reduce(&tables, summaries, *labels, notes)];
            }
            Self::Queries(ids) => tables.retain(|table| is_from(table, ids)),
            Self::Within(ids, step) => {
                let first = tables.iter().position(|table| is_from(table, ids)).unwrap_or(0);
                let picked = tables.extract_if(.., |table| is_from(table, ids)).collect();
                tables.splice(first..first, step.apply(picked, notes));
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
