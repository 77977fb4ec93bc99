//! Points in time, as servers and people write them.

use chrono::{
    DateTime, Weekday,
    format::{Parsed, StrftimeItems, parse_and_remainder},
};

use super::duration::Millis;
use crate::value::Value;

/// The last instant that JavaScript's `Date` can hold.
const LATEST: f64 = 8.64e15;

/// No two of these read one text as two days.
const DATES: [&str; 14] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%a, %d %B %Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%d-%B-%Y",
    "%d/%B/%Y",
    "%G-W%V",
    "%Y-Q%q",
    "%Y-%m",
    "%B %Y",
    "%Y%m%d",
];
const CLOCKS: [&str; 6] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%H%M%S%.f", "%H"];
/// Dates that are only digits, by their length. As counts since 1970 they would lie in the 1970s
/// or centuries ahead.
const COMPACT: [(usize, &str); 4] =
    [(8, "%Y%m%d"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S"), (17, "%Y%m%d%H%M%S%3f")];

/// How much a time says. One without a zone is read as UTC.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    Day,
    WithoutZone,
    Instant,
}

/// Reads a field that is known to hold a time. A text with no zone is taken as UTC.
pub fn parse_instant(value: &Value) -> Option<Millis> {
    read_instant(value).map(|(time, _)| time)
}

pub fn read_instant(value: &Value) -> Option<(Millis, Precision)> {
    match (value.text(), value.is_bare_number()) {
        (_, true) => {
            from_digits(value).or_else(|| Some((from_count(value.number()?)?, Precision::Instant)))
        }
        (Some(text), false) => from_text(text.trim()),
        (None, false) => None,
    }
}

/// `2026-01-31 14:05:09` in UTC. Add a zone's offset for the time there.
pub fn date_time(time: Millis) -> String {
    format_time(time, "%Y-%m-%d %H:%M:%S")
}

/// `2026-01-31T14:05:09.000Z`.
pub fn rfc_3339(time: Millis) -> String {
    format_time(time, "%Y-%m-%dT%H:%M:%S%.3fZ")
}

/// By a `strftime` pattern. It is the bare number if that is no pattern.
pub fn format_time(time: Millis, pattern: &str) -> String {
    let (at, mut text) = (DateTime::from_timestamp_millis(time), String::new());
    let written = at.and_then(|at| at.format(pattern).write_to(&mut text).ok());
    written.map_or_else(|| time.to_string(), |()| text)
}

fn from_digits(value: &Value) -> Option<(Millis, Precision)> {
    let size = value.number()?;
    let (_, pattern) = COMPACT
        .iter()
        .find(|(length, _)| (1900.0..2200.0).contains(&(size / 10_f64.powi(*length as i32 - 4))))?;
    from_pattern(value.to_string().trim(), pattern)
}

/// The size tells the unit: any date from 1973 to the year 5000 fits only one of them.
fn from_count(count: f64) -> Option<Millis> {
    from_millis(match count.abs() {
        ..1e11 => count * 1e3,
        ..1e14 => count,
        ..1e17 => count / 1e3,
        _ => count / 1e6,
    })
}

pub fn from_millis(millis: f64) -> Option<Millis> {
    (millis.abs() <= LATEST).then_some(millis.round() as Millis)
}

fn from_text(text: &str) -> Option<(Millis, Precision)> {
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Some((time.timestamp_millis(), Precision::Instant));
    }
    // As .NET writes it. The zone after the count changes nothing.
    if let Some(count) = text.strip_prefix("/Date(") {
        let digits = count.split(|c: char| !c.is_ascii_digit()).next()?;
        return Some((from_millis(digits.parse().ok()?)?, Precision::Instant));
    }
    DATES.iter().find_map(|date| from_date(text, date))
}

