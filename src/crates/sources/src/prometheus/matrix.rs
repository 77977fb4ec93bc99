//! The result of a range query, and how a newer tail joins it.

use std::rc::Rc;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD as BASE64};
use lookout_data::{ABSENT, Labels, MAX_SERIES, Millis, is_present, sort_by};
use serde::{Deserialize, Serialize};

use super::{samples::Grid, step::MAX_STEPS};

/// Everything is fetched again this often, to catch samples that came later than any tail reaches.
pub(super) const WHOLE_EVERY: Millis = 30 * 60_000;
/// What a tail reaches back beyond the overlap, so that its start need not depend on the last poll.
const SLACK: Millis = 60_000;
/// Now and then a tail reaches this far, for samples as late as those of a cloud's exporter.
const LONG_TAIL: Millis = 15 * 60_000;
/// That is at one poll in so many, but at least this often.
const LONG_TAIL_POLLS: Millis = 5;
const LONG_TAIL_PERIOD: Millis = 150_000;
/// Unless a series lacks samples, no sooner than a server usually scrapes.
const LONG_TAIL_PAUSE: Millis = 15_000;
/// No sample is expected later than this.
pub(super) const SETTLES_AFTER: Millis = 3_600_000;
const MAX_INFOS: usize = 10;

/// Part of a window. All but its two times count steps since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    pub(super) step: Millis,
    pub(super) window_first: i64,
    pub(super) first: i64,
    pub(super) last: i64,
    /// When the window was last fetched whole. A tail joins only what came from that fetch.
    whole_at: Millis,
    /// When it was last fetched whole or by a long tail.
    long_tail_at: Millis,
    /// How far the result that it continues must reach, or the overlap would fall short.
    needs_until: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matrix {
    pub(super) slice: Slice,
    /// In the order of their labels.
    pub(super) traces: Vec<Trace>,
    pub(super) left_out: usize,
    /// While there are any, it may have a hole, and is fetched whole.
    pub(super) warnings: Vec<String>,
    pub(super) infos: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Trace {
    pub labels: Labels,
    pub samples: Samples,
}

/// One for each step. They travel as their bytes, which is exact and many times quicker than digits.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Samples(pub Rc<[f64]>);

impl Slice {
    pub(super) fn whole(step: Millis, first: i64, last: i64, now: Millis) -> Self {
        Self {
            step,
            window_first: first,
            first,
            last,
            whole_at: now,
            long_tail_at: now,
            needs_until: first,
        }
    }

    pub(super) fn grid(&self) -> Grid {
        Grid { step: self.step, first: self.first, steps: self.len() }
    }

    pub(super) fn len(&self) -> usize {
        steps_between(self.first, self.last.saturating_add(1))
    }
}

impl Trace {
    /// How many steps before its end it first broke off, looking back no more than `steps`.
    fn oldest_gap(&self, steps: i64) -> Option<i64> {
        let pairs = (1..=steps).zip(self.samples.0.windows(2).rev());
        pairs
            .filter(|(_, pair)| is_present(pair[0]) && !is_present(pair[1]))
            .map(|(back, _)| back)
            .last()
    }
}

/// Bounded, since a slice may come from another tab.
fn steps_between(from: i64, to: i64) -> usize {
    to.saturating_sub(from).clamp(0, MAX_STEPS) as usize
}

impl Matrix {
    pub fn is_whole(&self) -> bool {
        self.slice.first <= self.slice.window_first
    }

    pub fn is_partial(&self) -> bool {
        !self.warnings.is_empty()
    }

    /// The end of `window` that brings this up to date, if that is less than all of it.
    pub(super) fn tail_of(
        &self,
        window: Slice,
        overlap: Millis,
        interval: Millis,
    ) -> Option<Slice> {
        let (held, now) = (self.slice, window.whole_at);
        let can_continue = self.is_whole()
            && self.left_out == 0
            && !self.is_partial()
            && held.step == window.step
            && held.first <= window.first
            && (window.first..=window.last).contains(&held.last)
            && (0..WHOLE_EVERY).contains(&now.saturating_sub(held.whole_at));
        let steps_in = |length: Millis| (length + window.step - 1) / window.step;
        let period = (LONG_TAIL_POLLS * interval).clamp(1, LONG_TAIL_PERIOD);
        let since = now.saturating_sub(held.long_tail_at).clamp(0, WHOLE_EVERY);
        // What a series lacks may only be late.
        let gaps = self.traces.iter().filter_map(|trace| trace.oldest_gap(steps_in(SETTLES_AFTER)));
        let gap = gaps.max().unwrap_or(0);
        let seems_late = self.traces.is_empty() || gap > steps_in(overlap);
        let is_long = now / period != held.long_tail_at / period
            && (seems_late || since.max(period) >= LONG_TAIL_PAUSE);
        let (reach, slack, behind, gap) = match is_long {
            true => {
                let slack = SLACK.max(period.max(LONG_TAIL_PAUSE) + interval.min(SLACK));
                (overlap.max(LONG_TAIL), slack, since / window.step, gap)
            }
            false => (overlap, SLACK, window.last.saturating_sub(held.last), 0),
        };
        // Only the end decides the start, so that a cache in front can serve every browser.
        let mut lengths = (0..14).map(|doublings| (steps_in(reach) + steps_in(slack)) << doublings);
        let needed = (steps_in(reach) + behind).max(gap + steps_in(overlap));
        let first = window.last - lengths.find(|length| *length >= needed)?;
        (can_continue && first > window.first).then_some(Slice {
            first,
            whole_at: held.whole_at,
            long_tail_at: if is_long { now } else { held.long_tail_at },
            needs_until: first + steps_in(overlap),
            ..window
        })
    }

    /// This tail at the end of `older`. If it does not continue that, it stays a tail.
    pub fn merge(&self, older: &Self) -> Self {
        let (new, old) = (self.slice, older.slice);
        let continues = (old.step, old.whole_at) == (new.step, new.whole_at)
            && old.first <= new.window_first
            && old.last >= new.needs_until;
        if self.is_whole() || !continues {
            return self.clone();
        }
        let slice = Slice { first: new.window_first, ..new };
        let (skipped, kept) = (steps_between(old.first, slice.first), slice.len() - new.len());
        let mut labels: Vec<&Labels> =
            older.traces.iter().chain(&self.traces).map(|trace| &trace.labels).collect();
        sort_by(&mut labels, Ord::cmp);
        labels.dedup();
        let traces = labels.into_iter().filter_map(|labels| {
            let mut samples = older.samples_of(labels).get(skipped..).unwrap_or_default().to_vec();
            samples.resize(kept, ABSENT);
            samples.extend_from_slice(self.samples_of(labels));
            samples.resize(slice.len(), ABSENT);
            let is_in_window = samples.iter().any(|sample| is_present(*sample));
            is_in_window.then(|| Trace { labels: labels.clone(), samples: Samples(samples.into()) })
        });
        let mut joined = Self { slice, traces: traces.collect(), ..self.clone() };
        // They may be about the part that was kept.
        joined.infos.extend(older.infos.iter().filter(|info| !self.infos.contains(info)).cloned());
        joined.infos.truncate(MAX_INFOS);
        joined.keep_to_limit();
        joined
    }

    pub(super) fn keep_to_limit(&mut self) {
        self.left_out += self.traces.len().saturating_sub(MAX_SERIES);
        self.traces.truncate(MAX_SERIES);
    }

    fn samples_of(&self, labels: &Labels) -> &[f64] {
        let found = self.traces.binary_search_by(|trace| trace.labels.cmp(labels));
        found.map_or(&[], |index| &self.traces[index].samples.0)
    }

    /// This without its samples, and those one series after another.
    pub(super) fn detach_samples(&self) -> (Self, Vec<u8>) {
        let mut rest = self.clone();
        let taken = rest.traces.iter_mut().map(|trace| std::mem::take(&mut trace.samples.0));
        let taken = Vec::from_iter(taken);
        let bytes = Vec::from_iter(taken.iter().map(|it| bytemuck::cast_slice::<f64, u8>(it)));
        (rest, bytes.concat())
    }

    pub(super) fn attach_samples(mut self, bytes: &[u8]) -> Option<Self> {
        let each = self.slice.len() * size_of::<f64>();
        if each == 0 || each.checked_mul(self.traces.len()) != Some(bytes.len()) {
            return None;
        }
        for (trace, bytes) in self.traces.iter_mut().zip(bytes.chunks_exact(each)) {
            trace.samples = Samples::from_bytes(bytes);
        }
        Some(self)
    }

    pub fn bytes(&self) -> usize {
        const LABELS: usize = 200;
        self.traces.len() * (LABELS + self.slice.len() * size_of::<f64>() * 4 / 3)
    }
}

/// By what it shows, so that a poll which brings nothing new draws nothing.
impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        let grid = |Slice { step, first, last, .. }| (step, first, last);
        (grid(self.slice), &self.traces, self.left_out, &self.warnings, &self.infos)
            == (grid(other.slice), &other.traces, other.left_out, &other.warnings, &other.infos)
    }
}

impl Samples {
    fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytemuck::pod_collect_to_vec::<u8, f64>(bytes).into())
    }
}

impl PartialEq for Samples {
    fn eq(&self, other: &Self) -> bool {
        self.0
            .iter()
            .map(|sample| sample.to_bits())
            .eq(other.0.iter().map(|sample| sample.to_bits()))
    }
}

impl From<Samples> for String {
    fn from(samples: Samples) -> Self {
        BASE64.encode(bytemuck::cast_slice::<f64, u8>(&samples.0))
    }
}

impl TryFrom<String> for Samples {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = BASE64.decode(text).map_err(|_| "the samples are not Base64")?;
        Ok(Self::from_bytes(&bytes))
    }
}
