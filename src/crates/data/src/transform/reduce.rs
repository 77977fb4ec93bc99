//! A row for each column of numbers, with its name and optionally its labels.

use std::rc::Rc;

use indexmap::IndexSet;

use super::{
    append::append,
    settings::{Settings, Summary},
    step::{Built, Context, Step},
};
use crate::{
    frame::{Column, ColumnKind, Frame},
    value::Value,
};

struct Reduce {
    summaries: Vec<Summary>,
    with_labels: bool,
    by_first_names: bool,
    takes_texts: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Reduce {
        summaries: settings.summaries()?,
        with_labels: settings.labels,
        by_first_names: settings.first_names,
        takes_texts: settings.all,
    }))
}

impl Step for Reduce {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let cell = |name: &str, kind, value: Value| Column::new(name, kind, vec![value]);
        let mut rows = Vec::new();
        let is_taken = |column: &&Column| match column.kind {
            ColumnKind::Time => false,
            kind => self.takes_texts || kind == ColumnKind::Number && column.holds_values(),
        };
        let taken = || frames.iter().flat_map(|frame| &frame.columns).filter(is_taken);
        let labels = taken().filter(|_| self.with_labels).flat_map(|column| column.labels.iter());
        let labels: IndexSet<&str> = labels.map(|(label, _)| label).collect();
        for column in taken() {
            let name = if self.by_first_names { column.first_name() } else { &column.name };
            let mut columns = vec![cell("Field", ColumnKind::Text, name.into())];
            for label in &labels {
                let value = column.labels.get(label).map(Value::from).unwrap_or_default();
                columns.push(cell(label, ColumnKind::Text, value));
            }
            for summary in &self.summaries {
                let kind = summary.reduce.kind_for(column);
                columns.push(cell(&summary.heading(), kind, summary.reduce.apply(column)));
            }
            rows.push(Frame::from(columns));
        }
        vec![append(&rows, context.notes)]
    }

    fn works_on_rows(&self) -> bool {
        self.summaries.iter().any(|summary| !summary.reduce.depends_on_order())
    }
}
