//! Reads selected JSON as rows.

use serde_json::Value as Json;

use super::{Found, is_position};
use crate::model::{Column, ColumnKind, Frame, Table, Value};

const MAX_COLUMNS: usize = 60;

pub(super) fn read(found: &Found) -> Frame {
    let mut rows: Vec<(Option<&str>, &Json)> = match found {
        Found::One(_, Json::Array(items)) => items.iter().map(|item| (None, item)).collect(),
        Found::One(_, Json::Object(record)) => {
            record.iter().map(|(key, item)| (Some(key.as_str()), item)).collect()
        }
        Found::One(_, scalar) => vec![(None, scalar)],
        Found::Many(items) => items
            .iter()
            .map(|(name, item)| (Some(name.as_str()).filter(|name| !is_position(name)), *item))
            .collect(),
    };
    let mut frame = Frame::default();
    frame.limit_rows(&mut rows);
    let mut columns: Vec<Column> = Vec::new();
    let mut is_too_wide = false;
    for (row, (key, json)) in rows.iter().enumerate() {
        let key = key.map(|key| {
            (if json.get("name").is_some() { "key" } else { "name" }.into(), key.into())
        });
        for (name, value) in key.into_iter().chain(cells(json)) {
            let place =
                columns.iter().position(|column| column.name == name).unwrap_or(columns.len());
            if place == MAX_COLUMNS {
                is_too_wide = true;
                continue;
            }
            if place == columns.len() {
                columns.push(Column::new(
                    &name,
                    ColumnKind::Number,
                    vec![Value::Missing; rows.len()],
                ));
            }
            columns[place].cells[row] = value;
        }
    }
    if is_too_wide {
        frame.notes.push(format!("Some columns are left out; the limit is {MAX_COLUMNS}."));
    }
    for column in &mut columns {
        if column.cells.iter().any(|cell| *cell != Value::Missing && cell.number().is_none()) {
            column.kind = ColumnKind::Text;
        }
    }
    Frame { tables: vec![Table { columns }], ..frame }
}

fn cells(row: &Json) -> Vec<(String, Value)> {
    match row {
        Json::Object(record) => {
            record.iter().map(|(field, json)| (field.clone(), json.into())).collect()
        }
        Json::Array(items) => {
            (1..).zip(items).map(|(n, json): (usize, _)| (n.to_string(), json.into())).collect()
        }
        scalar => vec![("value".into(), scalar.into())],
    }
}
