//! A length of time, a reading of the wall clock, and a reading of a tab's own clock.
//!
//! All count milliseconds. Their arithmetic saturates, since other tabs and storage supply values.

use std::{
    fmt,
    ops::{Add, Div, Mul, Neg, Sub},
};

use serde::{Deserialize, Serialize};

/// A length of time. It is negative where it says that one clock is behind another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Duration(i64);

/// So many milliseconds.
pub const fn millis(count: i64) -> Duration {
    Duration(count)
}

/// So many seconds.
pub const fn secs(count: i64) -> Duration {
    Duration(count.saturating_mul(1_000))
}

/// So many minutes.
pub const fn minutes(count: i64) -> Duration {
    secs(count.saturating_mul(60))
}

impl Duration {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// A hundred years, which stands for "never".
    pub const FOREVER: Self = minutes(100 * 365 * 24 * 60);

    /// Its length in milliseconds.
    pub const fn as_millis(self) -> i64 {
        self.0
    }

    pub(crate) fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// Doubled so many times, as a backoff is.
    pub(crate) fn doubled(self, times: u32) -> Self {
        self * (1 << times.min(20))
    }

    pub(crate) fn percent(self, share: u8) -> Self {
        self * share.into() / 100
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor) as i64)
    }
}

impl From<std::time::Duration> for Duration {
    fn from(length: std::time::Duration) -> Self {
        Self(length.as_millis().try_into().unwrap_or(i64::MAX)).min(Self::FOREVER)
    }
}

impl fmt::Display for Duration {
    /// Writes the largest unit that loses nothing, such as `90s` or `2m`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1_000), ("ms", 1)];
        let whole = units.into_iter().find(|(_, size)| self.0 != 0 && self.0 % size == 0);
        let (name, size) = whole.unwrap_or(("s", 1_000));
        write!(f, "{}{name}", self.0 / size)
    }
}

impl Neg for Duration {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Mul<i64> for Duration {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl Div<i64> for Duration {
    type Output = Self;

    fn div(self, divisor: i64) -> Self {
        Self(self.0 / divisor)
    }
}

/// A reading of the wall clock, which all tabs share. It may jump either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WallTime(i64);

impl WallTime {
    /// The start of 1970. It also stands for "never".
    pub const UNIX_EPOCH: Self = Self(0);

    /// The time so many milliseconds after the start of 1970.
    pub const fn from_millis(count: i64) -> Self {
        Self(count)
    }

    /// Milliseconds since the start of 1970.
    pub const fn as_millis(self) -> i64 {
        self.0
    }
}

/// A reading of a clock that never runs backwards. It means something in one tab only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Instant(i64);

impl Instant {
    /// When the tab started.
    pub(crate) const START: Self = Self(0);
    /// Any interval that is added to it still gives a time in the past.
    pub(crate) const LONG_AGO: Self = Self(-2 * Duration::FOREVER.0);
    pub(crate) const NEVER: Self = Self(i64::MAX);

    /// The time so many milliseconds after the clock's origin, which may be any.
    pub const fn from_millis(count: i64) -> Self {
        Self(count)
    }
}

macro_rules! arithmetic {
    ($($left:ident: $operation:ident $method:ident $saturating:ident $right:ident = $result:ident;)+) => {$(
        impl $operation<$right> for $left {
            type Output = $result;

            fn $method(self, other: $right) -> $result {
                $result(self.0.$saturating(other.0))
            }
        }
    )+};
}

arithmetic! {
    Duration: Add add saturating_add Duration = Duration;
    Duration: Sub sub saturating_sub Duration = Duration;
    WallTime: Add add saturating_add Duration = WallTime;
    WallTime: Sub sub saturating_sub Duration = WallTime;
    WallTime: Sub sub saturating_sub WallTime = Duration;
    Instant: Add add saturating_add Duration = Instant;
    Instant: Sub sub saturating_sub Duration = Instant;
    Instant: Sub sub saturating_sub Instant = Duration;
}

/// The two clocks that a driver reads for each input.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// As `Date.now()` gives it.
    pub wall: WallTime,
    /// As `performance.now()` gives it. It may stand still while the machine sleeps.
    pub monotonic: Instant,
}
