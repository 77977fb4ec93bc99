//! Turns rows into columns.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, ColumnKind, Frame, MAX_SERIES, Role},
    value::Value,
};

struct Transpose {
    /// Of the column that lists the old ones.
    heading: String,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Transpose { heading: settings.name.clone().unwrap_or_else(|| "Field".into()) }))
}

impl Step for Transpose {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| *frame = self.transposed(frame, context))
    }

    fn works_on_rows(&self) -> bool {
        true
    }
}

impl Transpose {
    fn transposed(&self, frame: &Frame, context: &mut Context) -> Frame {
        let (headings, rest) = match &frame.columns[..] {
            [first, rest @ ..] if matches!(first.kind, ColumnKind::Text | ColumnKind::Time) => {
                (Some(first), rest)
            }
            all => (None, all),
        };
        let heading = |row: usize| match headings.map(|column| (column, column.get(row))) {
            Some((column, Value::Number(time))) if column.kind == ColumnKind::Time => {
                column.time_text(time as i64, context.offset)
            }
            Some((_, cell)) => cell.to_string(),
            None => format!("{} {}", Column::VALUE, row + 1),
        };
        let shared_kind = rest.first().map(|column| column.kind);
        let kind = shared_kind.filter(|kind| rest.iter().all(|column| column.kind == *kind));
        let turned = (0..frame.rows().min(MAX_SERIES)).map(|row| {
            let cells = rest.iter().map(|column| column.get(row)).collect();
            Column::new(&heading(row), kind.unwrap_or(ColumnKind::Text), cells)
        });
        let names = rest.iter().map(|column| column.name.as_str().into()).collect();
        let names = Column::new(&self.heading, ColumnKind::Text, names).with_role(Role::Name);
        let columns = Vec::from_iter([names].into_iter().chain(turned));
        if frame.rows() > MAX_SERIES {
            context.notes.push(format!("Only the first {MAX_SERIES} rows become columns."));
        }
        columns.into()
    }
}
