//! What can be asked of Prometheus, and the request that asks it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{
    expression::with_elapsed,
    matrix::{SETTLES_AFTER, Slice},
    step::{MAX_STEPS, rung_within},
};
use crate::{
    model::{Duration, Edge, Millis, Source, Window, percent_encode},
    source::{Data, Expected, Method, Occasion, Request, Shape, http::form},
};

/// A longer query goes in the body, since proxies refuse long addresses.
pub(in crate::source) const MAX_GET_LENGTH: usize = 2_000;
/// Lists of labels are asked for whole minutes.
const MINUTE: Millis = 60_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    Instant {
        expr: String,
        at: Edge,
        /// The start of the range, where the answer depends on how much of that has passed.
        since: Option<Edge>,
    },
    Range {
        expr: String,
        window: Window,
        step: Millis,
        /// Old points depend on the window, so a tail would be wrong.
        whole: bool,
    },
    /// `labels`, `label/<name>/values` or `series`, for the series that a selector matches.
    List { list: List, selector: Option<String>, window: Window },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum List {
    Names,
    Values(String),
    Series,
}

impl List {
    fn endpoint(&self) -> String {
        match self {
            Self::Names => "labels".into(),
            Self::Values(label) => format!("label/{}/values", path_segment(label)),
            Self::Series => "series".into(),
        }
    }
}

impl fmt::Display for Ask {
    /// Tells it from any other, whatever the time.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Instant { expr, at, since: None } => write!(f, "query?{at} {expr}"),
            Self::Instant { expr, at, since: Some(from) } => write!(f, "query?{from}..{at} {expr}"),
            Self::Range { expr, window: Window { from, to }, step, whole } => {
                let whole = if *whole { ",whole" } else { "" };
                write!(f, "query_range?{from}..{to},{}{whole} {expr}", Duration(*step))
            }
            Self::List { list, selector, window: Window { from, to } } => {
                let selector = selector.as_deref().unwrap_or_default();
                write!(f, "{}?{from}..{to} {selector}", list.endpoint())
            }
        }
    }
}

impl Ask {
    pub fn expr(&self) -> Option<&str> {
        match self {
            Self::Instant { expr, .. } | Self::Range { expr, .. } => Some(expr),
            Self::List { .. } => None,
        }
    }

    pub(in crate::source) fn prepare(
        &self,
        source: &Source,
        occasion: &Occasion,
    ) -> (Request, Expected) {
        let now = occasion.wall;
        let floored = |time: Millis, unit: Millis| seconds(time / unit * unit);
        let (endpoint, fields, shape, end) = match self {
            Self::Instant { at: to, since: Some(from), .. }
            | Self::Range { window: Window { from, to }, .. }
                if from.at(now) > now =>
            {
                // It is asked all the same, as its reply may show that the clock is behind.
                ("query".into(), vec![("query", "0".into())], Shape::Future, to)
            }
            Self::Instant { expr, at, since } => {
                // No sample comes sooner than a scrape, but the refresh button means now.
                let pace = occasion.interval.min(source.scrape_interval);
                let unit = if occasion.is_forced || at.is_past(now) { 0 } else { pace };
                let (unit, from) = (rung_within(unit), since.map(|from| from.at(now)));
                let time = (at.at(now).min(now) / unit * unit).max(from.unwrap_or(0));
                let expr =
                    from.map_or_else(|| expr.clone(), |from| with_elapsed(expr, time - from));
                ("query".into(), vec![("query", expr), ("time", seconds(time))], Shape::Answer, at)
            }
            Self::Range { expr, window, step, whole } => {
                let step = (*step).clamp(1, Duration::MAX.0);
                let (from, to) = window.at(now);
                let last = to.min(now).max(from) / step;
                let slice = Slice::whole(step, (from / step).max(last - MAX_STEPS + 1), last, now);
                let slice = match occasion.held {
                    Some(Data::Matrix(held)) if !whole && !occasion.is_forced => {
                        held.tail_of(slice, source.overlap, occasion.interval).unwrap_or(slice)
                    }
                    _ => slice,
                };
                let fields = vec![
                    ("query", with_elapsed(expr, last * step - from)),
                    ("start", seconds(slice.first * step)),
                    ("end", seconds(last * step)),
                    ("step", seconds(step)),
                ];
                ("query_range".into(), fields, Shape::Range(slice), &window.to)
            }
            Self::List { list, selector, window } => {
                let (from, to) = window.at(now);
                let mut fields = Vec::from_iter(selector.clone().map(|text| ("match[]", text)));
                fields.push(("start", floored(from, MINUTE)));
                fields.push(("end", floored(to + MINUTE, MINUTE)));
                (list.endpoint(), fields, Shape::Answer, &window.to)
            }
        };
        let (path, form) = (format!("api/v1/{endpoint}"), form(&fields));
        let takes_only_get = matches!(self, Self::List { list: List::Values(_), .. });
        let request = if form.len() <= MAX_GET_LENGTH || takes_only_get {
            Request::to(source, &format!("{path}?{form}"))
        } else {
            Request::to(source, &path).sending(
                Method::Post,
                "application/x-www-form-urlencoded",
                form,
            )
        };
        (
            request,
            Expected { shape, is_final: end.is_past(now - SETTLES_AFTER.max(source.overlap)) },
        )
    }
}

/// Prometheus 3 allows any text as a label's name, in quotes where it must be. One that a path
/// cannot hold gets its "values" escaping; the others do without, as not every server reads that.
fn path_segment(label: &str) -> String {
    let quoted = |quote| label.strip_prefix(quote)?.strip_suffix(quote);
    let label = quoted('"').or_else(|| quoted('\'')).unwrap_or(label);
    if !label.contains('/') && !label.starts_with("U__") && !matches!(label, "." | "..") {
        return percent_encode(label);
    }
    label.chars().fold("U__".into(), |escaped, c| match c {
        '_' => escaped + "__",
        c if c.is_ascii_alphanumeric() || c == ':' => format!("{escaped}{c}"),
        c => format!("{escaped}_{:x}_", u32::from(c)),
    })
}

fn seconds(time: Millis) -> String {
    (time as f64 / 1e3).to_string()
}
