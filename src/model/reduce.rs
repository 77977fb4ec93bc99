//! From a series to one value.

use super::{Series, Value, keyword, sorted_indices};

/// Where a server sent no sample, as opposed to one that is NaN.
pub const ABSENT: f64 = f64::from_bits(0x7ff8_0000_0000_0001);

pub fn is_present(sample: f64) -> bool {
    sample.to_bits() != ABSENT.to_bits()
}

keyword! {
    #[derive(Default)]
    pub enum Reducer {
        #[default]
        Last = "last",
        /// The last that there is, however long ago.
        LastValue = "last_value",
        /// The same, but nothing if the last that the server sent is NaN.
        LastSample = "last_sample",
        First = "first",
        Min = "min",
        Max = "max",
        Mean = "mean",
        Sum = "sum",
        Count = "count",
        Median = "median",
        P75 = "p75",
        P90 = "p90",
        P95 = "p95",
        P99 = "p99",
        /// From the smallest to the largest.
        Range = "range",
        /// From the first to the last.
        Difference = "difference",
        DifferencePercent = "difference_percent",
        /// How much a counter has grown, across its resets.
        Increase = "increase",
        Changes = "changes",
        Distinct = "distinct",
        MinPositive = "min_positive",
        Variance = "variance",
        Deviation = "deviation",
        /// 1 or 0.
        AllZero = "all_zero",
    }
}

impl Reducer {
    /// The heading of a column of these.
    pub fn title(self) -> String {
        let is_last = matches!(self, Self::LastValue | Self::LastSample);
        let word = if is_last { "last" } else { self.word() };
        word[..1].to_ascii_uppercase() + &word[1..].replace('_', " ")
    }

    /// Gaps count for nothing, and a series of gaps alone has no value.
    pub fn apply(self, series: &Series) -> Value {
        match self {
            Self::Last => series.current.clone(),
            Self::LastValue | Self::LastSample if series.current != Value::Missing => {
                series.current.clone()
            }
            Self::LastSample => series.values.iter().copied().rfind(|at| is_present(*at)).into(),
            // A column of one text has that text as its first too.
            Self::First if series.values.len() == 1 && series.values[0].is_nan() => {
                series.current.clone()
            }
            // Legends ask for these of every series, and most series have no gap to take out.
            _ if !series.values.iter().any(|value| value.is_nan()) => {
                self.of_numbers(&series.values).into()
            }
            _ => {
                let numbers = series.values.iter().copied().filter(|value| !value.is_nan());
                self.of_numbers(&numbers.collect::<Vec<_>>()).into()
            }
        }
    }

    fn of_numbers(self, numbers: &[f64]) -> Option<f64> {
        let count = numbers.len() as f64;
        if self == Self::Count {
            return Some(count);
        }
        let (first, last) = (*numbers.first()?, *numbers.last()?);
        let fold = |with: fn(f64, f64) -> f64| numbers.iter().copied().reduce(with);
        let sum = || numbers.iter().sum::<f64>();
        let steps = |of: fn(f64, f64) -> f64| {
            numbers.windows(2).fold(0.0, |sum, at| sum + of(at[0], at[1]))
        };
        let sorted = || -> Vec<f64> {
            let order = sorted_indices(numbers.len(), &|a, b| numbers[a].total_cmp(&numbers[b]));
            order.iter().map(|index| numbers[*index]).collect()
        };
        let percentile = |share: f64| sorted()[((count - 1.0) * share).round() as usize];
        Some(match self {
            Self::Last | Self::LastValue | Self::LastSample => last,
            Self::First => first,
            Self::Min => fold(f64::min)?,
            Self::Max => fold(f64::max)?,
            Self::Mean => sum() / count,
            Self::Sum => sum(),
            Self::Count => count,
            Self::Median => {
                let sorted = sorted();
                sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2])
            }
            Self::P75 => percentile(0.75),
            Self::P90 => percentile(0.9),
            Self::P95 => percentile(0.95),
            Self::P99 => percentile(0.99),
            Self::Range => fold(f64::max)? - fold(f64::min)?,
            Self::Difference => last - first,
            Self::DifferencePercent => (last - first) / first * 100.0,
            Self::Increase => steps(|from, to| if to < from { to } else { to - from }),
            Self::Changes => steps(|from, to| (from != to).into()),
            Self::Distinct => sorted().chunk_by(|a, b| a == b).count() as f64,
            Self::MinPositive => numbers.iter().copied().filter(|n| *n > 0.0).reduce(f64::min)?,
            Self::Variance => {
                let mean = sum() / count;
                numbers.iter().map(|n| (n - mean).powi(2) / count).sum()
            }
            Self::Deviation => Self::Variance.of_numbers(numbers)?.sqrt(),
            Self::AllZero => numbers.iter().all(|number| *number == 0.0).into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduce(reducer: Reducer, values: &[f64]) -> Value {
        reducer.apply(&Series { values: values.to_vec(), ..Series::default() })
    }

    #[test]
    fn gaps_are_left_out() {
        assert_eq!(reduce(Reducer::Mean, &[8.0, f64::NAN, f64::NAN, 0.0]), 4.0.into());
        assert_eq!(reduce(Reducer::Mean, &[4.0, f64::NAN, 6.0]), 5.0.into());
        assert_eq!(reduce(Reducer::Min, &[4.0, f64::NAN, 6.0]), 4.0.into());
    }

    #[test]
    fn each_reducer_gives_its_own_figure() {
        use Reducer::*;
        let counter = [2.0, 4.0, f64::NAN, 4.0, 0.0, 5.0, 3.0];
        for (reducer, expected) in [
            (LastValue, 3.0),
            (First, 2.0),
            (Sum, 18.0),
            (Count, 6.0),
            (Median, 3.5),
            (P75, 4.0),
            (P99, 5.0),
            (Range, 5.0),
            (Difference, 1.0),
            (DifferencePercent, 50.0),
            (Increase, 10.0),
            (Changes, 4.0),
            (Distinct, 5.0),
            (MinPositive, 2.0),
            (AllZero, 0.0),
        ] {
            assert_eq!(reduce(reducer, &counter), expected.into(), "{reducer:?}");
        }
        assert_eq!(reduce(Variance, &[1.0, 5.0]), 4.0.into());
        assert_eq!(reduce(Deviation, &[1.0, 5.0]), 2.0.into());
    }

    #[test]
    fn nothing_but_gaps_is_no_value() {
        for reducer in Reducer::ALL.iter().filter(|r| **r != Reducer::Count) {
            assert_eq!(reduce(*reducer, &[f64::NAN, f64::NAN]), Value::Missing);
        }
    }
}
