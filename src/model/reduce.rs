//! From a series to one value.

use super::{Series, Value, keyword};

keyword! {
    #[derive(Default)]
    pub enum Reducer {
        #[default]
        Last = "last",
/// The last that there is, however long ago.
LastValue = "last_value",
        First = "first",
        Min = "min",
        Max = "max",
        Mean = "mean",
        Sum = "sum",
        Count = "count",
    }
}

impl Reducer {
    /// The heading of a column of these.
    pub fn title(self) -> String {
        let word = if self == Self::LastValue { "last" } else { self.word() };
        word[..1].to_ascii_uppercase() + &word[1..].replace('_', " ")
    }

    /// Gaps count for nothing, and a series of gaps alone has no value.
    pub fn apply(self, series: &Series) -> Value {
        let mut numbers = series.values.iter().copied().filter(|value| !value.is_nan());
        let count = numbers.clone().count() as f64;
        let sum = numbers.clone().reduce(|a, b| a + b);
        let reduced = match self {
            Self::Last => return series.current.clone(),
            Self::LastValue if series.current != Value::Missing => return series.current.clone(),
            Self::LastValue => numbers.next_back(),
            Self::First => numbers.next(),
            Self::Min => numbers.reduce(f64::min),
            Self::Max => numbers.reduce(f64::max),
            Self::Mean => sum.map(|sum| sum / count),
            Self::Sum => sum,
            Self::Count => Some(count),
        };
        reduced.map_or(Value::Missing, Value::from)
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
    fn nothing_but_gaps_is_no_value() {
        for reducer in Reducer::ALL.iter().filter(|r| **r != Reducer::Count) {
            assert_eq!(reduce(*reducer, &[f64::NAN, f64::NAN]), Value::Missing);
        }
    }
}
