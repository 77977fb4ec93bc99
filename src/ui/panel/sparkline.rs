//! A series as a small line with no axes.

use std::fmt::Write;

use yew::prelude::*;

use crate::model::Series;

/// The side of the square that is stretched over the panel.
const SIDE: f64 = 1_000.0;

pub fn sparkline(series: &Series) -> Html {
    let points: Vec<(f64, f64)> =
        series.times.iter().copied().zip(series.values.iter().copied()).collect();
    let finite = || points.iter().filter(|(_, value)| value.is_finite());
    let extent = |of: fn(&(f64, f64)) -> f64| {
        finite()
            .map(of)
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), n| (low.min(n), high.max(n)))
    };
    let (times, values) = (extent(|point| point.0), extent(|point| point.1));
    let scale =
        |n: f64, (low, high): (f64, f64)| if high > low { (n - low) / (high - low) } else { 0.5 };
    let (mut line, mut area) = (String::new(), String::new());
    for run in points.split(|(_, value)| !value.is_finite()).filter(|run| !run.is_empty()) {
        let mut path = String::new();
        // With the last one twice, a lone point is a dot.
        for (time, value) in run.iter().chain(run.last()) {
            let (x, y) = (scale(*time, times) * SIDE, (0.85 - scale(*value, values) * 0.8) * SIDE);
            _ = write!(path, "{} {} ", x as i32, y as i32);
        }
        _ = write!(line, "M{path}");
        _ = write!(area, "M{path}V{SIDE}H{}Z", (scale(run[0].0, times) * SIDE) as i32);
    }
    html! {
        <svg data-sparkline="" viewBox={format!("0 0 {SIDE} {SIDE}")} preserveAspectRatio="none" aria-hidden="true">
            <path class="area" d={area} />
            <path class="line" d={line} />
        </svg>
    }
}
