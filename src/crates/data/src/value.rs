//! One cell of data.

use std::{fmt, rc::Rc};

use serde_json::Value as Json;

use crate::number::{plain_number, read_number};

/// A missing value among floats, as opposed to one that is NaN.
pub const ABSENT: f64 = f64::from_bits(0x7ff8_0000_0000_0001);

pub fn is_present(sample: f64) -> bool {
    sample.to_bits() != ABSENT.to_bits()
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Missing,
    /// It may be NaN, which is a server's answer and so not missing.
    Number(f64),
    /// A number with more digits than a float keeps, such as a long id.
    Digits(Rc<str>),
    Bool(bool),
    /// It may be empty, and it may spell a number: `007`, `$5`.
    Text(Rc<str>),
    /// An object or a list, as JSON.
    Nested(Rc<str>),
    /// A series in one cell. It counts as its figure.
    Trend(Rc<Trend>),
}

#[derive(Debug)]
pub struct Trend {
    pub figure: f64,
    pub times: Rc<[f64]>,
    pub samples: Rc<[f64]>,
}

impl Value {
    /// The number that this is or spells. Never NaN.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number).filter(|number| !number.is_nan()),
            Self::Digits(text) | Self::Text(text) => read_number(text),
            Self::Trend(trend) => Self::from(trend.figure).number(),
            Self::Missing | Self::Bool(_) | Self::Nested(_) => None,
        }
    }

    /// As a chart or a sum takes it: a boolean is 1 or 0, and what is no number is [`ABSENT`].
    pub fn sample(&self) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Bool(flag) => (*flag).into(),
            other => other.number().unwrap_or(ABSENT),
        }
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Self::Trend(trend) => !is_present(trend.figure),
            other => matches!(other, Self::Missing) || other.text() == Some(""),
        }
    }

    pub fn is_nan(&self) -> bool {
        match self {
            Self::Trend(trend) => Self::from(trend.figure).is_nan(),
            other => matches!(other, Self::Number(number) if number.is_nan()),
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.is_nan() || self.text() == Some("NaN") || self.number().is_some()
    }

    /// Whether a unit may write it anew. `12%` and `$5` bring their own.
    pub fn is_bare_number(&self) -> bool {
        self.text().map_or(self.number(), plain_number).is_some()
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Where a number is expected, servers write `""` for none and `"NaN"` for NaN.
    pub fn as_amount(self) -> Self {
        match self.text() {
            Some("") => Self::Missing,
            Some("NaN") => f64::NAN.into(),
            _ => self,
        }
    }

    /// Worked out once for each value, since sorting compares each many times.
    pub fn sort_key(&self) -> SortKey {
        match (self, self.number()) {
            (Self::Digits(text) | Self::Text(text), Some(number)) => {
                SortKey::Number(number, text.parse().unwrap_or(number as i128))
            }
            (_, Some(number)) => SortKey::Number(number, number as i128),
            (Self::Missing | Self::Number(_) | Self::Trend(_), None) => SortKey::Missing,
            (Self::Text(text), None) if text.is_empty() => SortKey::Missing,
            (Self::Text(text), None) => SortKey::Text(text.to_ascii_lowercase()),
            (other, None) => SortKey::Text(other.to_string()),
        }
    }
}

/// Numbers by size, then text by alphabet, then missing values.
#[derive(PartialEq, PartialOrd)]
pub enum SortKey {
    /// The integer tells apart those that are too long for a float to.
    Number(f64, i128),
    Text(String),
    Missing,
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Missing, Self::Missing) => true,
            (Self::Number(a), Self::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Trend(a), Self::Trend(b)) => Rc::ptr_eq(a, b),
            (Self::Digits(a), Self::Digits(b))
            | (Self::Text(a), Self::Text(b))
            | (Self::Nested(a), Self::Nested(b)) => a == b,
            _ => false,
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if is_present(number) { Self::Number(number) } else { Self::Missing }
    }
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Missing, Self::from)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match json {
            Json::Null => Self::Missing,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::String(text) => text.as_str().into(),
            Json::Number(number) => match number.as_f64() {
                Some(float) if float.abs() < EXACT_BELOW => Self::Number(float),
                _ => Self::Digits(number.as_str().into()),
            },
            nested => Self::Nested(nested.to_string().into()),
        }
    }
}

impl From<Value> for Json {
    /// What JSON has no number for becomes a text.
    fn from(value: Value) -> Self {
        match value {
            Value::Missing => Self::Null,
            Value::Text(text) => Self::String(text.to_string()),
            other => {
                let text = other.to_string();
                serde_json::from_str(&text).unwrap_or(Self::String(text))
            }
        }
    }
}

impl fmt::Display for Value {
    /// The raw value, with no unit or rounding.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Number(f64::INFINITY) => f.write_str("+Inf"),
            Self::Number(f64::NEG_INFINITY) => f.write_str("-Inf"),
            Self::Number(number) => number.fmt(f),
            Self::Bool(flag) => flag.fmt(f),
            Self::Trend(trend) => Self::from(trend.figure).fmt(f),
            Self::Digits(text) | Self::Text(text) | Self::Nested(text) => f.write_str(text),
        }
    }
}

/// The field of this name, or one further down, as in `owner.id` or `tags.0`.
pub fn field_at<'a>(json: &'a Json, path: &str) -> Option<&'a Json> {
    let child = |name: &str| json.get(name).or_else(|| json.get(name.parse::<usize>().ok()?));
    child(path).or_else(|| {
        path.match_indices('.').find_map(|(at, _)| field_at(child(&path[..at])?, &path[at + 1..]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(json: &str) -> Vec<Value> {
        let items: Vec<serde_json::Value> = serde_json::from_str(json).unwrap();
        items.iter().map(Value::from).collect()
    }

    fn sorted(json: &str) -> Vec<String> {
        let mut values = values(json);
        values.sort_by(|a, b| a.sort_key().partial_cmp(&b.sort_key()).unwrap());
        values.iter().map(Value::to_string).collect()
    }

    #[test]
    fn long_integers_keep_their_digits_and_their_order() {
        assert_eq!(
            sorted(r#"[123456789012345678901234567890, "9007199254740993", 9007199254740992]"#),
            ["9007199254740992", "9007199254740993", "123456789012345678901234567890"]
        );
    }

    #[test]
    fn numeric_strings_sort_as_numbers() {
        assert_eq!(sorted(r#"["9", "100", "20"]"#), ["9", "20", "100"]);
        assert_eq!(sorted(r#"[null, "b", 2, "A", "1"]"#), ["1", "2", "A", "b", ""]);
    }

    #[test]
    fn null_and_the_empty_string_are_not_zero() {
        let numbers: Vec<_> =
            values(r#"[8, "", null, 0, "infinity"]"#).iter().map(Value::number).collect();
        assert_eq!(numbers, [Some(8.0), None, None, Some(0.0), None]);
    }
}
