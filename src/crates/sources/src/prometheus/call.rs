//! What can be asked of Prometheus, and of Loki, whose API is modelled on it.

use std::fmt;

use lookout_data::{Duration, Edge, Millis, Window, percent_encode};
use serde::{Deserialize, Serialize};

/// A longer query goes in the body, since proxies refuse long addresses.
pub const MAX_GET_LENGTH: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ApiCall {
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
    Exemplars {
        expr: String,
        window: Window,
    },
    /// The newest lines of Loki's within the window.
    Lines {
        expr: String,
        window: Window,
        limit: u16,
    },
    /// `labels`, `label/<name>/values` or `series`, for the series that a selector matches.
    List {
        list: List,
        selector: Option<String>,
        window: Window,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum List {
    Names,
    Values(String),
    Series,
}

impl List {
    pub(super) fn endpoint(&self) -> String {
        match self {
            Self::Names => "labels".into(),
            Self::Values(label) => format!("label/{}/values", path_segment(label)),
            Self::Series => "series".into(),
        }
    }
}

impl fmt::Display for ApiCall {
    /// Tells it from any other, whatever the time.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Instant { expr, at, since: None } => write!(f, "query?{at} {expr}"),
            Self::Instant { expr, at, since: Some(from) } => write!(f, "query?{from}..{at} {expr}"),
            Self::Range { expr, window: Window { from, to }, step, whole } => {
                let whole = if *whole { ",whole" } else { "" };
                write!(f, "query_range?{from}..{to},{}{whole} {expr}", Duration(*step))
            }
            Self::Exemplars { expr, window: Window { from, to } } => {
                write!(f, "query_exemplars?{from}..{to} {expr}")
            }
            Self::Lines { expr, window: Window { from, to }, limit } => {
                write!(f, "query_range?{from}..{to},{limit} lines {expr}")
            }
            Self::List { list, selector, window: Window { from, to } } => {
                let selector = selector.as_deref().unwrap_or_default();
                write!(f, "{}?{from}..{to} {selector}", list.endpoint())
            }
        }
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

impl ApiCall {
    pub fn expr(&self) -> Option<&str> {
        match self {
            Self::Instant { expr, .. }
            | Self::Range { expr, .. }
            | Self::Lines { expr, .. }
            | Self::Exemplars { expr, .. } => Some(expr),
            Self::List { .. } => None,
        }
    }
}
