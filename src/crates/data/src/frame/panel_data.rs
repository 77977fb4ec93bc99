//! All that a panel is given to draw.

use super::{Frame, column::ColumnKind};
use crate::{labels::Labels, time::Millis};

/// More would be unreadable, and slow to draw.
pub const MAX_SERIES: usize = 500;
/// Of a table. A reducer runs over all.
pub const MAX_ROWS: usize = 50_000;

/// The lowest and the highest of some numbers.
pub type Extent = Option<(f64, f64)>;

pub fn extent(numbers: &mut dyn Iterator<Item = f64>) -> Extent {
    let ends = numbers.filter(|number| number.is_finite()).map(|number| (number, number));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PanelData {
    /// Unless the panel shows tables, each is one [series](Frame::series) by the time it is drawn.
    pub frames: Vec<Frame>,
    /// The same series at the earlier time that a stat compares with, or a chart, onto whose times
    /// they have been moved.
    pub earlier: Vec<Frame>,
    /// The time that was asked for, which the samples need not fill.
    pub span: Option<(f64, f64)>,
    pub coverage: Option<Coverage>,
    /// The times from which a stream may lack events.
    pub gaps: Vec<(f64, f64)>,
    /// Of the numbers that it had before the panel picked those that it shows.
    pub whole_extent: Extent,
    pub exemplars: Vec<Exemplar>,
    /// Things that the reader should know, such as data that was left out.
    pub notes: Vec<String>,
}

/// What a panel's reducer runs over, where that is not the time range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    /// The records of a reply, whatever their times.
    AllRecords,
    /// The polls of this length of time.
    Polls(Millis),
    /// The events since a stream was opened, at this time.
    EventsSince(Millis),
}

/// One of the events behind a series, such as a traced request.
#[derive(Clone, Debug, PartialEq)]
pub struct Exemplar {
    pub time: f64,
    pub value: f64,
    pub labels: Labels,
}

impl PanelData {
    pub fn is_empty(&self) -> bool {
        self.frames.iter().all(|frame| frame.rows() == 0)
    }

    /// Of all its numbers.
    pub fn extent(&self) -> Extent {
        if self.whole_extent.is_some() {
            return self.whole_extent;
        }
        let columns = self.frames.iter().flat_map(|frame| frame.of_kind(ColumnKind::Number));
        extent(&mut columns.flat_map(|column| column.numbers()))
    }

    /// Adds the result of another of the panel's queries.
    pub fn extend(&mut self, other: Self) {
        self.gaps.extend(other.gaps);
        self.exemplars.extend(other.exemplars);
        self.frames.extend(other.frames);
        self.notes.extend(other.notes);
        self.coverage = self.coverage.max(other.coverage);
        let spans = self.span.into_iter().chain(other.span);
        self.span = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    /// Says so if a table of `count` rows is cut to [`MAX_ROWS`].
    pub fn note_row_limit(&mut self, count: usize) {
        if let Some(count @ 1..) = count.checked_sub(MAX_ROWS) {
            self.notes.push(format!("{count} more rows are left out; the limit is {MAX_ROWS}."));
        }
    }

    pub fn note_left_out(&mut self, count: usize, limit: usize) {
        if count > 0 {
            self.notes.push(format!("{count} more series are left out; the limit is {limit}."));
        }
    }
}
