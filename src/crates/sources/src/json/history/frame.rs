//! A stretch of history as a frame.

use std::rc::Rc;

use indexmap::IndexSet;
use lookout_data::{Column, ColumnKind, Frame, Millis, Role, RowKind, Thinned, Value};

use super::{History, period::Period};
use crate::json::readings::Reading;

/// The polls of one selection within a span of time.
pub struct Past {
    periods: Vec<Period>,
    /// Where they stop short of the span's end, the time from which a poll is missing.
    gap_at_end: Option<f64>,
}

impl History {
    /// `present` stands in until the leader has recorded this selection as well.
    pub fn past(
        &self,
        of: Option<&str>,
        present: &[Reading],
        (from, to): (Millis, Millis),
    ) -> Past {
        let track = self.tracks.iter().find(|track| Some(track.of.as_str()) == of);
        let mut periods = track.map(|track| track.periods.clone()).unwrap_or_default();
        if periods.last().is_none_or(|last| last.to < self.until) {
            periods.push(Period::of_poll(self.until, 0, false, present));
        }
        let end = periods.partition_point(|period| period.to <= to);
        let gap_at_end = match &periods[end.saturating_sub(1)..] {
            [last, next, ..] if end > 0 && last.is_gap_before(next) => Some(gap_time(last, next)),
            _ => None,
        };
        periods.truncate(end);
        periods.retain(|period| period.from >= from);
        Past {
            gap_at_end: gap_at_end.filter(|gap| *gap <= to as f64 && !periods.is_empty()),
            periods,
        }
    }
}

/// When the first poll that is missing was due.
fn gap_time(last: &Period, next: &Period) -> f64 {
    last.to as f64 + (last.intervals.1.max(1) as f64).min((next.from as f64 - last.to as f64) / 2.0)
}

impl Past {
    /// From the first poll to the last.
    pub fn length(&self) -> Option<Millis> {
        Some(self.periods.last()?.to.saturating_sub(self.periods.first()?.from))
    }

    /// The length of the part that is not thinned, if another is.
    pub fn whole_length(&self) -> Option<Millis> {
        let thinned = self.periods.iter().rfind(|period| period.is_thinned())?;
        Some(self.periods.last()?.to.saturating_sub(thinned.to))
    }

    pub fn drop_thinned(&mut self) {
        let thinned = self.periods.iter().rposition(Period::is_thinned);
        self.periods.drain(..thinned.map_or(0, |last| last + 1));
    }

    /// Those of the latest poll first, and then those that have left the reply, as far as `most`.
    pub fn names(&self, most: usize) -> IndexSet<Rc<str>> {
        let mut names = IndexSet::new();
        for periods in self.periods.chunk_by(|a, b| Rc::ptr_eq(&a.names, &b.names)).rev() {
            names.extend(periods[0].names.iter().cloned());
            if names.len() >= most {
                break;
            }
        }
        names.truncate(most);
        names
    }

    pub fn latest_names(&self) -> IndexSet<Rc<str>> {
        self.periods.last().map(|last| last.names.iter().cloned().collect()).unwrap_or_default()
    }

    /// A column for each name, and a row for each poll, for each extreme, and for each gap.
    pub fn frame(&self, names: &IndexSet<Rc<str>>, is_reduced: bool) -> Frame {
        let (mut times, mut gaps) = (Vec::new(), Vec::new());
        let mut cells = vec![Vec::<Value>::new(); names.len()];
        let mut thinned = vec![Thinned::default(); names.len()];
        let last_thinned = self.periods.iter().rposition(Period::is_thinned);
        let mut places: Vec<Option<usize>> = Vec::new();
        for (index, period) in self.periods.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &self.periods[before]);
            if before.is_none_or(|before| !Rc::ptr_eq(&before.names, &period.names)) {
                places = period.names.iter().map(|name| names.get_index_of(name)).collect();
            }
            let gap_before = before.filter(|before| before.is_gap_before(period));
            let gap_within =
                period.has_gap.then(|| (period.from as f64).midpoint(period.to as f64));
            let rows = [
                (gap_before.map(|before| gap_time(before, period)), None),
                (Some(period.from as f64), Some(0)),
                (gap_within, None),
                (period.is_thinned().then_some(period.to as f64), Some(1)),
            ];
            let own = || {
                places
                    .iter()
                    .zip(&*period.cells)
                    .filter_map(|(place, cell)| Some(((*place)?, cell)))
            };
            for (time, extreme) in
                rows.into_iter().filter_map(|(time, extreme)| Some((time?, extreme)))
            {
                times.push(time);
                cells.iter_mut().for_each(|cells| cells.push(Value::Missing));
                match extreme {
                    Some(extreme) => own().for_each(|(place, cell)| {
                        cells[place][times.len() - 1] = cell.extremes[extreme].clone();
                    }),
                    None => gaps.push(time),
                }
            }
            if Some(index) <= last_thinned {
                thinned.iter_mut().for_each(|thinned| thinned.rows = times.len());
                for (place, cell) in own() {
                    thinned[place].sum += cell.sum;
                    thinned[place].count += cell.count;
                }
            }
        }
        times.extend(self.gap_at_end);
        gaps.extend(self.gap_at_end);
        let columns = names.iter().zip(cells).zip(thinned).map(|((name, mut cells), thinned)| {
            cells.resize(times.len(), Value::Missing);
            let mut column = Column::new(name, ColumnKind::Number, cells).with_role(Role::Value);
            column.thinned = last_thinned.map(|_| thinned);
            column
        });
        let columns =
            [Column::of_times(times.as_slice().into())].into_iter().chain(columns).collect();
        Frame { columns, row_kind: RowKind::Poll { gaps: gaps.into(), is_reduced } }
    }
}
