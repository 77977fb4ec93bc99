//! Points in time, as servers write them.

use chrono::{DateTime, NaiveDate, NaiveDateTime};

use super::{Millis, Value};

/// The last instant that JavaScript's `Date` can hold.
const LATEST: f64 = 8.64e15;

/// Reads a field that is known to hold a time. A text with no zone is taken as UTC.
pub fn parse_instant(value: &Value) -> Option<Millis> {
    match (value.number(), value) {
        (Some(count), _) => from_count(count),
        (None, Value::Text(text)) => from_text(text.trim()),
        (None, _) => None,
    }
}

/// The size tells the unit: any date from 1973 to the year 5000 fits only one of them.
fn from_count(count: f64) -> Option<Millis> {
    let millis = match count.abs() {
        ..1e11 => count * 1e3,
        ..1e14 => count,
        ..1e17 => count / 1e3,
        _ => count / 1e6,
    };
    (millis.abs() <= LATEST).then_some(millis.round() as Millis)
}

fn from_text(text: &str) -> Option<Millis> {
    let zoned = text.parse().or_else(|_| DateTime::parse_from_rfc2822(text));
    let utc = zoned.map(|time| time.naive_utc()).ok().or_else(|| {
        let text = text.replacen(' ', "T", 1);
        let to_the_minute = || NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M").ok();
        let midnight = || text.parse::<NaiveDate>().ok()?.and_hms_opt(0, 0, 0);
        text.parse().ok().or_else(to_the_minute).or_else(midnight)
    })?;
    Some(utc.and_utc().timestamp_millis())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_instant() {
        for text in [
            "1767225600",
            "1767225600000",
            "1767225600000000",
            "1767225600000000000",
            "2026-01-01T00:00:00Z",
            "2026-01-01T01:00:00.000+01:00",
            "2026-01-01T01:00:00+0100",
            "2026-01-01 00:00:00",
            "2026-01-01 00:00",
            "2026-01-01",
            "Thu, 01 Jan 2026 00:00:00 GMT",
        ] {
            assert_eq!(parse_instant(&text.into()), Some(1_767_225_600_000), "{text}");
        }
    }

    #[test]
    fn an_ambiguous_or_impossible_date_is_refused() {
        for text in ["01/02/2026", "2026-13-01", "soon", "1e40", "+Inf"] {
            assert_eq!(parse_instant(&text.into()), None, "{text}");
        }
    }
}
