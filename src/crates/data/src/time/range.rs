//! Ranges of time, from `now-6h` as people write it to the window that a query asks for.

use std::fmt;

use chrono::{DateTime, Datelike, Months, NaiveDate, format::ParseErrorKind};
use macro_rules_attribute::apply;
use serde::{Deserialize, Serialize};

use super::{
    duration::{Duration, Millis},
    instant::{Precision, read_instant},
};
use crate::keyword;

const DAY: Millis = 86_400_000;
/// The end of the year 9999.
const LATEST: Millis = 253_402_300_800_000;

/// How far a time zone is ahead of UTC at an instant.
pub type Offset<'a> = &'a dyn Fn(Millis) -> Millis;

#[apply(keyword)]
#[derive(Default)]
pub enum Weekday {
    #[default]
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

/// When weeks and fiscal years begin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calendar {
    pub week_start: Weekday,
    /// From 0 for January.
    pub fiscal_month: u32,
}

/// Both ends as they were written, in a config or an address.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeRange {
    pub from: String,
    pub to: String,
}

/// An end that needs no calendar, so that any tab can place it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edge {
    At(Millis),
    Ago(Millis),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub from: Edge,
    pub to: Edge,
}

impl Edge {
    pub fn at(self, now: Millis) -> Millis {
        match self {
            Self::At(time) => time,
            Self::Ago(age) => now.saturating_sub(age),
        }
        .clamp(0, LATEST)
    }

    fn earlier_by(self, shift: Millis) -> Self {
        match self {
            Self::At(time) => Self::At(time - shift),
            Self::Ago(age) => Self::Ago(age + shift),
        }
    }

    /// Whether time has passed it by, so that asking again gives the same.
    pub fn is_past(self, now: Millis) -> bool {
        matches!(self, Self::At(time) if time <= now)
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::At(time) => write!(f, "{time}"),
            Self::Ago(0) => f.write_str("now"),
            Self::Ago(age @ 1..) => write!(f, "now-{}", Duration(age)),
            Self::Ago(age) => write!(f, "now+{}", Duration(age.saturating_neg())),
        }
    }
}

impl Window {
    pub fn last(length: Millis) -> Self {
        Self { from: Edge::Ago(length), to: Edge::Ago(0) }
    }

    pub fn at(self, now: Millis) -> (Millis, Millis) {
        (self.from.at(now), self.to.at(now))
    }

    pub fn length(self, now: Millis) -> Millis {
        self.to.at(now) - self.from.at(now)
    }

    pub fn earlier_by(self, shift: Millis) -> Self {
        Self { from: self.from.earlier_by(shift), to: self.to.earlier_by(shift) }
    }

    /// As it stands at `now`, for good. What lies in the future then is left out.
    pub fn fixed_at(self, now: Millis) -> Self {
        let (from, to) = self.at(now);
        Self { from: Edge::At(from), to: Edge::At(if from < now { to.min(now) } else { to }) }
    }

    /// Twice as long. One that ends now goes on doing so; another keeps its middle.
    pub fn zoomed_out(self, now: Millis) -> TimeRange {
        let length = self.length(now).min(Duration::MAX.0 / 4);
        let to = self.to.at(now) + length / 2;
        let wider = match to < now {
            true => Self { from: Edge::At((to - 2 * length).max(0)), to: Edge::At(to) },
            false => Self::last((2 * length / 1_000).max(1) * 1_000),
        };
        wider.into()
    }
}

impl From<Window> for TimeRange {
    fn from(Window { from, to }: Window) -> Self {
        Self { from: from.to_string(), to: to.to_string() }
    }
}

impl Default for TimeRange {
    fn default() -> Self {
        Self::since("now-1h")
    }
}

impl TimeRange {
    pub fn since(from: &str) -> Self {
        Self { from: from.into(), to: "now".into() }
    }

    pub fn window(&self, now: Millis, offset: Offset) -> Result<Window, String> {
        self.window_by(Calendar::default(), now, offset)
    }

    pub fn window_by(
        &self,
        calendar: Calendar,
        now: Millis,
        offset: Offset,
    ) -> Result<Window, String> {
        let edge = |text: &str, is_end| {
            read_edge(text.trim(), is_end, calendar, now, offset).ok_or_else(|| match text.trim() {
                "" => format!("the range has no {}", if is_end { "end" } else { "start" }),
                typed if is_impossible_date(typed) => {
                    format!("\"{text}\" is not a time: the calendar has no such day or hour")
                }
                _ => {
                    format!("\"{text}\" is not a time such as now-6h, now-1d/d or 2026-01-31 12:00")
                }
            })
        };
        let window = Window { from: edge(&self.from, false)?, to: edge(&self.to, true)? };
        let Self { from, to } = self;
        match window.length(now) {
            1.. => Ok(window),
            0 => Err(format!("the range from {from} to {to} is empty: it ends when it starts")),
            _ => Err(format!("the range from {from} to {to} ends before it starts")),
        }
    }
}

