//! What a panel wants read out of a reply.

use lookout_data::{Millis, Offset, Reducer, Selection};

/// What a panel asks of the selection.
#[derive(Clone, Copy)]
pub(super) struct ReadOptions<'a> {
    pub selection: &'a Selection,
    pub reducer: Reducer,
    pub shows_states: bool,
    /// It is about the parts of a whole, so the entries of an object are never made one figure.
    pub shows_parts: bool,
    /// If not, an object whose keys are dates has a value for each key.
    pub looks_back: bool,
    pub has_time_axis: bool,
    pub cut: Option<Cut>,
    pub offset: Offset<'a>,
}

/// Which of them a panel is to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cut {
    Between(f64, f64),
    /// Those that are at least this much older than the latest.
    EarlierBy(Millis),
}
