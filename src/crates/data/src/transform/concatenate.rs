//! Frames side by side, with their rows matched by position.

use std::rc::Rc;

use super::{
    combined::MAX_CELLS,
    join::number_twins,
    settings::Settings,
    step::{Built, Context, Step, shared_row_kind},
};
use crate::frame::{ColumnKind, Frame};

struct Concatenate;

pub(super) fn build(_: &Settings) -> Built {
    Ok(Rc::new(Concatenate))
}

impl Step for Concatenate {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        if frames.len() < 2 {
            return frames;
        }
        let columns = || frames.iter().flat_map(|frame| &frame.columns);
        let longest = frames.iter().map(Frame::rows).max().unwrap_or_default();
        let rows = Vec::from_iter(0..longest.min(MAX_CELLS / columns().count().max(1)));
        if rows.len() < longest {
            context.notes.push(format!("Rows are left out; the limit is {MAX_CELLS} cells."));
        }
        let mut all = Vec::from_iter(columns().map(|column| column.picked(&rows)));
        number_twins(&mut all);
        // As in Grafana, times keep their names.
        for (own, old) in
            all.iter_mut().zip(columns()).filter(|(_, old)| old.kind == ColumnKind::Time)
        {
            own.name.clone_from(&old.name);
        }
        vec![Frame { columns: all, row_kind: shared_row_kind(&frames) }]
    }
}