/// A text that is all of a `strftime` pattern.
pub fn from_pattern(text: &str, pattern: &str) -> Option<(Millis, Precision)> {
    let mut parsed = Parsed::new();
    take(&mut parsed, text, pattern).filter(|rest| rest.is_empty())?;
    complete(parsed)
}

/// A date with a whole year in this pattern, and after it perhaps a time and a zone.
pub fn from_date(text: &str, pattern: &str) -> Option<(Millis, Precision)> {
    let mut parsed = Parsed::new();
    let mut rest = take(&mut parsed, text, pattern)?;
    parsed.year().or(parsed.isoyear()).filter(|year| (1000..=9999).contains(year))?;
    if !rest.is_empty() {
        let clock = rest.strip_prefix(['T', 't', ' ', ':', ','])?.trim_start();
        rest = CLOCKS.iter().find_map(|pattern| take(&mut parsed, clock, pattern))?.trim_start();
    }
    // Go writes the zone's name after its offset.
    let zone = rest.split(' ').next()?;
    match zone.trim_start_matches("UTC").trim_start_matches("GMT") {
        "" if zone.is_empty() => {}
        "" => parsed.set_offset(0).ok()?,
        zone => _ = take(&mut parsed, zone, "%#z").filter(|rest| rest.is_empty())?,
    }
    complete(parsed)
}

/// Reads the start of `text` into `parsed`, and returns the rest.
fn take<'a>(parsed: &mut Parsed, text: &'a str, pattern: &str) -> Option<&'a str> {
    let mut tried = parsed.clone();
    let rest = parse_and_remainder(&mut tried, text, StrftimeItems::new(pattern)).ok()?;
    *parsed = tried;
    Some(rest)
}

/// A year, a month, a week or an hour stands for its start.
fn complete(mut parsed: Parsed) -> Option<(Millis, Precision)> {
    let precision = match (parsed.timestamp(), parsed.hour_mod_12(), parsed.offset()) {
        (Some(seconds), ..) => {
            return Some((from_millis(seconds as f64 * 1e3)?, Precision::Instant));
        }
        (_, None, _) => Precision::Day,
        (.., None) => Precision::WithoutZone,
        _ => Precision::Instant,
    };
    // A field that the text has set keeps its value.
    if parsed.isoweek().is_some() {
        _ = parsed.set_weekday(Weekday::Mon);
    } else if parsed.ordinal().is_none() {
        _ = parsed.set_month(parsed.quarter().map_or(1, |quarter| 3 * i64::from(quarter) - 2));
        _ = parsed.set_day(1);
    }
    if precision == Precision::Day {
        _ = parsed.set_hour(0);
    }
    _ = parsed.set_minute(0);
    _ = parsed.set_offset(0);
    Some((parsed.to_datetime().ok()?.timestamp_millis(), precision))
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
            "2025-12-31 19:00:00-05",
            "2026-01-01 00:00:00 UTC",
            "2026-01-01",
            "20260101",
            "Thu, 01 Jan 2026 00:00:00 GMT",
            "202601010000",
            "20260101000000",
            "20260101000000000",
            "20260101T000000Z",
            "2026-01-01T00",
            "2026-01-01 01:00:00.000 +0100 CET",
            "2026/01/01 12:00 AM",
            "1.1.2026",
            "1 January 2026",
            "Jan 1, 2026",
            "01/Jan/2026:01:00:00 +0100",
            "2026-01",
            "2026-Q1",
            "/Date(1767225600000+0100)/",
        ] {
            assert_eq!(parse_instant(&text.into()), Some(1_767_225_600_000), "{text}");
        }
    }

    #[test]
    fn an_ambiguous_or_impossible_date_is_refused() {
        for text in [
            "01/02/2026",
            "2026-13-01",
            "01-02-03",
            "1.2.3",
            "2026-01-01 00:00 PST",
            "soon",
            "1e40",
            "+Inf",
        ] {
            assert_eq!(parse_instant(&text.into()), None, "{text}");
        }
    }
}
