//! A series as a small line with no axes.

use std::fmt::Write;

use yew::prelude::*;

/// The side of the square that is stretched over the panel.
const SIDE: f64 = 1_000.0;

pub fn sparkline(times: &[f64], samples: &[f64]) -> Html {
    let time = |row: usize| times.get(row).copied().unwrap_or(row as f64);
    let points: Vec<(f64, f64)> =
        samples.iter().enumerate().map(|(row, sample)| (time(row), *sample)).collect();
    let finite = || points.iter().filter(|(_, value)| value.is_finite());
    let extent = |of: fn(&(f64, f64)) -> f64| {
        finite()
            .map(of)
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), n| (low.min(n), high.max(n)))
    };
    let (times, values) = (extent(|point| point.0), extent(|point| point.1));
    let scale =
        |n: f64, (low, high): (f64, f64)| if high > low { (n - low) / (high - low) } else { 0.5 };
    let place = |(time, value): &(f64, f64)| {
        ((scale(*time, times) * SIDE) as i32, ((0.85 - scale(*value, values) * 0.8) * SIDE) as i32)
    };
    let (mut line, mut area) = (String::new(), String::new());
    for run in points.split(|(_, value)| !value.is_finite()).filter(|run| !run.is_empty()) {
        let placed: Vec<_> = run.iter().map(place).collect();
        let mut path = String::new();
        // With the last one twice, a lone point is a dot.
        for (x, y) in outline(&placed).chain(placed.last().copied()) {
            _ = write!(path, "{x} {y} ");
        }
        _ = write!(line, "M{path}");
        _ = write!(area, "M{path}V{SIDE}H{}Z", placed[0].0);
    }
    html! {
        <svg data-sparkline="" viewBox={format!("0 0 {SIDE} {SIDE}")} preserveAspectRatio="none" aria-hidden="true">
            <path class="area" d={area} />
            <path class="line" d={line} />
        </svg>
    }
}

/// The ends and extremes of each column, which draw the same line as all of its points.
fn outline(points: &[(i32, i32)]) -> impl Iterator<Item = (i32, i32)> {
    points.chunk_by(|a, b| a.0 == b.0).flat_map(|column| {
        let ends = [column.first(), column.iter().min(), column.iter().max(), column.last()];
        let mut kept: Vec<_> = ends.into_iter().flatten().copied().collect();
        kept.dedup();
        kept
    })
}
