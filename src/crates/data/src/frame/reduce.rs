//! From a column to one value.

use std::{borrow::Cow, fmt};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::column::{Column, ColumnKind, Thinned};
use crate::{sort::sorted_indices, value::Value};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[serde(try_from = "String", into = "String")]
pub enum Reducer {
    #[default]
    Last,
    /// The last that there is, however long ago.
    LastValue,
    /// The same, even if it is NaN.
    LastSample,
    First,
    /// The same, even if it is NaN.
    FirstSample,
    Min,
    Max,
    Mean,
    Sum,
    Count,
    /// Counts NaN too.
    Samples,
    /// Counts missing values too.
    Rows,
    Median,
    /// From the smallest to the largest.
    Range,
    /// From the first to the last.
    Difference,
    DifferencePercent,
    /// How much a counter has grown, across its resets.
    Increase,
    /// The same without the step of a reset, or the one after it.
    Delta,
    /// The smallest difference from one value to the next.
    Step,
    Changes,
    Distinct,
    MinPositive,
    Variance,
    Deviation,
    /// 1 or 0.
    AllZero,
    /// As one text.
    Values,
    UniqueValues,
    /// From 1 to 99.
    Percentile(u8),
}

impl fmt::Display for Reducer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Percentile(percent) => write!(f, "p{percent}"),
            named => f.write_str(named.into()),
        }
    }
}

impl From<Reducer> for String {
    fn from(reducer: Reducer) -> Self {
        reducer.to_string()
    }
}

impl TryFrom<String> for Reducer {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        Self::all().find(|known| known.to_string().eq_ignore_ascii_case(&typed)).ok_or_else(|| {
            let words = Vec::from_iter(Self::named().map(String::from)).join(", ");
            format!("\"{typed}\" is not one of {words}, or p1 to p99")
        })
    }
}

impl schemars::JsonSchema for Reducer {
    fn schema_name() -> Cow<'static, str> {
        "Reducer".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Vec::from_iter(Self::all()) })
    }
}

impl Reducer {
    fn named() -> impl Iterator<Item = Self> {
        Self::iter().filter(|reducer| !matches!(reducer, Self::Percentile(_)))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::named().chain((1..100).map(Self::Percentile))
    }

    /// The heading of a column of these.
    pub fn title(self) -> String {
        let word = match self {
            Self::LastValue | Self::LastSample => Self::Last,
            Self::FirstSample => Self::First,
            Self::Samples => Self::Count,
            other => other,
        };
        let word = word.to_string();
        word[..1].to_ascii_uppercase() + &word[1..].replace('_', " ")
    }

    pub fn is_last(self) -> bool {
        matches!(self, Self::Last | Self::LastValue | Self::LastSample)
    }

    /// Whether it gives several values as one text.
    pub fn lists(self) -> bool {
        matches!(self, Self::Values | Self::UniqueValues)
    }

    /// What it gives for a column.
    pub fn kind_for(self, column: &Column) -> ColumnKind {
        match self {
            _ if self.picks_one() => column.kind,
            _ if self.lists() => ColumnKind::Text,
            _ => ColumnKind::Number,
        }
    }

    /// Whether it gives one of the cells as it is.
    pub fn picks_one(self) -> bool {
        self.is_last() || matches!(self, Self::First | Self::FirstSample)
    }

    pub fn depends_on_order(self) -> bool {
        use Reducer::*;
        self.picks_one()
            || matches!(self, Difference | DifferencePercent | Increase | Delta | Step | Changes)
    }

    pub fn counts(self) -> bool {
        matches!(self, Self::Count | Self::Samples | Self::Rows | Self::Distinct)
    }

    /// Over polls it would tell how often the page has asked, so it never runs over those.
    pub fn is_total(self) -> bool {
        matches!(self, Self::Sum | Self::Count | Self::Samples | Self::Rows)
    }

    pub fn needs_numbers(self) -> bool {
        !self.picks_one() && !self.counts() && !self.lists() && self != Self::Changes
    }

    /// If so, it leaves out the rows that are [`Thinned`].
    pub fn needs_every_sample(self) -> bool {
        use Reducer::*;
        matches!(
            self,
            Median
                | Percentile(_)
                | Delta
                | Step
                | Values
                | UniqueValues
                | Changes
                | Distinct
                | MinPositive
                | Variance
                | Deviation
        )
    }

