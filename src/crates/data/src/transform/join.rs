//! Frames side by side, with rows matched by a column or else by their time.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{
    settings::{JoinMode, Settings},
    step::{Built, Context, Step, shared_row_kind},
};
use crate::{
    frame::{Column, ColumnKind, Frame},
    group::group_by,
    sort::sort_by,
    value::Value,
};

/// Rows with equal keys multiply, so a join could otherwise take all memory.
const MAX_JOINED_ROWS: usize = 200_000;

struct Join {
    by: Option<String>,
    mode: JoinMode,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Join { by: settings.by.clone(), mode: settings.mode.unwrap_or_default() }))
}

impl Step for Join {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        if frames.len() == 1 {
            return frames;
        }
        let lacks_key = |frame: &Frame| key_of(frame, self.by.as_deref()).is_none();
        match &self.by {
            None => context.note_untimed(&frames),
            // That no frame has it is said of every step.
            Some(_) if frames.iter().all(lacks_key) => {}
            Some(by) => {
                context.note_left_out(&frames, &lacks_key, &format!("It has no column \"{by}\"."))
            }
        }
        let joined = join(frames, self.by.as_deref(), self.mode);
        if joined.rows() >= MAX_JOINED_ROWS {
            context.notes.push(format!("A join stops at {MAX_JOINED_ROWS} rows."));
        }
        vec![joined]
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.by.iter().collect()
    }
}

fn key_of(frame: &Frame, by: Option<&str>) -> Option<usize> {
    let is_key =
        |column: &Column| by.map_or(column.kind == ColumnKind::Time, |by| column.is_called(by));
    frame.columns.iter().position(is_key)
}

/// Joins several frames if each has a time, and leaves them apart otherwise.
pub fn join_by_time(frames: Vec<Frame>) -> Vec<Frame> {
    let is_joinable = frames.len() > 1 && frames.iter().all(|frame| key_of(frame, None).is_some());
    if is_joinable { vec![join(frames, None, JoinMode::Outer)] } else { frames }
}

/// Frames of one row each need no key to stand side by side.
pub fn join_single_rows(frames: Vec<Frame>) -> Vec<Frame> {
    if frames.len() < 2 || frames.iter().any(|frame| frame.rows() != 1) {
        return frames;
    }
    let mut columns: Vec<Column> = frames.into_iter().flat_map(|frame| frame.columns).collect();
    number_twins(&mut columns);
    vec![columns.into()]
}

/// A frame without the key is left out.
fn join(frames: Vec<Frame>, by: Option<&str>, mode: JoinMode) -> Frame {
    let mut joined = Frame { columns: Vec::new(), row_kind: shared_row_kind(&frames) };
    let count = frames.len();
    let keyed = frames
        .into_iter()
        .filter_map(|mut frame| Some((frame.columns.remove(key_of(&frame, by)?), frame)));
    let keyed: Vec<(Column, Frame)> = keyed.collect();
    let lacks_one = keyed.len() < count;
    // Series of one range share their times, and so do the rows of instant queries.
    let are_aligned =
        mode == JoinMode::Outer && keyed.iter().all(|(key, _)| key.has_cells_of(&keyed[0].0));
    for (key, mut frame) in keyed {
        if are_aligned {
            joined.columns.extend(joined.columns.is_empty().then_some(key));
            joined.columns.append(&mut frame.columns);
        } else if joined.columns.is_empty() {
            if mode == JoinMode::Outer {
                joined.columns.push(key.picked(&[]));
                attach(&mut joined, key, frame, mode);
            } else {
                joined.columns = [key].into_iter().chain(frame.columns).collect();
            }
        } else {
            attach(&mut joined, key, frame, mode);
        }
    }
    if mode == JoinMode::Inner && lacks_one {
        joined.pick_rows(&[]);
    }
    let is_ordered = |key: &&Column| {
        key.kind != ColumnKind::Text || !are_aligned && key.cells().all(|cell| cell.is_numeric())
    };
    if let (JoinMode::Outer, Some(key)) = (mode, joined.columns.first().filter(is_ordered)) {
        let name = key.name.clone();
        joined.sort_rows(&name, false);
    }
    number_twins(&mut joined.columns);
    joined
}

fn attach(joined: &mut Frame, key: Column, mut frame: Frame, mode: JoinMode) {
    // There may be hundreds of series with the same times.
    if mode == JoinMode::Outer && joined.columns[0].has_cells_of(&key) {
        return joined.columns.append(&mut frame.columns);
    }
    let (left, right) = pair_rows(&joined.columns[0], &key, mode);
    joined.pick_rows(&left);
    let keys = joined.columns[0].cells().zip(&right);
    let keys = keys.map(|(cell, row)| if cell == Value::Missing { key.get(*row) } else { cell });
    joined.columns[0] = joined.columns[0].with_cells(keys.collect());
    frame.pick_rows(&right);
    joined.columns.append(&mut frame.columns);
}

/// For each row of the result, its row on either side.
fn pair_rows(left: &Column, right: &Column, mode: JoinMode) -> (Vec<usize>, Vec<usize>) {
    const NONE: usize = usize::MAX;
    let mut by_key = IndexMap::<String, Vec<usize>>::new();
    for (row, key) in right.cells().enumerate() {
        let rows = by_key.entry(key.to_string()).or_default();
        if mode == JoinMode::Outer {
            rows.clear();
        }
        rows.push(row);
    }
    let mut is_unmatched = vec![false; right.len()];
    by_key.values().flatten().for_each(|row| is_unmatched[*row] = true);
    let (mut lefts, mut rights) = (Vec::new(), Vec::new());
    for (row, key) in left.cells().enumerate() {
        let alone: &[usize] = if mode == JoinMode::Inner { &[] } else { &[NONE] };
        let partners = by_key.get(&key.to_string()).map_or(alone, Vec::as_slice);
        for partner in partners.iter().take(MAX_JOINED_ROWS.saturating_sub(lefts.len())) {
            lefts.push(row);
            rights.push(*partner);
            is_unmatched.get_mut(*partner).into_iter().for_each(|flag| *flag = false);
        }
    }
    if mode == JoinMode::Full {
        // The pairs come first.
        let mut pairs: Vec<_> = lefts.into_iter().zip(rights).collect();
        sort_by(&mut pairs, |a, b| (a.1 == NONE).cmp(&(b.1 == NONE)));
        (lefts, rights) = pairs.into_iter().unzip();
    }
    if mode != JoinMode::Inner {
        rights.extend(by_key.values().flatten().filter(|row| is_unmatched[**row]));
        lefts.resize(rights.len(), NONE);
    }
    (lefts, rights)
}

/// Two columns called `job` become `job 1` and `job 2`.
pub(super) fn number_twins(columns: &mut [Column]) {
    let groups = group_by(0..columns.len(), |index| columns[*index].name.clone());
    for (_, twins) in groups.into_iter().filter(|(_, twins)| twins.len() > 1) {
        for (number, index) in (1..).zip(twins) {
            let column = &mut columns[index];
            column.rename(format!("{} {number}", column.name));
        }
    }
}
