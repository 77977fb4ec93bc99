//! Several tables as one.

use crate::model::{Column, Map, Table, Value};

pub fn append(tables: Vec<Table>) -> Table {
    let (mut columns, mut rows) = (Vec::<Column>::new(), 0);
    for table in tables {
        let above = rows;
        rows += table.rows();
        for mut column in table.columns {
            let is_free =
                |known: &&mut Column| known.name == column.name && known.cells.len() == above;
            match columns.iter_mut().find(is_free) {
                Some(known) => known.cells.append(&mut column.cells),
                None => {
                    let cells = [vec![Value::Missing; above], column.cells].concat();
                    columns.push(Column { cells, ..column });
                }
            }
        }
        columns.iter_mut().for_each(|column| column.cells.resize(rows, Value::Missing));
    }
    Table { columns }
}

/// Rows that would overwrite each other's values stay apart.
pub fn merge(mut tables: Vec<Table>) -> Table {
    tables.retain(|table| table.rows() > 0);
    let names = tables.iter().take(1).flat_map(|table| &table.columns).map(|column| &column.name);
    let shared: Vec<String> = names
        .filter(|name| tables.iter().all(|table| table.column(name).is_some()))
        .cloned()
        .collect();
    let is_single = tables.len() < 2;
    let mut all = append(tables);
    if is_single {
        return all;
    }
    let (mut rows_by_key, mut kept) = (Map::<Vec<String>, Vec<usize>>::default(), 0);
    for row in 0..all.rows() {
        let keys = all.columns.iter().filter(|column| shared.contains(&column.name));
        let key = keys.map(|column| column.cells[row].to_string()).collect();
        let candidates = rows_by_key.get_or_insert_with(key, Vec::new);
        let agrees = |other: &usize| {
            let mut pairs =
                all.columns.iter().map(|column| (&column.cells[row], &column.cells[*other]));
            pairs.all(|(a, b)| a == b || *a == Value::Missing || *b == Value::Missing)
        };
        let into = candidates.iter().copied().find(agrees).unwrap_or_else(|| {
            candidates.push(kept);
            kept += 1;
            kept - 1
        });
        for Column { cells, .. } in &mut all.columns {
            let cell = std::mem::take(&mut cells[row]);
            if cell != Value::Missing {
                cells[into] = cell;
            }
        }
    }
    all.columns.iter_mut().for_each(|column| column.cells.truncate(kept));
    all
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
        let both = append(vec![
            table([("a", &[1.0]), ("b", &[1.0])]),
            table([("b", &[2.0]), ("c", &[2.0])]),
        ]);
        assert_eq!(cells(both), [[Some(1.0), None], [Some(1.0), Some(2.0)], [None, Some(2.0)]]);
    }

    #[test]
    fn rows_that_agree_in_the_shared_columns_become_one() {
        let first = table([("host", &[1.0, 2.0]), ("cpu", &[10.0, 20.0])]);
        let second = table([("host", &[2.0, 3.0]), ("ram", &[200.0, 300.0])]);
        assert_eq!(
            cells(merge(vec![first, second])),
            [
                [Some(1.0), Some(2.0), Some(3.0)],
                [Some(10.0), Some(20.0), None],
                [None, Some(200.0), Some(300.0)]
            ]
        );
    }
}
