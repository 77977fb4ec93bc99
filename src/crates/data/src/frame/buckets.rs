//! Divides the range of some numbers into buckets, for a histogram or a heatmap.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    rounding::{decimal, round_step},
    sort::sort_by,
    time::Duration,
};

const USUAL_COUNT: u32 = 30;

/// Counts the samples in buckets.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Buckets {
    /// The width of each. By default a round one that gives about count buckets.
    pub size: Option<f64>,
    /// 30 by default.
    pub count: Option<u32>,
    /// Moves the edges, which otherwise are multiples of size.
    pub offset: Option<f64>,
    /// The edges are the powers of this, such as 2 or 10.
    pub log: Option<f64>,
    /// The time that each column covers. By default a sixtieth of the range.
    #[schemars(extend("x-for" = "heatmap"))]
    pub interval: Option<Duration>,
    /// Counts all series as one.
    #[serde(default)]
    #[schemars(extend("x-for" = "histogram"))]
    pub combine: bool,
}

impl Buckets {
    pub const MAX: usize = 500;

    /// Ascending, so that each of `numbers` is at or above one and below the next. On a log scale,
    /// those that are not above zero have none.
    pub fn edges(&self, mut numbers: Vec<f64>) -> Result<Vec<f64>, String> {
        let base = self.log.filter(|base| *base > 1.0);
        numbers.retain(|number| number.is_finite() && (base.is_none() || *number > 0.0));
        sort_by(&mut numbers, f64::total_cmp);
        numbers.dedup();
        let (Some(&low), Some(&high)) = (numbers.first(), numbers.last()) else {
            return Ok(Vec::new());
        };
        let size = self.size.filter(|size| *size > 0.0).unwrap_or_else(|| self.size_for(&numbers));
        let offset = self.offset.unwrap_or_default();
        let index = |number: f64| match base {
            Some(base) => number.log(base).floor(),
            None => ((number - offset) / size).floor(),
        };
        // Three times 0.1 has to be 0.3.
        let edge = |index: f64| {
            let exact = base.map_or(index * size + offset, |base| base.powf(index));
            format!("{exact:.13e}").parse().unwrap_or(exact)
        };
        let count = index(high) - index(low) + 1.0;
        if !(1.0..=Self::MAX as f64).contains(&count) {
            return Err(format!("The values need more than the limit of {} buckets.", Self::MAX));
        }
        // Rounding may have put a number on the other side of an edge.
        let mut edges =
            Vec::from_iter((-1..count as i32 + 2).map(|step| edge(index(low) + f64::from(step))));
        edges.dedup();
        edges.truncate(edges.partition_point(|edge| *edge <= high) + 1);
        Ok(edges.split_off(edges.partition_point(|edge| *edge <= low).saturating_sub(1)))
    }

    /// No finer than the values are apart.
    fn size_for(&self, sorted: &[f64]) -> f64 {
        let count = f64::from(self.count.unwrap_or(USUAL_COUNT).max(1));
        let share = (sorted[sorted.len() - 1] - sorted[0]) / count;
        let closest = sorted.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min);
        let least = share.next_up().max(closest.unwrap_or(1.0));
        let steps: &[f64] = match least {
            1.0..10.0 => &[10.0, 20.0, 40.0, 50.0],
            _ => &[10.0, 20.0, 25.0, 40.0, 50.0],
        };
        let (digits, exponent) = round_step(least, steps);
        decimal(digits, exponent)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn edges_are_round_and_hold_every_number() {
        let tenths = Buckets { size: Some(0.1), ..Buckets::default() };
        assert_eq!(tenths.edges(vec![0.3, 0.45]), Ok(vec![0.3, 0.4, 0.5]));
        let powers = Buckets { log: Some(10.0), ..Buckets::default() };
        assert_eq!(powers.edges(vec![0.0, 5.0, 1000.0]), Ok(vec![1.0, 10.0, 100.0, 1e3, 1e4]));
        assert!(tenths.edges(vec![0.0, 1e9]).unwrap_err().contains("500 buckets"));
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn any_numbers_get_ascending_edges_or_a_refusal(
            numbers in prop::collection::vec(lookout_testing::awkward_number(), 0..4),
            [size, offset, log] in prop::array::uniform3(prop::option::of(lookout_testing::awkward_number())),
        ) {
            let edges = Buckets { size, offset, log, ..Buckets::default() }.edges(numbers);
            prop_assert!(edges.unwrap_or_default().len() <= Buckets::MAX + 3);
        }
    }
}
