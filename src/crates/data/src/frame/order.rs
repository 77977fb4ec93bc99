//! The order of a frame's rows.

use std::cmp::Ordering;

use super::{Frame, column::Column};
use crate::{sort::sorted_indices, value::SortKey};

impl Column {
    /// Its rows in the order of their cells. Missing values come last either way.
    pub fn order(&self, descending: bool) -> Vec<usize> {
        let keys: Vec<SortKey> = self.cells().map(|cell| cell.sort_key()).collect();
        sorted_indices(keys.len(), &|a, b| {
            let (a, b) = (&keys[a], &keys[b]);
            let order = a.partial_cmp(b).unwrap_or(Ordering::Equal);
            let are_present = !matches!(a, SortKey::Missing) && !matches!(b, SortKey::Missing);
            if descending && are_present { order.reverse() } else { order }
        })
    }
}

impl Frame {
    /// Without a column of that name it stays as it is.
    pub fn sort_rows(&mut self, column: &str, descending: bool) {
        if let Some(rows) = self.column(column).map(|column| column.order(descending)) {
            self.pick_rows(&rows);
        }
    }
}
