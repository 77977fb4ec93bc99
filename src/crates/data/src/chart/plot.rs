//! Series on one time axis, as a chart needs them.

use std::{ops::Range, rc::Rc};

use crate::{
    frame::{Frame, shared_times},
    value::ABSENT,
};

/// [`Point::Skip`] among floats.
const SKIP: f64 = f64::from_bits(0x7ff8_0000_0000_0002);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point {
    At(f64),
    /// The line breaks here.
    Gap,
    /// Only another series has a sample at this time, so the line passes through.
    Skip,
}

#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub times: Rc<[f64]>,
    /// For each series, a [`Point`] for each time. Mostly these are the frames' own cells.
    pub lines: Vec<Rc<[f64]>>,
}

impl Point {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::At(value) => Some(value),
            Self::Gap | Self::Skip => None,
        }
    }
}

impl From<f64> for Point {
    fn from(sample: f64) -> Self {
        match sample {
            _ if sample.is_finite() => Self::At(sample),
            _ if sample.to_bits() == SKIP.to_bits() => Self::Skip,
            _ => Self::Gap,
        }
    }
}

impl From<Point> for f64 {
    fn from(point: Point) -> Self {
        match point {
            Point::At(value) => value,
            Point::Gap => ABSENT,
            Point::Skip => SKIP,
        }
    }
}

impl Plot {
    pub fn align(series: &[&Frame]) -> Self {
        let times = shared_times(series);
        Self { lines: series.iter().map(|series| line(series, &times)).collect(), times }
    }

    /// The index of the sample that is nearest to `time`.
    pub fn nearest(&self, time: f64) -> Option<usize> {
        let after = self.times.partition_point(|other| *other < time);
        let distance = |index: &usize| (self.times[*index] - time).abs();
        self.around(after..after).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The indices of the times within a span.
    pub fn within(&self, (from, to): (f64, f64)) -> Range<usize> {
        let first = self.times.partition_point(|time| *time < from);
        first..self.times.partition_point(|time| *time <= to).max(first)
    }

    /// With one more index on each side, where there is one.
    pub(super) fn around(&self, indices: Range<usize>) -> Range<usize> {
        indices.start.saturating_sub(1)..self.times.len().min(indices.end + 1)
    }

    pub fn points(&self, line: usize) -> impl Iterator<Item = Point> + Clone {
        self.lines[line].iter().copied().map(Point::from)
    }

    /// Puts each of these lines on top of those before it. A gap adds nothing, and stays a gap.
    pub fn stack(&mut self, lines: &[usize], as_shares: bool) {
        let mut below = vec![0.0; self.times.len()];
        for line in lines {
            let mut held = 0.0;
            self.map(*line, &mut |index, point| {
                held = match point {
                    Point::At(value) => value,
                    Point::Skip => held,
                    Point::Gap => 0.0,
                };
                below[index] += held;
                if point == Point::Gap { point } else { Point::At(below[index]) }
            });
        }
        for line in lines.iter().filter(|_| as_shares) {
            self.map(*line, &mut |index, point| match point {
                Point::At(top) if top != 0.0 => Point::At(top / below[index].abs()),
                other => other,
            });
        }
    }

    /// Replaces each point of a line, given its index.
    pub fn map(&mut self, line: usize, with: &mut dyn FnMut(usize, Point) -> Point) {
        self.lines[line] =
            self.points(line).enumerate().map(|(index, point)| with(index, point).into()).collect();
    }

    /// The lowest and highest sample of each run that lasts less than `duration`, as indices.
    pub fn extremes_of_short_runs(&self, line: usize, duration: f64) -> Vec<usize> {
        let (samples, mut found) = (&self.lines[line], Vec::new());
        for (first, last) in self.runs(line) {
            if self.times[last] - self.times[first] < duration {
                let drawn = || (first..=last).filter(|index| samples[*index].is_finite());
                let by_value = |a: &usize, b: &usize| samples[*a].total_cmp(&samples[*b]);
                found.extend(drawn().min_by(by_value).into_iter().chain(drawn().max_by(by_value)));
            }
        }
        found.dedup();
        found
    }

    /// The top of these stacked lines, where the uppermost has gaps.
    pub fn floor_on(&self, lines: &[usize]) -> Rc<[f64]> {
        let top = |index: usize| {
            lines.iter().rev().find_map(|line| Point::from(self.lines[*line][index]).value())
        };
        (0..self.times.len()).map(|index| top(index).unwrap_or(0.0)).collect()
    }

    /// The stretches of a line between its gaps, each as the indices of its first and last point.
    pub fn runs(&self, line: usize) -> Vec<(usize, usize)> {
        let (mut runs, mut is_open) = (Vec::<(usize, usize)>::new(), false);
        for (index, point) in self.points(line).enumerate() {
            match (point, runs.last_mut()) {
                (Point::At(_), Some(run)) if is_open => run.1 = index,
                (Point::At(_), _) => runs.push((index, index)),
                _ => {}
            }
            is_open = point != Point::Gap && (is_open || point.value().is_some());
        }
        runs
    }
}

fn line(series: &Frame, times: &[f64]) -> Rc<[f64]> {
    let (own, samples) = (series.times(), series.values().samples());
    if own.len() == times.len() && samples.len() == times.len() {
        return samples;
    }
    let is_drawn = |index: usize| samples.get(index).is_some_and(|sample| sample.is_finite());
    let mut next = 0;
    let points = times.iter().map(|time| {
        if own.get(next) == Some(time) {
            next += 1;
            samples[next - 1]
        } else if next > 0 && is_drawn(next - 1) && (next == own.len() || is_drawn(next)) {
            SKIP
        } else {
            ABSENT
        }
    });
    points.collect()
}

#[cfg(test)]
mod tests {
    use super::{Point::*, *};

