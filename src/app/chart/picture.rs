//! What a chart shows, and where the pointer is on it.

use lookout_dashboard::Zone;
use lookout_data::{Figure, Lanes, Line, Style, drawable_span};

/// A history that has just begun still gets an axis this long.
const MIN_SPAN: f64 = 30_000.0;

/// Lines or lanes, on the times of the figure's plot.
#[derive(Default)]
pub struct Picture {
    pub figure: Figure,
    pub lanes: Lanes,
    /// The time that was asked for. Without one, a zoom stays within the chart.
    pub span: Option<(f64, f64)>,
    pub marks: Vec<Mark>,
    /// Each is a time, and a value on the first axis or the index of a lane.
    pub exemplars: Vec<(f64, f64)>,
}

impl Picture {
    /// Without one that is `wanted`, that of all its times.
    pub fn span_shown(&self, wanted: Option<(f64, f64)>) -> (f64, f64) {
        let times = &self.figure.plot.times;
        let last = times.last().copied().unwrap_or_default();
        let all = (times.first().map_or(0.0, |first| first.min(last - MIN_SPAN)), last);
        drawable_span(wanted.filter(|(from, to)| from < to).unwrap_or(all))
    }
}

/// A moment or a stretch of time that is pointed out on a chart.
pub struct Mark {
    pub from: f64,
    pub to: f64,
    pub label: &'static str,
}

/// All of a chart but its data.
#[derive(Clone, PartialEq)]
pub struct Look {
    pub lines: Vec<Line>,
    pub axes: Vec<Style>,
    pub lanes: Vec<String>,
    pub zone: Zone,
}

impl Look {
    pub fn has_series_up_to(&self, count: usize) -> bool {
        self.lines.iter().filter(|line| !line.is_floor).nth(count).is_none()
    }
}

/// Where the pointer is.
#[derive(Clone, Copy, PartialEq)]
pub struct Cursor {
    pub point: Pointed,
    pub exact_time: f64,
    /// In pixels from the chart's left edge.
    pub left: f64,
    pub is_right: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Pointed {
    /// Of the nearest sample.
    pub time: f64,
    pub lane: usize,
}
