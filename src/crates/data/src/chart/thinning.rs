//! Leaves out the samples that a chart has no pixels for.

use std::ops::Range;

use super::plot::{Plot, Point};

/// With fewer samples than this to a pixel, there is too little to gain.
const MIN_DENSITY: f64 = 3.0;

impl Plot {
    /// The same picture of `span` from two samples a pixel: the lowest and the highest of each line.
    /// Where a line breaks, or goes on beyond the next pixel, it matters which sample is first or
    /// last, and the pixel keeps them all. Nothing, if there are few anyway.
    pub fn thinned(&self, (from, to): (f64, f64), pixels: f64) -> Option<Self> {
        // The samples next to the span give its lines their ends.
        let Range { start: first, end } = self.around(self.within((from, to)));
        if pixels < 1.0 || from >= to || ((end - first) as f64) < MIN_DENSITY * pixels {
            return None;
        }
        // Counted from 1970, so that the picture does not shimmer as its span moves.
        let width = (to - from) / pixels;
        let pixel_of = |time: f64| (time / width).floor();
        let mut times = Vec::new();
        let mut lines = vec![Vec::new(); self.lines.len()];
        let mut start = first;
        for pixel in self.times[first..end].chunk_by(|a, b| pixel_of(*a) == pixel_of(*b)) {
            let samples = start..start + pixel.len();
            start = samples.end;
            match self.extremes(samples.clone(), width) {
                Some(extremes) => {
                    times.extend([pixel[0], pixel[pixel.len() - 1]]);
                    lines
                        .iter_mut()
                        .zip(extremes)
                        .for_each(|(line, two)| line.extend_from_slice(&two));
                }
                None => {
                    times.extend_from_slice(pixel);
                    for (line, whole) in lines.iter_mut().zip(&self.lines) {
                        line.extend_from_slice(&whole[samples.clone()]);
                    }
                }
            }
        }
        Some(Self { times: times.into(), lines: lines.into_iter().map(Into::into).collect() })
    }

    /// For each line, if two samples can stand for these in all of them.
    fn extremes(&self, samples: Range<usize>, width: f64) -> Option<Vec<[f64; 2]>> {
        let around = self.around(samples.clone());
        let is_dense = self.times[around.clone()].windows(2).all(|pair| pair[1] - pair[0] <= width);
        let lines = (is_dense && samples.len() > 2).then_some(&self.lines)?;
        let mut found = Vec::with_capacity(lines.len());
        for line in lines {
            let is_skip = |index: usize| Point::from(line[index]) == Point::Skip;
            let leaps = is_skip(around.start) || is_skip(around.end - 1);
            found.push(extremes(&line[samples.clone()], leaps)?);
        }
        Some(found)
    }
}

/// In the order in which they come. `leaps` says that the line has no sample just before or after.
fn extremes(samples: &[f64], leaps: bool) -> Option<[f64; 2]> {
    let (mut low, mut high, mut is_rising) = (f64::INFINITY, f64::NEG_INFINITY, true);
    let (mut drawn, mut has_gap) = (0, false);
    for &sample in samples {
        if sample.abs() < f64::INFINITY {
            if sample < low {
                (low, is_rising) = (sample, false);
            }
            if sample > high {
                (high, is_rising) = (sample, true);
            }
            drawn += 1;
        } else {
            has_gap |= Point::from(sample) == Point::Gap;
        }
    }
    match (drawn, has_gap) {
        (0, true) => Some([Point::Gap.into(); 2]),
        (0, false) => Some([Point::Skip.into(); 2]),
        (1, false) => Some([low, Point::Skip.into()]),
        (_, false) if !leaps => Some(if is_rising { [low, high] } else { [high, low] }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn plot(lines: &[Vec<Point>]) -> Plot {
        Plot {
            times: (0..lines[0].len()).map(|time| time as f64).collect(),
            lines: lines
                .iter()
                .map(|line| line.iter().map(|point| f64::from(*point)).collect())
                .collect(),
        }
    }

    /// The lowest and the highest value in each ten units of time.
    fn envelope(plot: &Plot, line: usize) -> Vec<(f64, f64)> {
        let mut pixels = vec![(f64::INFINITY, f64::NEG_INFINITY); 20];
        for (time, point) in plot.times.iter().zip(plot.points(line)) {
            let (low, high) = &mut pixels[*time as usize / 10];
            point
                .value()
                .into_iter()
                .for_each(|value| (*low, *high) = (low.min(value), high.max(value)));
        }
        pixels
    }

    #[test]
    fn a_spike_stays_and_a_sparse_plot_is_left_alone() {
        let mut line = vec![Point::At(1.0); 8];
        (line[1], line[6]) = (Point::At(9.0), Point::At(-9.0));
        let whole = plot(&[line]);
        let thin = whole.thinned((0.0, 8.0), 2.0).unwrap();
        assert_eq!(
            (&*thin.times, &*thin.lines[0]),
            (&[0.0, 3.0, 4.0, 7.0][..], &[1.0, 9.0, 1.0, -9.0][..])
        );
        assert!(whole.thinned((0.0, 8.0), 3.0).is_none());
        assert!(whole.thinned((2.0, 3.0), 2.0).is_none());
    }

    #[test]
    fn a_line_leaves_a_burst_at_its_last_value_and_joins_the_next_at_its_first() {
        let [before, after] =
            [[0.0, 100.0, 0.0, 5.0], [6.0, 100.0, 0.0, 100.0]].map(|burst| burst.map(Point::At));
        let times = [0.0, 1.0, 2.0, 3.0, 12.0, 13.0, 14.0, 15.0].into();
        let pause = Plot { times, ..plot(&[[before, after].concat()]) };
        let among_others = plot(&[[before, [Point::Skip; 4], [Point::Skip; 4], after].concat()]);
        for whole in [pause, among_others] {
            let thin = whole.thinned((0.0, 16.0), 2.0).unwrap();
            let values = Vec::from_iter(thin.points(0).filter_map(Point::value));
            assert!(values.windows(2).any(|pair| pair == [5.0, 6.0]), "{values:?}");
        }
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn no_extreme_no_break_and_no_lone_sample_is_lost(
            lines in prop::collection::vec(prop::collection::vec(prop_oneof![
                20 => (-9..9_i8).prop_map(|value| Point::At(value.into())),
                20 => Just(Point::Skip),
                1 => Just(Point::Gap),
            ], 200), 1..4),
        ) {
            let whole = plot(&lines);
            let thin = whole.thinned((0.0, 200.0), 20.0).unwrap();
            let are_lone = |plot: &Plot, line| Vec::from_iter(plot.runs(line).into_iter().map(|(first, last)| first == last));
            for line in 0..lines.len() {
                prop_assert_eq!(envelope(&thin, line), envelope(&whole, line));
                prop_assert_eq!(are_lone(&thin, line), are_lone(&whole, line));
            }
        }
    }
}