fn is_impossible_date(text: &str) -> bool {
    let errors =
        ["%F", "%F %R", "%F %T"].map(|pattern| NaiveDate::parse_from_str(text, pattern).err());
    errors.iter().flatten().any(|error| error.kind() == ParseErrorKind::OutOfRange)
}

/// `now` or a date, and then steps such as `-1d` and `/d`. After a date they follow `||`.
fn read_edge(
    text: &str,
    is_end: bool,
    calendar: Calendar,
    now: Millis,
    offset: Offset,
) -> Option<Edge> {
    let is_plausible = |time: &Millis| (0..LATEST).contains(time);
    let (mut time, mut is_fixed, mut rest) = match text.split_at_checked(3) {
        Some((start, rest)) if start.eq_ignore_ascii_case("now") => (now, false, rest),
        _ => {
            let (date, rest) = text.split_once("||").unwrap_or((text, ""));
            let (time, precision) = read_instant(&date.into())?;
            let time =
                if precision == Precision::Instant { time } else { from_local(time, offset) };
            (Some(time).filter(is_plausible)?, true, rest)
        }
    };
    while let Some((sign, tail)) = rest.trim_start().split_at_checked(1) {
        let (term, tail) = tail.split_at(tail.find(['+', '-', '/']).unwrap_or(tail.len()));
        // Only months and minutes differ by their case.
        let lowered = |c: char| if c == 'M' { c } else { c.to_ascii_lowercase() };
        let term: String = term.trim().chars().map(lowered).collect();
        time = match sign {
            "/" => rounded(time, &term, is_end, calendar, offset)?,
            "+" => moved(time, &term, 1, offset)?,
            "-" => moved(time, &term, -1, offset)?,
            _ => return None,
        };
        time = Some(time).filter(is_plausible)?;
        is_fixed |= sign == "/";
        rest = tail;
    }
    let edge = if is_fixed { Edge::At(time) } else { Edge::Ago(now - time) };
    rest.trim().is_empty().then_some(edge)
}

/// A time of day that comes twice is the first of the two. One that the clocks skip is as much later.
pub fn from_local(local: Millis, offset: Offset) -> Millis {
    let [before, after] = [-DAY, DAY].map(|side| local - offset(local + side));
    let is_right = |time: &Millis| time + offset(*time) == local;
    [before, after].into_iter().find(is_right).unwrap_or(before)
}

/// How long ago it was the same time of day, `days` before `time`.
pub fn days_before(time: Millis, days: Millis, offset: Offset) -> Millis {
    time - from_local(time + offset(time) - days * DAY, offset)
}

/// Days and longer follow the calendar, and so keep the time of day. `M` is a month.
fn moved(time: Millis, term: &str, sign: Millis, offset: Offset) -> Option<Millis> {
    let local = time + offset(time);
    let term = &if term.len() == 1 { format!("1{term}") } else { term.into() };
    let count = |(unit, months)| term.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(months);
    if let Some(months) =
        [('M', 1), ('q', 3), ('y', 12)].into_iter().find_map(count).map(Months::new)
    {
        let date = DateTime::from_timestamp_millis(local)?;
        let date = match sign {
            1 => date.checked_add_months(months),
            _ => date.checked_sub_months(months),
        };
        return Some(from_local(date?.timestamp_millis(), offset));
    }
    let length = sign * term.parse::<Duration>().ok()?.0;
    Some(if term.ends_with(['d', 'w']) {
        from_local(local + length, offset)
    } else {
        time + length
    })
}

