//! A table with a row for each set of labels, and a column for each value of one more label.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::{
    combined::MAX_CELLS,
    settings::{Settings, SettingsError},
    step::{Built, Context, Step},
};
use crate::{
    frame::{Column, ColumnKind, Frame},
    value::Value,
};

struct JoinLabels {
    name_from: String,
    /// Without any, all others.
    keys: Vec<String>,
}

pub(super) fn build(settings: &Settings) -> Built {
    let name_from = settings.by.clone().ok_or(SettingsError::Needs("by"))?;
    Ok(Rc::new(JoinLabels { name_from, keys: settings.columns.0.clone() }))
}

impl Step for JoinLabels {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let columns = frames.iter().flat_map(|frame| &frame.columns);
        let series = Vec::from_iter(columns.filter(|column| !column.labels.is_empty()));
        let mut keys: IndexSet<&str> = match &self.keys[..] {
            [] => series.iter().flat_map(|it| it.labels.iter()).map(|(key, _)| key).collect(),
            given => given.iter().map(String::as_str).collect(),
        };
        keys.shift_remove(self.name_from.as_str());
        let mut names = IndexMap::<&str, &Column>::new();
        let mut groups = IndexMap::<Vec<Option<&str>>, IndexMap<&str, Vec<Value>>>::new();
        for column in series {
            let name = column.labels.get(&self.name_from).unwrap_or(Column::VALUE);
            names.entry(name).or_insert(column);
            let group = groups.entry(keys.iter().map(|key| column.labels.get(key)).collect());
            let samples = column.cells().filter(|cell| *cell != Value::Missing);
            group.or_default().entry(name).or_default().extend(samples);
        }
        let rows = groups.iter().flat_map(|(labels, values)| {
            (0..values.values().map(Vec::len).max().unwrap_or(0))
                .map(move |row| (labels, values, row))
        });
        let most = MAX_CELLS / (keys.len() + names.len()).max(1);
        if rows.clone().count() > most {
            context.notes.push(format!("Rows are left out; the limit is {MAX_CELLS} cells."));
        }
        let rows = rows.take(most);
        let labels = keys.iter().enumerate().map(|(index, key)| {
            let cells = rows.clone().map(|(labels, ..)| labels[index].map(Value::from));
            Column::new(key, ColumnKind::Text, cells.map(Option::unwrap_or_default).collect())
        });
        let values = names.iter().map(|(name, first)| {
            let cells = rows.clone().map(|(_, values, row)| values.get(name)?.get(row).cloned());
            Column::new(name, first.kind, cells.map(Option::unwrap_or_default).collect())
        });
        vec![Vec::from_iter(labels.chain(values)).into()]
    }
}
