//! Series on one time axis, as a chart needs them.

use super::{Series, sort_by};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point {
    At(f64),
    /// The line breaks here.
    Gap,
    /// Only another series has a sample at this time, so the line passes through.
    Skip,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    pub times: Vec<f64>,
    /// For each series, a point for each time.
    pub lines: Vec<Vec<Point>>,
}

impl Point {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::At(value) => Some(value),
            Self::Gap | Self::Skip => None,
        }
    }
}

impl Plot {
    pub fn align(series: &[&Series]) -> Self {
        let mut times = series.first().map(|first| first.times.clone()).unwrap_or_default();
        if series.iter().any(|series| series.times != times) {
            times = series.iter().flat_map(|series| series.times.iter().copied()).collect();
            sort_by(&mut times, f64::total_cmp);
            times.dedup();
        }
        Self { lines: series.iter().map(|series| line(series, &times)).collect(), times }
    }

    /// Puts each of these lines on top of those before it. A gap adds nothing, and stays a gap.
    pub fn stack(&mut self, lines: &[usize], as_shares: bool) {
        let mut below = vec![0.0; self.times.len()];
        for line in lines {
            let mut held = 0.0;
            for (point, below) in self.lines[*line].iter_mut().zip(&mut below) {
                held = match *point {
                    Point::At(value) => value,
                    Point::Skip => held,
                    Point::Gap => 0.0,
                };
                *below += held;
                if *point != Point::Gap {
                    *point = Point::At(*below);
                }
            }
        }
        for line in lines.iter().filter(|_| as_shares) {
            self.map(*line, &|index, top| {
                if top == 0.0 { Point::At(0.0) } else { Point::At(top / below[index].abs()) }
            });
        }
    }

    /// Replaces each value of a line, given its index.
    pub fn map(&mut self, line: usize, with: &dyn Fn(usize, f64) -> Point) {
        for (index, point) in self.lines[line].iter_mut().enumerate() {
            *point = point.value().map_or(*point, |value| with(index, value));
        }
    }

    pub fn connect_gaps(&mut self, line: usize) {
        self.lines[line]
            .iter_mut()
            .filter(|point| **point == Point::Gap)
            .for_each(|point| *point = Point::Skip);
    }

    /// The stretches of a line between its gaps, each as the indices of its first and last point.
    pub fn runs(line: &[Point]) -> Vec<(usize, usize)> {
        let (mut runs, mut is_open) = (Vec::<(usize, usize)>::new(), false);
        for (index, point) in line.iter().enumerate() {
            match (point, runs.last_mut()) {
                (Point::At(_), Some(run)) if is_open => run.1 = index,
                (Point::At(_), _) => runs.push((index, index)),
                _ => {}
            }
            is_open = *point != Point::Gap && (is_open || point.value().is_some());
        }
        runs
    }
}

fn line(series: &Series, times: &[f64]) -> Vec<Point> {
    let drawable =
        |index: usize| series.values.get(index).copied().filter(|value| value.is_finite());
    let mut next = 0;
    let points = times.iter().map(|time| {
        if series.times.get(next) == Some(time) {
            next += 1;
            drawable(next - 1).map_or(Point::Gap, Point::At)
        } else if next > 0
            && drawable(next - 1).is_some()
            && (next == series.times.len() || drawable(next).is_some())
        {
            Point::Skip
        } else {
            Point::Gap
        }
    });
    points.collect()
}

#[cfg(test)]
mod tests {
    use super::{Point::*, *};

    fn series(times: &[f64], values: &[f64]) -> Series {
        Series { times: times.to_vec(), values: values.to_vec(), ..Series::default() }
    }

    #[test]
    fn a_gap_in_a_stack_adds_nothing() {
        let times = [0.0, 1.0, 2.0];
        let mut plot =
            Plot::align(&[&series(&times, &[2.0, f64::NAN, 4.0]), &series(&times, &[1.0; 3])]);
        plot.stack(&[0, 1], false);
        assert_eq!(plot.lines, [[At(2.0), Gap, At(4.0)], [At(3.0), At(1.0), At(5.0)]]);
    }

    #[test]
    fn shares_of_a_stack_reach_one() {
        let mut plot =
            Plot::align(&[&series(&[0.0, 1.0], &[1.0, 0.0]), &series(&[0.0, 1.0], &[3.0, 0.0])]);
        plot.stack(&[0, 1], true);
        assert_eq!(plot.lines, [[At(0.25), At(0.0)], [At(1.0), At(0.0)]]);
    }

    #[test]
    fn another_series_times_do_not_break_a_line() {
        let broken = series(&[0.0, 2.0, 4.0, 6.0], &[1.0, 1.0, f64::INFINITY, 1.0]);
        let plot = Plot::align(&[&broken, &series(&[1.0, 3.0], &[5.0, 5.0])]);
        assert_eq!(plot.lines[0], [At(1.0), Skip, At(1.0), Gap, Gap, At(1.0)]);
        assert_eq!(Plot::runs(&plot.lines[0]), [(0, 2), (5, 5)]);
        assert_eq!(Plot::runs(&plot.lines[1]), [(1, 3)]);
    }
}
