//! As `append`, but rows that agree in the columns that all frames have become one.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{
    combined::{Combined, values_of},
    settings::Settings,
    step::{Built, Context, Step},
};
use crate::frame::{Column, Frame};

/// A row is compared with each earlier one that has its key, which takes quadratic time.
const MAX_CANDIDATES: usize = 1_000;

struct Merge {
    by_first_names: bool,
    /// A row goes into every row that it agrees with.
    into_all: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Merge { by_first_names: settings.first_names, into_all: settings.all }))
}

impl Step for Merge {
    fn apply(&self, mut frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let is_shared = |column: &Column| {
            frames
                .iter()
                .all(|frame| frame.columns.iter().any(|it| it.first_name() == column.first_name()))
        };
        if self.by_first_names && (frames.len() == 1 || !frames[0].columns.iter().any(is_shared)) {
            return frames;
        }
        let mut legends = IndexMap::new();
        let columns = frames.iter_mut().flat_map(|frame| &mut frame.columns);
        for column in columns.filter(|_| self.by_first_names) {
            let first = column.first_name().to_owned();
            let shown = std::mem::replace(&mut column.name, first);
            let is_series = !std::mem::take(&mut column.labels).is_empty();
            legends.entry(column.name.clone()).or_insert(is_series.then_some(shown));
            column.alias = None;
        }
        let mut merged = merge(frames, self.into_all, context.notes);
        for column in &mut merged.columns {
            legends
                .swap_remove(&column.name)
                .flatten()
                .into_iter()
                .for_each(|it| column.rename(it));
        }
        vec![merged]
    }
}

/// Rows that would overwrite each other's values stay apart. A frame without rows keeps its columns.
fn merge(mut frames: Vec<Frame>, into_all: bool, notes: &mut Vec<String>) -> Frame {
    frames.retain(|frame| !frame.columns.is_empty());
    if frames.len() < 2 {
        return frames.pop().unwrap_or_default();
    }
    let filled = || frames.iter().filter(|frame| frame.rows() > 0);
    let names = filled().take(1).flat_map(|first| &first.columns).map(|column| &column.name);
    let shared: Vec<&String> =
        names.filter(|name| filled().all(|frame| frame.column(name).is_some())).collect();
    let (mut all, places) = Combined::for_tables(&frames);
    let (mut rows_by_key, mut is_crowded) = (IndexMap::<Vec<String>, Vec<usize>>::new(), false);
    for (frame, places) in frames.iter().zip(&places) {
        let keys: Vec<&Column> = shared.iter().filter_map(|name| frame.column(name)).collect();
        for row in 0..frame.rows() {
            let key = keys.iter().map(|column| column.get(row).to_string()).collect();
            let candidates = rows_by_key.entry(key).or_default();
            let values = values_of(frame, row, places);
            let compared = candidates.iter().copied().take(MAX_CANDIDATES);
            let agreeing = compared.filter(|other| all.agrees(*other, &values));
            let mut into = Vec::from_iter(agreeing.take(if into_all { usize::MAX } else { 1 }));
            if into.is_empty() {
                is_crowded |= candidates.len() > MAX_CANDIDATES;
                into.extend(all.add_row().inspect(|added| candidates.push(*added)));
            }
            is_crowded |= into_all && candidates.len() > MAX_CANDIDATES + 1;
            into.into_iter().for_each(|row| all.write(row, &values));
        }
    }
    if is_crowded {
        notes.push(format!(
            "Some rows may not be merged: over {MAX_CANDIDATES} agree in the shared columns."
        ));
    }
    all.finish(notes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{frame::ColumnKind, transform::append::append};

    fn frame(columns: [(&str, &[f64]); 2]) -> Frame {
        let column = |(name, cells): (&str, &[f64])| {
            Column::new(name, ColumnKind::Number, cells.iter().map(|cell| (*cell).into()).collect())
        };
        Vec::from(columns.map(column)).into()
    }

    fn cells(frame: Frame) -> Vec<Vec<Option<f64>>> {
        frame
            .columns
            .iter()
            .map(|column| column.cells().map(|cell| cell.number()).collect())
            .collect()
    }

    #[test]
    fn tables_of_two_queries_line_up_by_column_name() {
        let both = append(
            &[frame([("a", &[1.0]), ("b", &[1.0])]), frame([("b", &[2.0]), ("c", &[2.0])])],
            &mut Vec::new(),
        );
        assert_eq!(cells(both), [[Some(1.0), None], [Some(1.0), Some(2.0)], [None, Some(2.0)]]);
    }

    #[test]
    fn rows_that_agree_in_the_shared_columns_become_one() {
        let first = frame([("host", &[1.0, 2.0]), ("cpu", &[10.0, 20.0])]);
        let second = frame([("host", &[2.0, 3.0]), ("ram", &[200.0, 300.0])]);
        assert_eq!(
            cells(merge(vec![first, second], false, &mut Vec::new())),
            [
                [Some(1.0), Some(2.0), Some(3.0)],
                [Some(10.0), Some(20.0), None],
                [None, Some(200.0), Some(300.0)]
            ]
        );
    }

    #[test]
    fn two_columns_of_one_name_stay_two() {
        let twins = |cell| frame([("a", &[cell]), ("a", &[-cell])]);
        let both = append(&[twins(1.0), twins(2.0)], &mut Vec::new());
        assert_eq!(cells(both), [[Some(1.0), Some(2.0)], [Some(-1.0), Some(-2.0)]]);
    }

    fn series(count: usize, samples: usize) -> Vec<Frame> {
        let times: Vec<f64> = (0..samples).map(|time| time as f64).collect();
        (0..count).map(|name| frame([("Time", &times), (&name.to_string(), &times)])).collect()
    }

    #[test]
    fn hundreds_of_series_merge_whole_into_a_row_for_each_time() {
        let mut notes = Vec::new();
        let merged = merge(series(500, 400), false, &mut notes);
        assert_eq!((merged.rows(), merged.columns.len(), notes.len()), (400, 501, 0));
        assert!(merged.columns.iter().all(|column| column.has_cells_of(&merged.columns[0])));
    }

    #[test]
    fn rows_past_the_limit_of_cells_are_left_out_and_counted() {
        let mut notes = Vec::new();
        assert_eq!(append(&series(499, 100), &mut notes).rows(), 8_000);
        assert_eq!(notes, ["41900 more rows are left out; the limit is 4000000 cells."]);
    }

    #[test]
    fn rows_of_a_crowded_key_keep_their_values_and_get_a_note() {
        let merged = |rows: usize| {
            let numbers: Vec<f64> = (0..rows).map(|row| row as f64).collect();
            let named = |name| frame([("Time", &vec![0.0; rows]), (name, &numbers)]);
            let mut notes = Vec::new();
            let merged = merge(vec![named("a"), named("b")], false, &mut notes);
            assert!(merged.columns[1..].iter().all(|column| column.numbers().eq(numbers.clone())));
            (merged.rows(), notes.len())
        };
        assert_eq!(merged(1_000), (1_000, 0));
        assert_eq!(merged(1_200), (1_400, 1));
    }
}
