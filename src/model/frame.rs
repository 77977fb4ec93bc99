//! What a source makes of a reply, ready for a panel.

use std::rc::Rc;

use super::{ColumnKind, Extent, Labels, Table, Value, extent};

/// More would be unreadable, and slow to draw.
pub const MAX_SERIES: usize = 500;
const MAX_ROWS: usize = 50_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub series: Vec<Series>,
    pub tables: Vec<Table>,
    /// The time that was asked for, which the samples need not fill.
    pub span: Option<(f64, f64)>,
    /// Its series are plain lists, whose times are only positions.
    pub is_untimed: bool,
    /// Things that the reader should know, such as data that was left out.
    pub notes: Vec<String>,
}

/// One quantity: its value now, and its past where that is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    pub name: String,
    /// What its source called it, before any legend or renaming.
    pub alias: Option<Rc<str>>,
    pub labels: Labels,
    /// The id of the panel's query that gave it.
    pub query: Rc<str>,
    pub current: Value,
    /// Milliseconds since 1970, strictly ascending.
    pub times: Vec<f64>,
    /// One for each time. NaN is a gap.
    pub values: Vec<f64>,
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

    /// The sample at `index`. The last may be a text, or have more digits than a float.
    pub fn cell(&self, index: usize) -> Value {
        match self.current {
            Value::Text(_) if index + 1 == self.values.len() => self.current.clone(),
            _ => self.values[index].into(),
        }
    }

    /// The last sample at or before `time`.
    pub fn at(&self, time: f64) -> Value {
        let after = self.times.partition_point(|at| *at <= time);
        after.checked_sub(1).map_or(Value::Missing, |index| self.values[index].into())
    }

    /// How long before its end it last had a value, if it has none there.
    pub fn silent_for(&self) -> Option<f64> {
        let last = self.values.iter().rposition(|value| !value.is_nan())?;
        Some(self.times.last()? - self.times[last]).filter(|silence| *silence > 0.0)
    }
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        self.series.is_empty() && self.tables.iter().all(|table| table.rows() == 0)
    }

    /// Of all its numbers.
    pub fn extent(&self) -> Extent {
        let columns = self.tables.iter().flat_map(|table| table.of_kind(ColumnKind::Number));
        let cells = columns.flat_map(|column| &column.cells).filter_map(Value::number);
        extent(&mut self.series.iter().flat_map(|series| &series.values).copied().chain(cells))
    }

    /// Adds the result of another of the panel's queries.
    pub fn extend(&mut self, other: Frame) {
        self.series.extend(other.series);
        self.tables.extend(other.tables);
        self.notes.extend(other.notes);
        self.is_untimed |= other.is_untimed;
        let spans = self.span.into_iter().chain(other.span);
        self.span = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    /// Keeps the first rows of what is to be one of its tables.
    pub fn limit_rows<T>(&mut self, rows: &mut Vec<T>) {
        if let Some(count @ 1..) = rows.len().checked_sub(MAX_ROWS) {
            self.notes.push(format!("{count} more rows are left out; the limit is {MAX_ROWS}."));
            rows.truncate(MAX_ROWS);
        }
    }

    pub fn note_left_out(&mut self, count: usize, limit: usize) {
        if count > 0 {
            self.notes.push(format!("{count} more series are left out; the limit is {limit}."));
        }
    }
}