    /// Missing values and NaN count for nothing, unless the reducer says otherwise.
    pub fn apply(self, column: &Column) -> Value {
        let is_given = |cell: &Value| *cell != Value::Missing && !cell.is_nan();
        let adds_up = self.is_total() || self == Self::Mean;
        let thinned = column.thinned.filter(|_| adds_up || self.needs_every_sample());
        let Thinned { rows, sum: thinned_sum, count: thinned_count } = thinned.unwrap_or_default();
        let mut given = column.cells().skip(rows).filter(is_given);
        // "2.0" and 2 are one value, and two long ids are two.
        let identity = |cell: Value| match (&cell, cell.number()) {
            (Value::Text(_), Some(number)) if number.abs() < 1e15 => number.to_string(),
            _ => cell.to_string(),
        };
        let sent = || column.cells().skip(rows).filter(|cell| *cell != Value::Missing);
        let listed = |texts: Vec<String>| match texts.is_empty() {
            true => Value::Missing,
            false => texts.join(", ").as_str().into(),
        };
        match self {
            Self::Last => column.last(),
            Self::FirstSample => sent().next().unwrap_or_default(),
            Self::Samples => (sent().count() as f64 + thinned_count).into(),
            Self::Rows => (column.len().saturating_sub(rows) as f64 + thinned_count).into(),
            Self::Values => listed(sent().map(|cell| cell.to_string()).collect()),
            Self::UniqueValues => {
                let texts: IndexSet<String> = sent().map(|cell| cell.to_string()).collect();
                listed(texts.into_iter().collect())
            }
            Self::LastValue => column.cells().rfind(is_given).unwrap_or_default(),
            Self::LastSample => {
                column.cells().rfind(|cell| *cell != Value::Missing).unwrap_or_default()
            }
            Self::First => given.next().unwrap_or_default(),
            Self::Count => (given.count() as f64 + thinned_count).into(),
            Self::Distinct if column.as_floats().is_none() => {
                (given.map(identity).collect::<IndexSet<_>>().len() as f64).into()
            }
            Self::Changes if column.as_floats().is_none() => {
                let states: Vec<String> = given.map(identity).collect();
                (states.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64).into()
            }
            _ => {
                let (samples, mut numbers) = (column.samples(), Vec::new());
                let mut samples = samples.get(rows..).unwrap_or_default();
                // Legends ask for these of every series, and most series have no gap to take out.
                if samples.iter().any(|sample| sample.is_nan()) {
                    numbers.extend(samples.iter().copied().filter(|sample| !sample.is_nan()));
                    samples = &numbers;
                }
                let count = samples.len() as f64 + thinned_count;
                match self {
                    Self::Sum if count > 0.0 => (sum(samples) + thinned_sum).into(),
                    Self::Mean if count > 0.0 => ((sum(samples) + thinned_sum) / count).into(),
                    _ => self.of_numbers(samples).into(),
                }
            }
        }
    }

    fn of_numbers(self, numbers: &[f64]) -> Option<f64> {
        let count = numbers.len() as f64;
        let (first, last) = (*numbers.first()?, *numbers.last()?);
        let fold = |with: fn(f64, f64) -> f64| numbers.iter().copied().reduce(with);
        let steps = |of: fn(f64, f64) -> f64| {
            numbers.windows(2).fold(0.0, |sum, at| sum + of(at[0], at[1]))
        };
        let sorted = || -> Vec<f64> {
            let order = sorted_indices(numbers.len(), &|a, b| numbers[a].total_cmp(&numbers[b]));
            order.iter().map(|index| numbers[*index]).collect()
        };
        Some(match self {
            Self::Last | Self::LastValue | Self::LastSample => last,
            Self::First | Self::FirstSample => first,
            Self::Min => fold(f64::min)?,
            Self::Max => fold(f64::max)?,
            Self::Mean => sum(numbers) / count,
            Self::Sum => sum(numbers),
            Self::Count | Self::Samples | Self::Rows => count,
            Self::Values | Self::UniqueValues => return None,
            Self::Median => {
                let sorted = sorted();
                sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2])
            }
            Self::Percentile(percent) => {
                sorted()[((count - 1.0) * (f64::from(percent) / 100.0)).round() as usize]
            }
            Self::Delta => {
                let falls_to = |at: usize| at > 0 && numbers[at] < numbers[at - 1];
                let rises = (1..numbers.len()).filter(|at| !falls_to(*at) && !falls_to(at - 1));
                rises.fold(0.0, |sum, at| sum + (numbers[at] - numbers[at - 1]))
            }
            Self::Step => numbers.windows(2).map(|at| at[1] - at[0]).reduce(f64::min)?,
            Self::Range => fold(f64::max)? - fold(f64::min)?,
            Self::Difference => last - first,
            Self::DifferencePercent => (last - first) / first * 100.0,
            Self::Increase => steps(|from, to| if to < from { to } else { to - from }),
            Self::Changes => steps(|from, to| (from != to).into()),
            Self::Distinct => sorted().chunk_by(|a, b| a == b).count() as f64,
            Self::MinPositive => numbers.iter().copied().filter(|n| *n > 0.0).reduce(f64::min)?,
            Self::Variance => {
                let mean = sum(numbers) / count;
                sum(&numbers.iter().map(|n| (n - mean).powi(2) / count).collect::<Vec<_>>())
            }
            Self::Deviation => Self::Variance.of_numbers(numbers)?.sqrt(),
            Self::AllZero => numbers.iter().all(|number| *number == 0.0).into(),
        })
    }
}

/// Neumaier's compensated sum, so that the order of the rows does not show in the last digits.
fn sum(numbers: &[f64]) -> f64 {
    let (mut total, mut lost) = (0.0_f64, 0.0);
    for &number in numbers {
        let (large, small) =
            if total.abs() >= number.abs() { (total, number) } else { (number, total) };
        total += number;
        lost += (large - total) + small;
    }
    if total.is_finite() { total + lost } else { total }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduce(reducer: Reducer, values: &[f64]) -> Value {
        reducer.apply(&Column::of_floats("", ColumnKind::Number, values.into()))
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
            (Percentile(75), 4.0),
            (Percentile(99), 5.0),
            (Samples, 7.0),
            (Delta, 2.0),
            (Step, -4.0),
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
        for reducer in Reducer::all().filter(|it| !it.is_total() || *it == Reducer::Sum) {
            assert_eq!(reduce(reducer, &[f64::NAN, f64::NAN]).number(), None);
        }
    }

    #[test]
    fn texts_are_counted_and_compared() {
        let cells = ["open".into(), Value::Missing, "open".into(), "".into(), "paid".into()];
        let column = Column::inferred("state", cells.into());
        let figures = [Reducer::Count, Reducer::Distinct, Reducer::Changes, Reducer::First];
        assert_eq!(figures.map(|by| by.apply(&column).to_string()), ["4", "3", "2", "open"]);
    }

    #[test]
    fn a_sum_is_the_same_in_any_order() {
        assert_eq!(reduce(Reducer::Sum, &[0.1, 0.2, 0.3]), reduce(Reducer::Sum, &[0.3, 0.2, 0.1]));
    }
}