    fn points(plot: &Plot) -> Vec<Vec<Point>> {
        (0..plot.lines.len()).map(|line| plot.points(line).collect()).collect()
    }

    #[test]
    fn series_of_one_range_are_not_copied() {
        let one = Frame::of_samples(&[0.0, 1.0], &[1.0, 2.0]);
        assert!(Rc::ptr_eq(&Plot::align(&[&one, &one]).lines[1], &one.values().samples()));
    }

    #[test]
    fn the_nearest_sample_may_be_on_either_side() {
        let plot = Plot::align(&[&Frame::of_samples(&[0.0, 10.0], &[1.0, 2.0])]);
        assert_eq!([-5.0, 4.0, 6.0, 99.0].map(|time| plot.nearest(time)), [0, 0, 1, 1].map(Some));
        assert_eq!(Plot::default().nearest(0.0), None);
    }

    #[test]
    fn a_run_too_short_for_a_line_is_marked_at_its_extremes() {
        let times = Vec::from_iter((0..11).map(f64::from));
        let values = [7.0, f64::NAN, 2.0, 9.0, 3.0, f64::NAN, 1.0, 1.0, 1.0, 1.0, 1.0];
        let plot = Plot::align(&[&Frame::of_samples(&times, &values)]);
        assert_eq!(plot.extremes_of_short_runs(0, 3.0), [0, 2, 3]);
        assert_eq!(plot.extremes_of_short_runs(0, 0.5), [0]);
    }

    #[test]
    fn a_gap_in_a_stack_adds_nothing() {
        let times = [0.0, 1.0, 2.0];
        let mut plot = Plot::align(&[
            &Frame::of_samples(&times, &[2.0, f64::NAN, 4.0]),
            &Frame::of_samples(&times, &[1.0; 3]),
        ]);
        plot.stack(&[0, 1], false);
        assert_eq!(points(&plot), [[At(2.0), Gap, At(4.0)], [At(3.0), At(1.0), At(5.0)]]);
    }

    #[test]
    fn shares_of_a_stack_reach_one() {
        let mut plot = Plot::align(&[
            &Frame::of_samples(&[0.0, 1.0], &[1.0, 0.0]),
            &Frame::of_samples(&[0.0, 1.0], &[3.0, 0.0]),
        ]);
        plot.stack(&[0, 1], true);
        assert_eq!(points(&plot), [[At(0.25), At(0.0)], [At(1.0), At(0.0)]]);
    }

    #[test]
    fn another_series_times_do_not_break_a_line() {
        let broken = Frame::of_samples(&[0.0, 2.0, 4.0, 6.0], &[1.0, 1.0, f64::INFINITY, 1.0]);
        let plot = Plot::align(&[&broken, &Frame::of_samples(&[1.0, 3.0], &[5.0, 5.0])]);
        assert_eq!(points(&plot)[0], [At(1.0), Skip, At(1.0), Gap, Gap, At(1.0)]);
        assert_eq!(plot.runs(0), [(0, 2), (5, 5)]);
        assert_eq!(plot.runs(1), [(1, 3)]);
    }
}
