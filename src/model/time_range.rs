//! Ranges of time, from `now-6h` as people write it to the window that a query asks for.

use std::fmt;

use chrono::{DateTime, Datelike, Months, NaiveDate};
use serde::{Deserialize, Serialize};

use super::{Duration, Millis, instant::read_instant};

const DAY: Millis = 86_400_000;
/// The end of the year 9999.
const LATEST: Millis = 253_402_300_800_000;

/// How far a time zone is ahead of UTC at an instant.
pub type Offset<'a> = &'a dyn Fn(Millis) -> Millis;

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
        let edge = |text: &str, is_end| {
            read_edge(text.trim(), is_end, now, offset).ok_or_else(|| {
                format!("\"{text}\" is not a time such as now-6h, now-1d/d or 2026-01-31 12:00")
            })
        };
        let window = Window { from: edge(&self.from, false)?, to: edge(&self.to, true)? };
        match window.length(now) {
            1.. => Ok(window),
            _ => Err(format!("the range from {} to {} ends before it starts", self.from, self.to)),
        }
    }
}

fn read_edge(text: &str, is_end: bool, now: Millis, offset: Offset) -> Option<Edge> {
    let is_plausible = |time: &Millis| (0..LATEST).contains(time);
    let Some((_, mut rest)) = text.split_at_checked(3).filter(|s| s.0.eq_ignore_ascii_case("now"))
    else {
        let (time, has_zone) = read_instant(&text.into())?;
        let time = if has_zone { time } else { from_local(time, offset) };
        return Some(time).filter(is_plausible).map(Edge::At);
    };
    let (mut time, mut is_rounded) = (now, false);
    while let Some((sign, tail)) = rest.trim_start().split_at_checked(1) {
        let (term, tail) = tail.split_at(tail.find(['+', '-', '/']).unwrap_or(tail.len()));
        // Only months and minutes differ by their case.
        let lowered = |c: char| if c == 'M' { c } else { c.to_ascii_lowercase() };
        let term: String = term.trim().chars().map(lowered).collect();
        time = match sign {
            "/" => rounded(time, &term, is_end, offset)?,
            "+" => moved(time, &term, 1, offset)?,
            "-" => moved(time, &term, -1, offset)?,
            _ => return None,
        };
        time = Some(time).filter(is_plausible)?;
        is_rounded |= sign == "/";
        rest = tail;
    }
    let edge = if is_rounded { Edge::At(time) } else { Edge::Ago(now - time) };
    rest.trim().is_empty().then_some(edge)
}

fn from_local(local: Millis, offset: Offset) -> Millis {
    local - offset(local - offset(local))
}

/// Days and longer follow the calendar, and so keep the time of day. `M` is a month.
fn moved(time: Millis, term: &str, sign: Millis, offset: Offset) -> Option<Millis> {
    let local = time + offset(time);
    let count = |unit| term.strip_suffix(unit)?.parse::<u32>().ok();
    if let Some(months) = count('M').or_else(|| count('y')?.checked_mul(12)).map(Months::new) {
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

/// To the first instant of the unit, or for the end of a range to its last. Weeks start on Monday.
fn rounded(time: Millis, unit: &str, is_end: bool, offset: Offset) -> Option<Millis> {
    let local = time + offset(time);
    let date = DateTime::from_timestamp_millis(local)?;
    let first_of = |month| {
        let midnight = NaiveDate::from_ymd_opt(date.year(), month, 1)?.and_hms_opt(0, 0, 0)?;
        Some(midnight.and_utc().timestamp_millis())
    };
    let next = format!(
        "1{}",
        Some(unit).filter(|unit| unit.len() == 1 && !unit.starts_with(char::is_numeric))?
    );
    let start = match unit {
        "y" => first_of(1)?,
        "M" => first_of(date.month())?,
        // 1970 began on a Thursday.
        "w" => local - (local + 3 * DAY).rem_euclid(7 * DAY),
        _ => local - local.checked_rem_euclid(next.parse::<Duration>().ok()?.0)?,
    };
    let start = from_local(start, offset);
    if is_end { Some(moved(start, &next, 1, offset)? - 1) } else { Some(start) }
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
        for text in
            ["yesterday", "now-", "now-1x", "now-1y6M", "now/0s", "now-999y", "now€", "-5", ""]
        {
            assert!(
                window(text, "now").unwrap_err().contains(&format!("\"{text}\" is not a time"))
            );
        }
        assert!(window("now", "now-1h").unwrap_err().contains("ends before it starts"));
    }

    #[test]
    fn zooming_out_doubles_the_range() {
        assert_eq!(Window::last(HOUR).zoomed_out(100 * HOUR), TimeRange::since("now-2h"));
        let past = Window { from: Edge::At(4_000), to: Edge::At(6_000) };
        assert_eq!(past.zoomed_out(HOUR), TimeRange { from: "3000".into(), to: "7000".into() });
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_range_is_read_or_refused(from in "(now)?([-+/ ][0-9]{0,11}[smhdwMyé]?){0,4}", to in ".{0,30}") {
            for window in [window(&from, "now"), window(&from, &to)].into_iter().flatten() {
                prop_assert!(window.length(instant("2026-10-26T12:00Z")) > 0);
            }
        }
    }
}
