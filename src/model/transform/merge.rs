//! Several tables as one.

use crate::model::{Column, Map, Table, Value};

/// Every table can bring both rows and columns, so the result could otherwise take all memory.
const MAX_CELLS: usize = 4_000_000;
/// A row is compared with each earlier one that has its key, which takes quadratic time.
const MAX_CANDIDATES: usize = 1_000;

/// The result while it is filled. A column ends at its last value.
struct Combined {
    columns: Vec<Column>,
    rows: usize,
    left_out: usize,
}

impl Combined {
    /// Also gives, for each table, the place of each of its columns.
    fn for_tables(tables: &[Table]) -> (Self, Vec<Vec<usize>>) {
        let (mut columns, mut by_name) = (Vec::new(), Map::<Vec<String>, Vec<usize>>::default());
        let mut places = Vec::new();
        for table in tables {
            let mut own = Vec::new();
            for column in &table.columns {
                let twins = by_name.get_or_insert_with(vec![column.name.clone()], Vec::new);
                let free = twins.iter().copied().find(|place| !own.contains(place));
                own.push(free.unwrap_or_else(|| {
                    twins.push(columns.len());
                    columns.push(column.picked(&[]));
                    columns.len() - 1
                }));
            }
            places.push(own);
        }
        (Self { columns, rows: 0, left_out: 0 }, places)
    }

    fn add_row(&mut self) -> Option<usize> {
        if self.rows >= MAX_CELLS / self.columns.len() {
            self.left_out += 1;
            return None;
        }
        self.rows += 1;
        Some(self.rows - 1)
    }

    fn agrees(&self, row: usize, values: &[(usize, &Value)]) -> bool {
        values.iter().all(|(place, value)| {
            let cell = self.columns[*place].cells.get(row);
            cell.is_none_or(|cell| cell == *value || *cell == Value::Missing)
        })
    }

    fn write(&mut self, row: usize, values: &[(usize, &Value)]) {
        for (place, value) in values {
            let cells = &mut self.columns[*place].cells;
            cells.resize(cells.len().max(row + 1), Value::Missing);
            cells[row].clone_from(value);
        }
    }

    fn finish(mut self, notes: &mut Vec<String>) -> Table {
        if self.left_out > 0 {
            let count = self.left_out;
            notes.push(format!("{count} more rows are left out; the limit is {MAX_CELLS} cells."));
        }
        self.columns.iter_mut().for_each(|column| column.cells.resize(self.rows, Value::Missing));
        Table { columns: self.columns }
    }
}

/// Those that are not missing, each with its place in the result.
fn values_of<'a>(table: &'a Table, row: usize, places: &[usize]) -> Vec<(usize, &'a Value)> {
    let cells = table.columns.iter().map(|column| &column.cells[row]);
    places.iter().copied().zip(cells).filter(|(_, cell)| **cell != Value::Missing).collect()
}

pub fn append(tables: &[Table], notes: &mut Vec<String>) -> Table {
    let (mut all, places) = Combined::for_tables(tables);
    for (table, places) in tables.iter().zip(&places) {
        for row in 0..table.rows() {
            if let Some(into) = all.add_row() {
                all.write(into, &values_of(table, row, places));
            }
        }
    }
    all.finish(notes)
}

/// Rows that would overwrite each other's values stay apart.
pub fn merge(mut tables: Vec<Table>, notes: &mut Vec<String>) -> Table {
    tables.retain(|table| table.rows() > 0);
    let [first, _, ..] = &tables[..] else { return tables.pop().unwrap_or_default() };
    let names = first.columns.iter().map(|column| &column.name);
    let shared: Vec<&String> =
        names.filter(|name| tables.iter().all(|table| table.column(name).is_some())).collect();
    let (mut all, places) = Combined::for_tables(&tables);
    let (mut rows_by_key, mut is_crowded) = (Map::<Vec<String>, Vec<usize>>::default(), false);
    for (table, places) in tables.iter().zip(&places) {
        let keys: Vec<&Column> = shared.iter().filter_map(|name| table.column(name)).collect();
        for row in 0..table.rows() {
            let key = keys.iter().map(|column| column.cells[row].to_string()).collect();
            let candidates = rows_by_key.get_or_insert_with(key, Vec::new);
            let values = values_of(table, row, places);
            let mut compared = candidates.iter().copied().take(MAX_CANDIDATES);
            let into = compared.find(|other| all.agrees(*other, &values)).or_else(|| {
                is_crowded |= candidates.len() > MAX_CANDIDATES;
                all.add_row().inspect(|added| candidates.push(*added))
            });
            if let Some(into) = into {
                all.write(into, &values);
            }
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
    use crate::model::ColumnKind;

    fn table(columns: [(&str, &[f64]); 2]) -> Table {
        let column = |(name, cells): (&str, &[f64])| {
            Column::new(name, ColumnKind::Number, cells.iter().map(|cell| (*cell).into()).collect())
        };
        Table { columns: columns.map(column).into() }
    }

    fn cells(table: Table) -> Vec<Vec<Option<f64>>> {
        table
            .columns
            .iter()
            .map(|column| column.cells.iter().map(Value::number).collect())
            .collect()
    }

    #[test]
    fn tables_of_two_queries_line_up_by_column_name() {
        let both = append(
            &[table([("a", &[1.0]), ("b", &[1.0])]), table([("b", &[2.0]), ("c", &[2.0])])],
            &mut Vec::new(),
        );
        assert_eq!(cells(both), [[Some(1.0), None], [Some(1.0), Some(2.0)], [None, Some(2.0)]]);
    }

    #[test]
    fn rows_that_agree_in_the_shared_columns_become_one() {
        let first = table([("host", &[1.0, 2.0]), ("cpu", &[10.0, 20.0])]);
        let second = table([("host", &[2.0, 3.0]), ("ram", &[200.0, 300.0])]);
        assert_eq!(
            cells(merge(vec![first, second], &mut Vec::new())),
            [
                [Some(1.0), Some(2.0), Some(3.0)],
                [Some(10.0), Some(20.0), None],
                [None, Some(200.0), Some(300.0)]
            ]
        );
    }

    #[test]
    fn two_columns_of_one_name_stay_two() {
        let twins = |cell| table([("a", &[cell]), ("a", &[-cell])]);
        let both = append(&[twins(1.0), twins(2.0)], &mut Vec::new());
        assert_eq!(cells(both), [[Some(1.0), Some(2.0)], [Some(-1.0), Some(-2.0)]]);
    }

    fn series(count: usize, samples: usize) -> Vec<Table> {
        let times: Vec<f64> = (0..samples).map(|time| time as f64).collect();
        (0..count).map(|name| table([("Time", &times), (&name.to_string(), &times)])).collect()
    }

    #[test]
    fn hundreds_of_series_merge_whole_into_a_row_for_each_time() {
        let mut notes = Vec::new();
        let merged = merge(series(500, 400), &mut notes);
        assert_eq!((merged.rows(), merged.columns.len(), notes.len()), (400, 501, 0));
        assert!(merged.columns.iter().all(|column| column.cells == merged.columns[0].cells));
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
            let named = |name| table([("Time", &vec![0.0; rows]), (name, &numbers)]);
            let mut notes = Vec::new();
            let merged = merge(vec![named("a"), named("b")], &mut notes);
            assert!(merged.columns[1..].iter().all(|column| column.numbers().eq(numbers.clone())));
            (merged.rows(), notes.len())
        };
        assert_eq!(merged(1_000), (1_000, 0));
        assert_eq!(merged(1_200), (1_400, 1));
    }
}
