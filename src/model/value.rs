//! One cell of data.

use std::{fmt, rc::Rc};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Missing,
    Number(f64),
    /// Also holds numbers whose spelling matters, such as `007` and integers past 2⁵³.
    Text(Rc<str>),
}

impl Value {
    /// The number that this is or spells.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Missing => None,
            Self::Number(number) => Some(*number),
            Self::Text(text) => match text.trim() {
                "+Inf" => Some(f64::INFINITY),
                "-Inf" => Some(f64::NEG_INFINITY),
                // Rust also reads "nan" and "infinity", which here are words.
                text => text.parse().ok().filter(|number: &f64| number.is_finite()),
            },
        }
    }

    /// Worked out once for each value, since sorting compares each many times.
    pub fn sort_key(&self) -> SortKey {
        match (self, self.number()) {
            (Self::Text(text), Some(number)) => {
                SortKey::Number(number, text.parse().unwrap_or(number as i128))
            }
            (_, Some(number)) => SortKey::Number(number, number as i128),
            (Self::Text(text), None) => SortKey::Text(text.to_ascii_lowercase()),
            (_, None) => SortKey::Missing,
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

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Missing } else { Self::Number(number) }
    }
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Missing, Self::from)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        if text.is_empty() || text == "NaN" { Self::Missing } else { Self::Text(text.into()) }
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match json {
            serde_json::Value::Null => Self::Missing,
            serde_json::Value::String(text) => text.as_str().into(),
            other => match other.as_f64() {
                Some(number) if number.abs() < EXACT_BELOW => Self::Number(number),
                _ => Self::Text(other.to_string().into()),
            },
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
            Self::Text(text) => f.write_str(text),
        }
    }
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
