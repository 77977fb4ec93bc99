//! The past of plain numbers, which is what turns any endpoint into a chart.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{points::GAP_FACTOR, select, series};
use crate::{
    model::{Millis, Selection, Series, sort_by},
    source::Poll,
};

pub(super) const MAX_SAMPLES: usize = 720;
const MAX_TRACES: usize = 200;
const BYTES_PER_SAMPLE: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    /// The time of the latest poll.
    until: Millis,
    traces: Vec<Trace>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Trace {
    /// The selection, as text: tabs need not parse a selector that they do not use.
    of: String,
    name: String,
    samples: Vec<Sample>,
}

/// When, the polling interval then, and the value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Sample(Millis, Millis, Option<f64>);

fn identify(selection: &Selection) -> String {
    serde_json::to_string(selection).unwrap_or_default()
}

impl History {
    /// The history of one poll.
    pub fn sample(json: &Json, poll: &Poll) -> Self {
        let mut traces = Vec::new();
        for selection in poll.track {
            let Ok(found) = select(json, selection) else { continue };
            let readings = series::read(&found, selection).series.into_iter();
            traces.extend(readings.filter(|series| series.times.is_empty()).map(|reading| Trace {
                of: identify(selection),
                samples: vec![Sample(poll.wall, poll.interval, reading.current.number())],
                name: reading.name,
            }));
        }
        Self { until: poll.wall, traces }
    }

    /// The union of both, so that a tab with a short past never takes away another's long one.
    pub fn upon(&self, older: &Self) -> Self {
        let mut traces = self.traces.clone();
        for old in &older.traces {
            match traces.iter_mut().find(|new| new.name == old.name && new.of == old.of) {
                Some(new) => new.samples = [old.samples.as_slice(), &new.samples].concat(),
                None => traces.push(old.clone()),
            }
        }
        for Trace { samples, .. } in &mut traces {
            // After the clock is set back, later samples would hold the chart in the future.
            samples.retain(|sample| sample.0 <= self.until);
            sort_by(samples, |a, b| a.0.cmp(&b.0));
            samples.dedup_by_key(|sample| sample.0);
            samples.drain(..samples.len().saturating_sub(MAX_SAMPLES));
        }
        traces.retain(|trace| !trace.samples.is_empty());
        let latest = |trace: &Trace| trace.samples.last().map(|sample| sample.0);
        sort_by(&mut traces, |a, b| latest(b).cmp(&latest(a)));
        traces.truncate(MAX_TRACES);
        Self { until: self.until, traces }
    }

    pub fn emptied(&self) -> Self {
        Self { until: self.until, traces: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.traces.iter().map(|trace| trace.samples.len() * BYTES_PER_SAMPLE).sum()
    }

    /// Gives a reading its past.
    pub fn fill(&self, selection: &Selection, series: &mut Series) {
        let of = identify(selection);
        let trace = self.traces.iter().find(|trace| trace.name == series.name && trace.of == of);
        self.draw(trace.map_or(&[], |trace| &trace.samples), series);
    }

    /// The series that `present` no longer has, for as long as their past is in view.
    pub fn departed(&self, selection: &Selection, present: &[Series]) -> Vec<Series> {
        let of = identify(selection);
        let is_gone = |trace: &&Trace| {
            trace.of == of && present.iter().all(|series| series.name != trace.name)
        };
        let departed = self.traces.iter().filter(is_gone).map(|trace| {
            let mut series = Series { name: trace.name.clone(), ..Series::default() };
            self.draw(&trace.samples, &mut series);
            series
        });
        departed.filter(|series| series.times.len() > 1).collect()
    }

    /// Leaves a gap wherever a poll is missing. The view is as long as a full history at today's
    /// pace, so that yesterday's samples do not squeeze today's into a corner.
    fn draw(&self, past: &[Sample], series: &mut Series) {
        let view = past.last().map_or(0, |last| last.1.saturating_mul(MAX_SAMPLES as Millis));
        let earliest = self.until.saturating_sub(view);
        // Stands in until the leader has sampled this selection as well.
        let now = Sample(self.until, 0, series.current.number());
        let mut interval_before = 0;
        for &Sample(at, interval, value) in past.iter().chain([&now]) {
            if at >= earliest && series.times.last().is_none_or(|last| at as f64 > *last) {
                series.push(at as f64, value, GAP_FACTOR * interval.max(interval_before) as f64);
                interval_before = interval;
            }
        }
    }
}
