//! Lengths of time, as people write them.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::Deserialize;

/// A length of time, or a reading of a clock, in milliseconds.
pub type Millis = i64;

const UNITS: [(&str, Millis); 7] = [
    ("y", 365 * 86_400_000),
    ("w", 7 * 86_400_000),
    ("d", 86_400_000),
    ("h", 3_600_000),
    ("m", 60_000),
    ("s", 1_000),
    ("ms", 1),
];

/// A length of time such as 500ms, 5s or 1m30s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Duration(pub Millis);

impl Duration {
    /// Long enough for any use, and short enough that sums of durations cannot overflow.
    pub const MAX: Self = Self(100 * UNITS[0].1);

    /// Only the largest unit, for ages: `3 s`, `12 min`, `2 h`.
    pub fn roughly(self) -> String {
        match self.0.max(0) / 1_000 {
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7_200 => format!("{} min", seconds / 60),
            seconds @ ..172_800 => format!("{} h", seconds / 3_600),
            seconds => format!("{} days", seconds / 86_400),
        }
    }
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || format!("\"{text}\" is not a duration such as 500ms, 5s or 1m30s");
        let compact = text.replace(' ', "");
        let mut rest = compact.as_str();
        let mut total = 0.0;
        loop {
            let unit_starts = rest.find(|c: char| c.is_ascii_alphabetic()).ok_or_else(invalid)?;
            let (amount, tail) = rest.split_at(unit_starts);
            let unit_ends = tail.find(|c: char| !c.is_ascii_alphabetic());
            let (unit, tail) = tail.split_at(unit_ends.unwrap_or(tail.len()));
            let amount = amount.parse::<f64>().ok().filter(|amount| *amount >= 0.0);
            if unit == "M" {
                return Err(format!(
                    "\"{text}\" could be minutes or months; write m, or days as d"
                ));
            }
            let unit = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
            let (amount, (_, size)) = amount.zip(unit).ok_or_else(invalid)?;
            total += amount * *size as f64;
            rest = tail;
            if rest.is_empty() {
                break;
            }
        }
        if total > Self::MAX.0 as f64 {
            return Err(format!("\"{text}\" is longer than 100 years"));
        }
        Ok(Self(total.round() as Millis))
    }
}

impl TryFrom<String> for Duration {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Duration {
    /// Writes the largest unit that loses nothing.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let whole = UNITS.iter().find(|(_, size)| self.0 != 0 && self.0 % size == 0);
        let (name, size) = whole.unwrap_or(&("s", 1_000));
        write!(f, "{}{name}", self.0 / size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_spellings_that_people_use() {
        for (text, millis) in
            [("500ms", 500), ("5S", 5_000), ("1.5s", 1_500), ("1m 30s", 90_000), ("2 h", 7_200_000)]
        {
            assert_eq!(text.parse(), Ok(Duration(millis)), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_a_duration() {
        for text in ["", "5", "s", "-5s", "5 parsecs", "5s5", "1M", "1e400s", "101y", "5é"] {
            assert!(text.parse::<Duration>().is_err(), "{text}");
        }
    }

    #[test]
    fn writes_the_largest_exact_unit() {
        let written = [0, 1_500, 90_000, 120_000].map(|millis| Duration(millis).to_string());
        assert_eq!(written, ["0s", "1500ms", "90s", "2m"]);
    }
}
