//! The past of plain numbers, which is what turns any endpoint into a chart.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{select, series};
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

    pub fn bytes(&self) -> usize {
        self.traces.iter().map(|trace| trace.samples.len() * BYTES_PER_SAMPLE).sum()
    }

    /// Gives a reading its past, with a gap wherever a poll is missing.
    pub fn fill(&self, selection: &Selection, series: &mut Series) {
        let of = identify(selection);
        let trace = self.traces.iter().find(|trace| trace.name == series.name && trace.of == of);
        let past = trace.into_iter().flat_map(|trace| &trace.samples);
        // Stands in until the leader has sampled this selection as well.
        let now = Sample(self.until, 0, series.current.number());
        let mut previous: Option<Sample> = None;
        for &sample @ Sample(at, interval, value) in past.chain([&now]) {
            if let Some(Sample(before, interval_before, _)) = previous {
                if at <= before {
                    continue;
                }
                if at as f64 - before as f64 > 1.8 * interval.max(interval_before) as f64 {
                    series.times.push((before as f64 + at as f64) / 2.0);
                    series.values.push(f64::NAN);
                }
            }
            series.times.push(at as f64);
            series.values.push(value.unwrap_or(f64::NAN));
            previous = Some(sample);
        }
    }
}
