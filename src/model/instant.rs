//! Points in time, as servers and people write them.

use chrono::{DateTime, Datelike, Month, Timelike};

use super::{Millis, Value};

/// The last instant that JavaScript's `Date` can hold.
const LATEST: f64 = 8.64e15;

/// Reads a field that is known to hold a time. A text with no zone is taken as UTC.
pub fn parse_instant(value: &Value) -> Option<Millis> {
    read_instant(value).map(|(time, _)| time)
}

/// The time, and whether it is the same in every zone.
pub(super) fn read_instant(value: &Value) -> Option<(Millis, bool)> {
    match (value.number(), value) {
        (Some(count), _) => from_compact_date(count).or_else(|| Some((from_count(count)?, true))),
        (None, Value::Text(text)) => from_text(text.trim()),
        (None, _) => None,
    }
}

/// `2026-01-31 14:05:09` in UTC. Add a zone's offset for the time there.
///
/// chrono's own formatting is a large download.
pub fn date_time(time: Millis) -> String {
    let Some(at) = DateTime::from_timestamp_millis(time) else { return time.to_string() };
    let (year, month, day) = (at.year(), at.month(), at.day());
    format!("{year:04}-{month:02}-{day:02} {:02}:{:02}:{:02}", at.hour(), at.minute(), at.second())
}

/// `2026-01-31T14:05:09.000Z`.
pub fn rfc_3339(time: Millis) -> String {
    format!("{}.{:03}Z", date_time(time).replace(' ', "T"), time.rem_euclid(1_000))
}

/// `20260131`, which as seconds would be in 1970.
fn from_compact_date(number: f64) -> Option<(Millis, bool)> {
    let digits = (19e6..22e6).contains(&number).then_some(number as u32)?;
    from_text(&format!("{}-{:02}-{:02}", digits / 10_000, digits / 100 % 100, digits % 100))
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

/// Other spellings are completed to RFC 3339: chrono's general parser is a large download.
fn from_text(text: &str) -> Option<(Millis, bool)> {
    let (date, clock, zone) = match text.split(' ').collect::<Vec<_>>()[..] {
        // As in HTTP headers.
        [_weekday, day, month, year, clock, zone] => {
            let month = month.parse::<Month>().ok()?.number_from_month();
            (format!("{year}-{month:02}-{day:0>2}"), clock, zone)
        }
        _ => {
            let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "00:00"));
            let zone =
                time.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c == '.');
            (date.to_owned(), time.strip_suffix(zone)?, zone.trim())
        }
    };
    let has_zone = !zone.is_empty();
    let seconds = if clock.len() == "00:00".len() { ":00" } else { "" };
    let zone = match zone.split_at_checked("+00".len()) {
        _ if matches!(zone, "" | "Z" | "z" | "UTC" | "GMT") => "Z".into(),
        hours_and_minutes => {
            let (hours, minutes) = hours_and_minutes?;
            format!("{hours}:{:0>2}", minutes.trim_start_matches(':'))
        }
    };
    let time = DateTime::parse_from_rfc3339(&format!("{date}T{clock}{seconds}{zone}")).ok()?;
    Some((time.timestamp_millis(), has_zone))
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
