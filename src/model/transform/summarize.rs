//! Steps that reduce many rows to few.

use super::merge::append;
use crate::model::{Column, ColumnKind, Reducer, Table, Value, group_by};

/// A column of the result.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub name: String,
    pub reducer: Reducer,
    /// In a group, the column to reduce.
    pub column: String,
}

impl Column {
    /// Texts have a first, a last and a count, too.
    pub fn reduce(&self, reducer: Reducer) -> Value {
        let mut present = self.cells.iter().filter(|cell| **cell != Value::Missing).cloned();
        match reducer {
            Reducer::First => present.next().unwrap_or_default(),
            Reducer::LastValue | Reducer::LastSample => present.next_back().unwrap_or_default(),
            Reducer::Count => (present.count() as f64).into(),
            Reducer::Distinct if self.kind == ColumnKind::Text => {
                (rows_by_values(&[self], self.cells.len()).len() as f64).into()
            }
            _ => reducer.apply(&self.whole()),
        }
    }
}

pub fn reduce(
    tables: &[Table],
    summaries: &[Summary],
    with_labels: bool,
    notes: &mut Vec<String>,
) -> Table {
    let cell = |name: &str, kind, value: Value| Column::new(name, kind, vec![value]);
    let mut rows = Vec::new();
    for column in tables.iter().flat_map(|table| table.of_kind(ColumnKind::Number)) {
        let mut columns = vec![cell("Field", ColumnKind::Text, column.name.as_str().into())];
        for (label, value) in column.labels.iter().filter(|_| with_labels) {
            columns.push(cell(label, ColumnKind::Text, value.into()));
        }
        for Summary { name, reducer, .. } in summaries {
            columns.push(cell(name, ColumnKind::Number, column.reduce(*reducer)));
        }
        rows.push(Table { columns });
    }
    append(&rows, notes)
}

pub fn collapse(table: &mut Table, summaries: &[Summary]) {
    table.columns.retain(|column| column.kind != ColumnKind::Time);
    for column in &mut table.columns {
        column.cells = summaries.iter().map(|summary| column.reduce(summary.reducer)).collect();
    }
}

fn rows_by_values(keys: &[&Column], rows: usize) -> Vec<Vec<usize>> {
    let key = |row: &usize| -> Vec<String> {
        keys.iter().map(|column| column.cells[*row].to_string()).collect()
    };
    group_by(0..rows, key).into_iter().map(|(_, rows)| rows).collect()
}

pub fn group(table: &mut Table, by: &[String], summaries: &[Summary]) {
    let keys: Vec<&Column> = table.columns.iter().filter(|key| by.contains(&key.name)).collect();
    let groups = rows_by_values(&keys, table.rows());
    let column_of = |column: &Column, name: &str, reducer| {
        let cells = groups.iter().map(|rows| column.picked(rows).reduce(reducer)).collect();
        let picks_one =
            matches!(reducer, Reducer::First | Reducer::LastValue | Reducer::LastSample);
        let kind = if picks_one { column.kind } else { ColumnKind::Number };
        let alias = column.alias.clone().filter(|_| name == column.name);
        Column { name: name.into(), alias, cells, kind, ..column.picked(&[]) }
    };
    let mut columns: Vec<_> =
        keys.iter().map(|key| column_of(key, &key.name, Reducer::First)).collect();
    for column in &table.columns {
        for summary in summaries.iter().filter(|summary| summary.column == column.name) {
            columns.push(column_of(column, &summary.name, summary.reducer));
        }
    }
    table.columns = columns;
}
