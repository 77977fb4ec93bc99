//! Shrinks each column to a cell for each summary.

use std::rc::Rc;

use super::{
    settings::{Settings, Summary},
    step::{Built, Context, Step, each_frame},
};
use crate::frame::{ColumnKind, Frame, RowKind};

struct Collapse {
    summaries: Vec<Summary>,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Collapse { summaries: settings.summaries()? }))
}

impl Step for Collapse {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| collapse(frame, &self.summaries))
    }

    fn works_on_rows(&self) -> bool {
        self.summaries.iter().any(|summary| !summary.reduce.depends_on_order())
    }
}

fn collapse(frame: &mut Frame, summaries: &[Summary]) {
    frame.columns.retain(|column| column.kind != ColumnKind::Time);
    for column in &mut frame.columns {
        *column = column
            .with_cells(summaries.iter().map(|summary| summary.reduce.apply(column)).collect());
    }
    frame.row_kind = RowKind::Sample;
}
