//! What every kind of transformation implements.

use std::{mem::discriminant, rc::Rc};

use super::settings::SettingsError;
use crate::{
    frame::{Frame, RowKind},
    pattern::Pattern,
    time::Offset,
};

/// What a step is given beside its frames.
pub struct Context<'a> {
    /// Of the zone in which a bare date starts.
    pub offset: Offset<'a>,
    /// For what would otherwise pass for a whole answer.
    pub notes: &'a mut Vec<String>,
}

impl Context<'_> {
    /// For a step that drops the frames which `lacks` picks. Only records are known to have all their columns.
    pub(super) fn note_left_out(
        &mut self,
        frames: &[Frame],
        lacks: &dyn Fn(&Frame) -> bool,
        cause: &str,
    ) {
        let records = frames.iter().filter(|it| it.row_kind == RowKind::Record && it.rows() > 0);
        self.notes.extend(records.filter(|frame| lacks(frame)).map(|frame| {
            format!("A transformation leaves out query {}. {cause}", frame.values().query)
        }));
    }

    pub(super) fn note_untimed(&mut self, frames: &[Frame]) {
        let cause = "It has no column of times, which a to_time step can make.";
        self.note_left_out(frames, &|frame| frame.time_column().is_none(), cause);
    }
}

pub(super) type Built = Result<Rc<dyn Step>, SettingsError>;

pub(super) trait Step {
    /// There is at least one frame.
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame>;

    /// The columns that it works on by name.
    fn needed_columns(&self) -> Vec<&String> {
        Vec::new()
    }

    /// Whether it would give other numbers, and not none, if a column were not there.
    fn goes_on_without(&self) -> bool {
        false
    }

    /// Whether it picks or sums up rows, whichever columns they have.
    fn works_on_rows(&self) -> bool {
        false
    }

    /// Whether it first puts the frames side by side, with their rows matched by time.
    fn matches_times(&self) -> bool {
        false
    }
}

/// For a step that treats each frame by itself.
pub(super) fn each_frame(mut frames: Vec<Frame>, change: impl FnMut(&mut Frame)) -> Vec<Frame> {
    frames.iter_mut().for_each(change);
    frames
}

pub(super) fn is_from(frame: &Frame, query_ids: &Pattern) -> bool {
    frame.columns.iter().any(|column| query_ids.is_match(&column.query))
}

/// What frames that are put together have for rows.
pub(super) fn shared_row_kind(frames: &[Frame]) -> RowKind {
    let kinds = || frames.iter().map(|frame| &frame.row_kind);
    let first = kinds().find(|kind| matches!(kind, RowKind::Poll { is_reduced: true, .. }));
    let is_alike = |first: &&RowKind| kinds().all(|kind| discriminant(kind) == discriminant(first));
    first.or(kinds().next()).filter(is_alike).cloned().unwrap_or_default()
}