/// To the first instant of the unit, or for the end of a range to its last. `f` makes a year or a
/// quarter a fiscal one.
fn rounded(
    time: Millis,
    unit: &str,
    is_end: bool,
    calendar: Calendar,
    offset: Offset,
) -> Option<Millis> {
    let local = time + offset(time);
    let (unit, first_month) = match unit {
        "fy" | "fq" => (&unit[1..], calendar.fiscal_month),
        _ if unit.len() == 1 && !unit.starts_with(char::is_numeric) => (unit, 0),
        _ => return None,
    };
    let date = DateTime::from_timestamp_millis(local)?.date_naive();
    let start_of = |months: u32| {
        let passed = Months::new((date.month0() + 12 - first_month % 12) % months);
        let midnight = date.with_day(1)?.checked_sub_months(passed)?.and_hms_opt(0, 0, 0)?;
        Some(midnight.and_utc().timestamp_millis())
    };
    let start = match unit {
        "y" => start_of(12)?,
        "q" => start_of(3)?,
        "M" => start_of(1)?,
        // 1970 began on a Thursday.
        "w" => local - (local + (3 - calendar.week_start as Millis) * DAY).rem_euclid(7 * DAY),
        _ => local - local.checked_rem_euclid(format!("1{unit}").parse::<Duration>().ok()?.0)?,
    };
    let edge = if is_end { moved(start, unit, 1, &|_| 0)? } else { start };
    // An hour may come twice, and then it is this one that is meant.
    let edge = if matches!(unit, "y" | "q" | "M" | "w" | "d") {
        from_local(edge, offset)
    } else {
        edge - offset(time)
    };
    Some(edge - Millis::from(is_end))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const HOUR: Millis = 3_600_000;

    fn instant(text: &str) -> Millis {
        read_instant(&text.into()).unwrap().0
    }

    /// Summer time ends on 25 October 2026.
    fn berlin(at: Millis) -> Millis {
        if at < instant("2026-10-25T01:00Z") { 2 * HOUR } else { HOUR }
    }

    fn window(from: &str, to: &str) -> Result<Window, String> {
        TimeRange { from: from.into(), to: to.into() }.window(instant("2026-10-26T12:00Z"), &berlin)
    }

    fn between(from: &str, to: &str) -> Result<Window, String> {
        Ok(Window { from: Edge::At(instant(from)), to: Edge::At(instant(to)) })
    }

    #[test]
    fn a_relative_range_moves_with_the_clock() {
        assert_eq!(window("now-6h", "now"), Ok(Window::last(6 * HOUR)));
        assert_eq!(window(" NOW - 90m", "now"), Ok(Window::last(90 * 60_000)));
        assert_eq!(window("now-1M", "now"), Ok(Window::last(30 * DAY + HOUR)));
    }

    #[test]
    fn rounding_follows_the_local_calendar() {
        let long_day = between("2026-10-24T22:00Z", "2026-10-25T22:59:59.999Z");
        assert_eq!(window("now-1d/d", "now-1d/d"), long_day);
        let week = between("2026-10-25T23:00Z", "2026-11-01T22:59:59.999Z");
        assert_eq!(window("now/w", "NOW/W"), week);
        assert_eq!(window("now/Y", "now"), window("now/y", "now"));
        let month = between("2026-09-30T22:00Z", "2026-10-31T22:59:59.999Z");
        assert_eq!(window("now/M", "now/M"), month);
    }

    #[test]
    fn a_time_without_a_zone_is_local() {
        let expected = between("2026-10-01T10:00Z", "2026-10-01T12:00Z");
        assert_eq!(window("2026-10-01 12:00", "2026-10-01T12:00Z"), expected);
        assert_eq!(window("1790848800000", "1790856000"), expected);
        assert_eq!(window("20261001", "now"), window("2026-10-01", "now"));
    }

    #[test]
    fn nonsense_is_named() {
        for text in ["yesterday", "now-", "now-1x", "now-1y6M", "now/0s", "now-999y", "now€", "-5"]
        {
            assert!(
                window(text, "now").unwrap_err().contains(&format!("\"{text}\" is not a time"))
            );
        }
        assert!(window("now", "now-1h").unwrap_err().contains("ends before it starts"));
    }

    #[test]
    fn a_bad_range_says_what_is_wrong_with_it() {
        for (from, to, cause) in [
            ("", "now", "has no start"),
            ("now-1h", " ", "has no end"),
            ("2026-02-30", "now", "no such day"),
            ("2026-02-03 25:00", "now", "no such day or hour"),
            ("now", "now", "is empty"),
        ] {
            assert!(window(from, to).unwrap_err().contains(cause), "{from} {to}");
        }
    }

    #[test]
    fn a_day_whose_midnight_is_skipped_starts_at_one() {
        // Santiago goes from 00:00 to 01:00 on 6 September 2026.
        let santiago = |at| if at < instant("2026-09-06T04:00Z") { -4 * HOUR } else { -3 * HOUR };
        let today = TimeRange { from: "now/d".into(), to: "now/d".into() };
        let day_of = |now| today.window(instant(now), &santiago);
        assert_eq!(
            day_of("2026-09-06T15:00Z"),
            between("2026-09-06T04:00Z", "2026-09-07T02:59:59.999Z")
        );
        assert_eq!(
            day_of("2026-09-05T15:00Z"),
            between("2026-09-05T04:00Z", "2026-09-06T03:59:59.999Z")
        );
    }

    #[test]
    fn an_hour_that_comes_twice_is_fixed_within_itself() {
        let hour = TimeRange { from: "now/h".into(), to: "now/h".into() };
        for at in ["00", "01"] {
            let own =
                between(&format!("2026-10-25T{at}:00Z"), &format!("2026-10-25T{at}:59:59.999Z"));
            assert_eq!(hour.window(instant(&format!("2026-10-25T{at}:30Z")), &berlin), own);
        }
        assert_eq!(days_before(instant("2026-10-25T12:00Z"), 1, &berlin), 25 * HOUR);
    }

    #[test]
    fn zooming_out_doubles_the_range() {
        assert_eq!(Window::last(HOUR).zoomed_out(100 * HOUR), TimeRange::since("now-2h"));
        let past = Window { from: Edge::At(4_000), to: Edge::At(6_000) };
        assert_eq!(past.zoomed_out(HOUR), TimeRange { from: "3000".into(), to: "7000".into() });
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn any_range_is_read_or_refused(from in "(now)?([-+/ ][0-9]{0,11}[smhdwMyé]?){0,4}", to in ".{0,30}") {
            for window in [window(&from, "now"), window(&from, &to)].into_iter().flatten() {
                prop_assert!(window.length(instant("2026-10-26T12:00Z")) > 0);
            }
        }
    }
}
