//! Tables side by side.

use crate::model::{Column, ColumnKind, Map, Table, Value, group_by, keyword};

/// Rows with equal keys multiply, so a join could otherwise take all memory.
pub const MAX_JOINED_ROWS: usize = 200_000;

keyword! {
    #[derive(Default)]
    pub enum JoinMode {
        /// One row for each key, in their order. Of rows with one key, the last counts.
        #[default]
        Outer = "outer",
        /// Every pair of rows with a key that all tables have.
        Inner = "inner",
        /// Every pair, and the rows that have no partner.
        Full = "full",
    }
}

fn key_of(table: &Table, by: Option<&str>) -> Option<usize> {
    let is_key =
        |column: &Column| by.map_or(column.kind == ColumnKind::Time, |by| column.name == by);
    table.columns.iter().position(is_key)
}

/// Joins several tables if each has a time, and leaves them apart otherwise.
pub fn join_by_time(tables: Vec<Table>) -> Vec<Table> {
    let is_joinable = tables.len() > 1 && tables.iter().all(|table| key_of(table, None).is_some());
    if is_joinable { vec![join(tables, None, JoinMode::Outer)] } else { tables }
}

/// A table without the key is left out.
pub fn join(tables: Vec<Table>, by: Option<&str>, mode: JoinMode) -> Table {
    let mut joined = Table::default();
    for mut table in tables {
        let Some(key) = key_of(&table, by) else { continue };
        let key = table.columns.remove(key);
        if joined.columns.is_empty() {
            joined.columns.push(Column { cells: Vec::new(), ..key.clone() });
            attach(
                &mut joined,
                key,
                table,
                if mode == JoinMode::Inner { JoinMode::Full } else { mode },
            );
        } else {
            attach(&mut joined, key, table, mode);
        }
    }
    if let (JoinMode::Outer, Some(key)) = (mode, joined.columns.first()) {
        let name = key.name.clone();
        super::rows::sort(&mut joined, &name, false);
    }
    number_twins(&mut joined.columns);
    joined
}

fn attach(joined: &mut Table, key: Column, mut table: Table, mode: JoinMode) {
    // Series of one range share their times, and there may be hundreds of them.
    if mode == JoinMode::Outer && joined.columns[0].cells == key.cells {
        return joined.columns.append(&mut table.columns);
    }
    let (left, right) = pair_rows(&joined.columns[0].cells, &key.cells, mode);
    joined.pick_rows(&left);
    for (cell, row) in joined.columns[0].cells.iter_mut().zip(&right) {
        if let Some(own) = key.cells.get(*row) {
            cell.clone_from(own);
        }
    }
    table.pick_rows(&right);
    joined.columns.append(&mut table.columns);
}

/// For each row of the result, its row on either side.
fn pair_rows(left: &[Value], right: &[Value], mode: JoinMode) -> (Vec<usize>, Vec<usize>) {
    const NONE: usize = usize::MAX;
    let mut by_key = Map::<Vec<String>, Vec<usize>>::default();
    for (row, key) in right.iter().enumerate() {
        let rows = by_key.get_or_insert_with(vec![key.to_string()], Vec::new);
        if mode == JoinMode::Outer {
            rows.clear();
        }
        rows.push(row);
    }
    let mut is_unmatched = vec![false; right.len()];
    by_key.values().flatten().for_each(|row| is_unmatched[*row] = true);
    let (mut lefts, mut rights) = (Vec::new(), Vec::new());
    for (row, key) in left.iter().enumerate() {
        let alone: &[usize] = if mode == JoinMode::Inner { &[] } else { &[NONE] };
        let partners = by_key.get(&vec![key.to_string()]).map_or(alone, Vec::as_slice);
        for partner in partners.iter().take(MAX_JOINED_ROWS.saturating_sub(lefts.len())) {
            lefts.push(row);
            rights.push(*partner);
            is_unmatched.get_mut(*partner).into_iter().for_each(|flag| *flag = false);
        }
    }
    if mode != JoinMode::Inner {
        rights.extend((0..right.len()).filter(|row| is_unmatched[*row]));
        lefts.resize(rights.len(), NONE);
    }
    (lefts, rights)
}

/// Two columns called `job` become `job 1` and `job 2`.
fn number_twins(columns: &mut [Column]) {
    let groups = group_by(0..columns.len(), |index| vec![columns[*index].name.clone()]);
    for (_, twins) in groups.into_iter().filter(|(_, twins)| twins.len() > 1) {
        for (number, index) in (1..).zip(twins) {
            let column = &mut columns[index];
            column.rename(format!("{} {number}", column.name));
        }
    }
}
