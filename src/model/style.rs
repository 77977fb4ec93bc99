//! How a value is shown: its unit, its colour and the text that may replace it.

use super::{Color, Unit, Value};

/// Stands where there is no value.
const NO_VALUE: &str = "–";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    /// Replaces the name of the series or column.
    pub title: Option<String>,
    pub unit: Option<Unit>,
    pub decimals: Option<u8>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub color: Option<Color>,
    /// Ascending.
    pub thresholds: Vec<Threshold>,
    pub mappings: Vec<Mapping>,
    pub hidden: bool,
}

/// The colour of values from `from` up to the next threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub from: f64,
    pub color: Color,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    pub matcher: Matcher,
    pub text: Option<String>,
    pub color: Option<Color>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Matcher {
    Equals(Value),
    /// Both ends included.
    Between(f64, f64),
}

/// A value as a panel shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub text: String,
    pub suffix: String,
    pub color: Option<Color>,
}

impl Shown {
    pub fn whole(&self) -> String {
        format!("{}{}", self.text, self.suffix)
    }
}

impl Matcher {
    fn matches(&self, value: &Value) -> bool {
        match self {
            Self::Equals(Value::Number(number)) => value.number() == Some(*number),
            Self::Equals(expected) => expected.to_string() == value.to_string(),
            Self::Between(from, to) => value.number().is_some_and(|n| (*from..=*to).contains(&n)),
        }
    }
}

impl Style {
    pub fn show(&self, value: &Value) -> Shown {
        let mapping = self.mapping(value);
        let (text, suffix) = match mapping.and_then(|mapping| mapping.text.clone()) {
            Some(text) => (text, String::new()),
            None => self.format(value),
        };
        let color = mapping.and_then(|mapping| mapping.color.clone());
        let color = color.or_else(|| self.threshold_color(value.number()?));
        Shown { text, suffix, color: color.or_else(|| self.color.clone()) }
    }

    pub fn mapping(&self, value: &Value) -> Option<&Mapping> {
        self.mappings.iter().find(|mapping| mapping.matcher.matches(value))
    }

    fn threshold_color(&self, number: f64) -> Option<Color> {
        let reached = self.thresholds.iter().rfind(|threshold| number >= threshold.from);
        reached.map(|threshold| threshold.color.clone())
    }

    fn format(&self, value: &Value) -> (String, String) {
        // Text that only looks like a number, such as a version, changes only on request.
        let is_requested = self.unit.is_some() || self.decimals.is_some();
        match (value, value.number()) {
            (Value::Missing, _) => (NO_VALUE.into(), String::new()),
            (Value::Number(_), Some(number)) => self.format_number(number),
            (_, Some(number)) if is_requested && !self.would_only_lose_digits(value) => {
                self.format_number(number)
            }
            _ => (value.to_string(), String::new()),
        }
    }

    fn format_number(&self, number: f64) -> (String, String) {
        self.unit.clone().unwrap_or_default().format(number, self.decimals)
    }

    fn would_only_lose_digits(&self, value: &Value) -> bool {
        let is_plain = self.unit.as_ref().is_none_or(|unit| *unit == Unit::default());
        let integer = value.to_string().parse::<i128>();
        is_plain && integer.is_ok_and(|integer| integer.unsigned_abs() >> f64::MANTISSA_DIGITS > 0)
    }

    /// The ends of a gauge that has to hold `values`.
    pub fn bounds(&self, values: impl Iterator<Item = f64>) -> (f64, f64) {
        let finite: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        let min = self.min.unwrap_or_else(|| finite.iter().copied().fold(0.0, f64::min));
        let max = self.max.or_else(|| self.unit.as_ref()?.full_scale()).unwrap_or_else(|| {
            let thresholds = self.thresholds.iter().map(|threshold| threshold.from * 1.25);
            finite.iter().copied().chain(thresholds).fold(min, f64::max)
        });
        (min, if max > min { max } else { min + 1.0 })
    }

    /// This style, with whatever `over` sets taking its place.
    pub fn overlaid(&self, over: &Self) -> Self {
        let over = over.clone();
        Self {
            title: over.title.or_else(|| self.title.clone()),
            unit: over.unit.or_else(|| self.unit.clone()),
            decimals: over.decimals.or(self.decimals),
            min: over.min.or(self.min),
            max: over.max.or(self.max),
            color: over.color.or_else(|| self.color.clone()),
            thresholds: if over.thresholds.is_empty() {
                self.thresholds.clone()
            } else {
                over.thresholds
            },
            mappings: [over.mappings, self.mappings.clone()].concat(),
            hidden: over.hidden || self.hidden,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn color(name: &str) -> Color {
        name.to_owned().try_into().unwrap()
    }

    #[test]
    fn text_that_looks_like_a_number_is_unchanged() {
        for text in ["2.0", "2.10.1", "007", "9007199254740993"] {
            assert_eq!(Style::default().show(&text.into()).whole(), text);
        }
        let whole_numbers = Style { decimals: Some(0), ..Style::default() };
        assert_eq!(whole_numbers.show(&"9007199254740993".into()).whole(), "9007199254740993");
    }

    #[test]
    fn a_numeric_string_takes_the_unit_and_the_threshold() {
        let style = Style {
            unit: Some(Unit::named("bytes")),
            thresholds: vec![
                Threshold { from: f64::NEG_INFINITY, color: color("green") },
                Threshold { from: 2048.0, color: color("red") },
            ],
            ..Style::default()
        };
        let shown = style.show(&"2048".into());
        assert_eq!((shown.whole().as_str(), shown.color), ("2 KiB", Some(color("red"))));
        assert_eq!(style.show(&2047.0.into()).color, Some(color("green")));
        let missing = style.show(&Value::Missing);
        assert_eq!((missing.whole().as_str(), missing.color), (NO_VALUE, None));
    }

    #[test]
    fn the_first_matching_mapping_wins() {
        let map = |matcher, text: &str| Mapping { matcher, text: Some(text.into()), color: None };
        let style = Style {
            mappings: vec![
                map(Matcher::Equals(0.0.into()), "Down"),
                map(Matcher::Equals(Value::Missing), "Unknown"),
                map(Matcher::Between(0.0, 9.0), "Few"),
            ],
            ..Style::default()
        };
        let values = ["0".into(), Value::Missing, 9.0.into(), 10.0.into()];
        assert_eq!(
            values.map(|value| style.show(&value).whole()),
            ["Down", "Unknown", "Few", "10"]
        );
    }
}
