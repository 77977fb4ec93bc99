//! What a source makes of a reply, ready for a panel.

use super::Value;

/// More would be unreadable, and slow to draw.
pub const MAX_SERIES: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub series: Vec<Series>,
    pub table: Table,
    /// Things that the reader should know, such as data that was left out.
    pub notes: Vec<String>,
}

/// One quantity: its value now, and its past where that is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    pub name: String,
    pub current: Value,
    /// Milliseconds since 1970, strictly ascending.
    pub times: Vec<f64>,
    /// One for each time. NaN is a gap.
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub cells: Vec<Value>,
}

impl Series {
    /// Adds a sample, after a gap if it comes more than `longest_step` after the last.
    pub fn push(&mut self, time: f64, value: Option<f64>, longest_step: f64) {
        if let Some(last) = self.times.last().copied().filter(|last| time - last > longest_step) {
            self.push((last + time) / 2.0, None, f64::INFINITY);
        }
        self.times.push(time);
        self.values.push(value.unwrap_or(f64::NAN));
    }
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        self.series.is_empty() && self.table.rows() == 0
    }

    /// Adds the result of another of the panel's queries.
    pub fn extend(&mut self, other: Frame) {
        self.series.extend(other.series);
        self.table.append(other.table);
        self.notes.extend(other.notes);
    }
}

impl Table {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    /// Puts `other`'s rows below these, matching columns by name.
    fn append(&mut self, other: Table) {
        let (above, total) = (self.rows(), self.rows() + other.rows());
        for Column { name, cells } in other.columns {
            match self.columns.iter_mut().find(|column| column.name == name) {
                Some(column) => column.cells.extend(cells),
                None => {
                    let cells = [vec![Value::Missing; above], cells].concat();
                    self.columns.push(Column { name, cells });
                }
            }
        }
        for column in &mut self.columns {
            column.cells.resize(total, Value::Missing);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_of_two_queries_line_up_by_column_name() {
        let table = |names: [&str; 2], value: f64| Table {
            columns: names
                .map(|name| Column { name: name.into(), cells: vec![value.into()] })
                .into(),
        };
        let mut both = table(["a", "b"], 1.0);
        both.append(table(["b", "c"], 2.0));
        let cells: Vec<Vec<_>> = (both.columns.iter())
            .map(|column| column.cells.iter().map(Value::number).collect())
            .collect();
        assert_eq!(cells, [[Some(1.0), None], [Some(1.0), Some(2.0)], [None, Some(2.0)]]);
    }
}
