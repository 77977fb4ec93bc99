//! Turns the points of a reply into series, with a gap wherever points are missing.

use serde_json::Value as Json;

use crate::model::{Millis, Series, Value, sort_by};

/// A chart holds a cell for every series at every time that any of them has.
const MAX_CELLS: usize = 1_000_000;
/// A step this much longer than the usual one has lost a point.
pub(super) const GAP_FACTOR: f64 = 1.8;

pub(super) type Points<'a> = Vec<(Millis, &'a Json)>;

pub(super) fn into_series(
    mut named: Vec<(String, Points)>,
    notes: &mut Vec<String>,
) -> Vec<Series> {
    let mut times = Vec::new();
    for (_, points) in &mut named {
        let count = points.len();
        sort_by(points, |a, b| a.0.cmp(&b.0));
        points.dedup_by_key(|(at, _)| *at);
        if points.len() < count {
            notes
                .push("Some points share a time; set \"label\" to tell their series apart.".into());
        }
        times.extend(points.iter().map(|(at, _)| *at));
    }
    sort_by(&mut times, Millis::cmp);
    times.dedup();
    let excess = times.len().saturating_sub(MAX_CELLS / named.len().max(1));
    if excess > 0 {
        notes.push(format!("The oldest {excess} times are left out, to keep the chart quick."));
    }
    let (Some(earliest), Some(latest)) = (times.get(excess), times.last()) else {
        return Vec::new();
    };
    let series = named.into_iter().map(|(name, mut points)| {
        points.retain(|(at, _)| at >= earliest);
        build(name, &points, *latest)
    });
    series.collect()
}

fn build(name: String, points: &Points, latest: Millis) -> Series {
    let longest_step = longest_normal_step(points);
    let mut series = Series { name, ..Series::default() };
    for (at, json) in points {
        series.current = (*json).into();
        series.push(*at as f64, series.current.number(), longest_step);
    }
    // Others go on after it, so its last value is no longer the current one.
    if series.times.last().is_some_and(|last| latest as f64 - last > longest_step) {
        series.current = Value::Missing;
        series.push(latest as f64, None, f64::INFINITY);
    }
    series
}

/// Only a series that mostly keeps one pace can be said to miss a point.
fn longest_normal_step(points: &Points) -> f64 {
    let mut steps: Vec<Millis> = points.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    sort_by(&mut steps, Millis::cmp);
    let Some(longest) = steps.last() else { return f64::INFINITY };
    let usual = steps[(steps.len() - 1) / 2];
    let on_pace = steps.iter().filter(|step| (**step - usual).abs() <= usual / 10).count();
    GAP_FACTOR * if on_pace * 2 >= steps.len() { usual } else { *longest } as f64
}
