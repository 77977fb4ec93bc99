//! Steps that change a table's columns and leave its rows.

use crate::model::{Column, ColumnKind, METRIC_NAME, Table, Value, parse_instant, sorted_indices};

pub fn order(table: &mut Table, names: &[String]) {
    let rank = |index: usize| {
        names.iter().position(|name| *name == table.columns[index].name).unwrap_or(usize::MAX)
    };
    let order = sorted_indices(table.columns.len(), &|a, b| rank(a).cmp(&rank(b)));
    table.columns = order.iter().map(|index| std::mem::take(&mut table.columns[*index])).collect();
}

pub fn rename(table: &mut Table, new_name: &dyn Fn(&str) -> Option<String>) {
    for column in &mut table.columns {
        if let Some(name) = new_name(&column.name) {
            column.rename(name);
        }
    }
}

pub fn convert(table: &mut Table, names: &[String], kind: ColumnKind) {
    let is_named = |column: &&mut Column| names.iter().any(|name| column.is_called(name));
    for column in table.columns.iter_mut().filter(is_named) {
        column.kind = kind;
        for cell in &mut column.cells {
            *cell = match (kind, cell.number()) {
                (ColumnKind::Text, _) => cell.to_string().as_str().into(),
                (ColumnKind::Time, None) => parse_instant(cell).map(|time| time as f64).into(),
                (_, number) => number.into(),
            };
        }
    }
}

pub fn from_labels(table: &mut Table, only: &[String], name_from: Option<&str>) {
    let mut added = Table::default();
    for column in table.columns.iter_mut().filter(|column| !column.labels.is_empty()) {
        let labels = std::mem::take(&mut column.labels);
        let name = name_from.and_then(|label| labels.get(label)).or(labels.get(METRIC_NAME));
        (column.name, column.alias) = (name.unwrap_or(Column::VALUE).into(), None);
        for (label, value) in labels.iter() {
            let is_wanted = only.is_empty() || only.iter().any(|wanted| wanted == label);
            if is_wanted && name_from != Some(label) && added.column(label).is_none() {
                let cells = vec![Value::from(value); column.cells.len()];
                let query = column.query.clone();
                added.columns.push(Column { query, ..Column::new(label, ColumnKind::Text, cells) });
            }
        }
    }
    table.columns.append(&mut added.columns);
}
