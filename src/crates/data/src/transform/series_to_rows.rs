//! A row for each sample of each series, the newest first. Tables stay as they are.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step},
};
use crate::{
    frame::{Column, ColumnKind, Frame, RowKind},
    value::Value,
};

struct SeriesToRows;

pub(super) fn build(_: &Settings) -> Built {
    Ok(Rc::new(SeriesToRows))
}

impl Step for SeriesToRows {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let is_table = |frame: &Frame| {
            frame.row_kind == RowKind::Sample
                && frame.rows() > 0
                && (frame.columns.len() > 2 || frame.time_column().is_none())
        };
        if frames.iter().any(is_table) {
            return frames;
        }
        context.note_untimed(&frames);
        let (mut times, mut names, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for frame in &frames {
            let Some(clock) = frame.time_column() else { continue };
            for column in frame.number_columns() {
                let name = Value::from(column.name.as_str());
                for (time, value) in clock.cells().zip(column.cells()) {
                    if value != Value::Missing {
                        times.push(time);
                        names.push(name.clone());
                        values.push(value);
                    }
                }
            }
        }
        let columns = vec![
            Column::new(Column::TIME, ColumnKind::Time, times),
            Column::new("Metric", ColumnKind::Text, names),
            Column::new(Column::VALUE, ColumnKind::Number, values),
        ];
        let mut frame = Frame::from(columns);
        frame.sort_rows(Column::TIME, true);
        vec![frame]
    }
}
