//! The past of values that have no time of their own, which is what turns any endpoint into a chart.

mod frame;
mod period;
mod stored;

use lookout_data::{Millis, sort_by};
use period::{MAX_SERIES, Period};
use serde::{Deserialize, Serialize};

use super::{poll::Poll, readings::Reading};

/// So many of the latest polls are kept as they are, however old.
pub(super) const WHOLE_POLLS: usize = 720;
const MINUTE: Millis = 60_000;
/// Up to each age, older polls are thinned to periods of this length. Each divides the next.
const THINNING: [(Millis, Millis); 2] = [(120 * MINUTE, MINUTE), (25 * 60 * MINUTE, 5 * MINUTE)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    /// The time of the latest poll.
    pub until: Millis,
    tracks: Vec<Track>,
}

/// The values of one selection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Track {
    /// The selection, as text: tabs need not parse a selector that they do not use.
    of: String,
    /// Ascending, and apart.
    periods: Vec<Period>,
}

impl History {
    pub fn at(until: Millis) -> Self {
        Self { until, tracks: Vec::new() }
    }

    /// Adds what the poll has found for a selection.
    pub fn record(&mut self, of: String, readings: &[Reading], poll: &Poll) {
        if self.tracks.iter().all(|track| track.of != of) {
            let period = Period::of_poll(poll.wall, poll.interval, poll.is_resumed, readings);
            self.tracks.push(Track { of, periods: vec![period] });
        }
    }

    /// The union of both, so that a tab with a short past never takes away another's long one.
    pub fn merge(&self, older: &Self) -> Self {
        let mut tracks = self.tracks.clone();
        for old in &older.tracks {
            match tracks.iter_mut().find(|new| new.of == old.of) {
                Some(new) => new.periods.extend_from_slice(&old.periods),
                None => tracks.push(old.clone()),
            }
        }
        tracks.iter_mut().for_each(|track| track.tidy(self.until));
        sort_by(&mut tracks, |a, b| b.end().cmp(&a.end()));
        let (mut series, oldest) = (0, self.until.saturating_sub(THINNING[1].0));
        tracks.retain(|track| {
            series += track.periods.last().map_or(0, |last| last.names.len().max(1));
            track
                .end()
                .is_some_and(|end| end == self.until || (series <= MAX_SERIES && end >= oldest))
        });
        Self { until: self.until, tracks }
    }

    /// Roughly what it takes to store.
    pub fn bytes(&self) -> usize {
        self.tracks.iter().flat_map(|track| &track.periods).map(Period::bytes).sum()
    }
}

impl Track {
    fn end(&self) -> Option<Millis> {
        self.periods.last().map(|last| last.to)
    }

    /// Orders its periods, joins those that two tabs both had, and thins the old ones.
    fn tidy(&mut self, until: Millis) {
        // After the clock is set back, later samples would hold the chart in the future.
        self.periods.retain(|period| period.to <= until);
        sort_by(&mut self.periods, |a, b| (a.from, b.to).cmp(&(b.from, a.to)));
        self.periods.dedup_by(|next, last| {
            next.share_names(last);
            let overlaps = next.from <= last.to;
            if overlaps && last.from < last.to {
                last.overlay(next);
            }
            overlaps
        });
        let whole = self.periods.split_off(self.periods.len().saturating_sub(WHOLE_POLLS));
        let length = |period: &Period| {
            THINNING
                .iter()
                .find(|(age, _)| until.saturating_sub(period.to) <= *age)
                .map(|(_, length)| *length)
        };
        self.periods.retain(|period| length(period).is_some());
        self.periods.dedup_by(|next, last| {
            let is_one =
                length(next).is_some_and(|length| last.from / length == next.from / length);
            if is_one {
                last.extend(next);
            }
            is_one
        });
        self.periods.extend(whole);
    }
}
