//! Steps that choose and order a table's rows.

use std::cmp::Ordering;

use crate::model::{Column, ColumnKind, Comparison, Pattern, Table, Value, sorted_indices};

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub column: String,
    pub requirement: Requirement,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Requirement {
    Compare(Comparison, Value),
    /// Neither end is included.
    Between(f64, f64),
    Matches(Pattern),
}

impl Requirement {
    fn is_met_by(&self, cell: &Value) -> bool {
        match self {
            Self::Compare(comparison, value) if value.number().is_some() => {
                comparison.holds(cell.number(), value.number())
            }
            Self::Compare(Comparison::Equal, value) => cell == value,
            Self::Compare(comparison, value) => *comparison == Comparison::Unequal && cell != value,
            Self::Between(from, to) => cell.number().is_some_and(|n| *from < n && n < *to),
            Self::Matches(pattern) => pattern.is_match(&cell.to_string()),
        }
    }
}

/// A table that has none of the conditions' columns is left as it is.
pub fn filter(table: &mut Table, conditions: &[Condition], any: bool, keep: bool) {
    let tests = conditions.iter().filter_map(|test| Some((table.column(&test.column)?, test)));
    let tests: Vec<_> = tests.collect();
    let is_kept = |row: &usize| {
        let met =
            tests.iter().filter(|(column, test)| test.requirement.is_met_by(&column.cells[*row]));
        tests.is_empty() || (met.count() >= if any { 1 } else { tests.len() }) == keep
    };
    let rows: Vec<usize> = (0..table.rows()).filter(is_kept).collect();
    table.pick_rows(&rows);
}

/// Missing values come last either way.
pub fn sort(table: &mut Table, column: &str, descending: bool) {
    let Some(Column { cells, .. }) = table.column(column) else { return };
    let keys: Vec<_> = cells.iter().map(Value::sort_key).collect();
    let rows = sorted_indices(keys.len(), &|a, b| {
        let order = keys[a].partial_cmp(&keys[b]).unwrap_or(Ordering::Equal);
        let are_present = cells[a] != Value::Missing && cells[b] != Value::Missing;
        if descending && are_present { order.reverse() } else { order }
    });
    table.pick_rows(&rows);
}

pub fn limit(table: &mut Table, count: i64) {
    let kept = count.unsigned_abs().min(table.rows() as u64) as usize;
    let first = if count < 0 { table.rows() - kept } else { 0 };
    table.pick_rows(&(first..first + kept).collect::<Vec<_>>());
}

/// The newest first.
pub fn of_series(tables: &[Table]) -> Table {
    let (mut times, mut names, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for table in tables {
        let Some(clock) = table.of_kind(ColumnKind::Time).next() else { continue };
        for column in table.of_kind(ColumnKind::Number) {
            let name = Value::from(column.name.as_str());
            for (time, value) in clock.cells.iter().zip(&column.cells) {
                if *value != Value::Missing {
                    times.push(time.clone());
                    names.push(name.clone());
                    values.push(value.clone());
                }
            }
        }
    }
    let columns = vec![
        Column::new(Column::TIME, ColumnKind::Time, times),
        Column::new("Metric", ColumnKind::Text, names),
        Column::new(Column::VALUE, ColumnKind::Number, values),
    ];
    let mut table = Table { columns };
    sort(&mut table, Column::TIME, true);
    table
}
