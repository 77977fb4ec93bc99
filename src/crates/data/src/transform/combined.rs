//! A frame that is filled from the rows of several.

use indexmap::IndexMap;

use super::step::shared_row_kind;
use crate::{
    frame::{Column, Frame, RowKind},
    value::Value,
};

/// Every frame can bring both rows and columns, so the result could otherwise take all memory.
pub(super) const MAX_CELLS: usize = 4_000_000;

/// The result while it is filled. A column ends at its last value.
pub(super) struct Combined {
    columns: Vec<(Column, Vec<Value>)>,
    row_kind: RowKind,
    rows: usize,
    left_out: usize,
}

impl Combined {
    /// Also gives, for each frame, the place of each of its columns.
    pub(super) fn for_tables(frames: &[Frame]) -> (Self, Vec<Vec<usize>>) {
        let (mut columns, mut by_name) = (Vec::new(), IndexMap::<&str, Vec<usize>>::new());
        let mut places = Vec::new();
        for frame in frames {
            let mut own = Vec::new();
            for column in &frame.columns {
                let twins = by_name.entry(&column.name).or_default();
                let free = twins.iter().copied().find(|place| !own.contains(place));
                own.push(free.unwrap_or_else(|| {
                    twins.push(columns.len());
                    columns.push((column.picked(&[]), Vec::new()));
                    columns.len() - 1
                }));
            }
            places.push(own);
        }
        (Self { columns, row_kind: shared_row_kind(frames), rows: 0, left_out: 0 }, places)
    }

    pub(super) fn add_row(&mut self) -> Option<usize> {
        if self.rows >= MAX_CELLS / self.columns.len().max(1) {
            self.left_out += 1;
            return None;
        }
        self.rows += 1;
        Some(self.rows - 1)
    }

    pub(super) fn agrees(&self, row: usize, values: &[(usize, Value)]) -> bool {
        values.iter().all(|(place, value)| {
            let cell = self.columns[*place].1.get(row);
            cell.is_none_or(|cell| cell == value || *cell == Value::Missing)
        })
    }

    pub(super) fn write(&mut self, row: usize, values: &[(usize, Value)]) {
        for (place, value) in values {
            let cells = &mut self.columns[*place].1;
            cells.resize(cells.len().max(row + 1), Value::Missing);
            cells[row].clone_from(value);
        }
    }

    pub(super) fn finish(self, notes: &mut Vec<String>) -> Frame {
        if self.left_out > 0 {
            let count = self.left_out;
            notes.push(format!("{count} more rows are left out; the limit is {MAX_CELLS} cells."));
        }
        let columns = self.columns.into_iter().map(|(column, mut cells)| {
            cells.resize(self.rows, Value::Missing);
            column.with_cells(cells)
        });
        Frame { columns: columns.collect(), row_kind: self.row_kind }
    }
}

/// Those that are not missing, each with its place in the result.
pub(super) fn values_of(frame: &Frame, row: usize, places: &[usize]) -> Vec<(usize, Value)> {
    let cells = frame.columns.iter().map(|column| column.get(row));
    places.iter().copied().zip(cells).filter(|(_, cell)| *cell != Value::Missing).collect()
}
