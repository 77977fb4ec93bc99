//! What a response says of the server's clock, and of its own age.

use super::response::Response;
use crate::time::{Duration, WallTime, secs};

/// `Date` is cut to whole seconds.
const RESOLUTION: Duration = secs(1);

impl Response {
    /// A cache that a team shares holds a reply up to this long in its ordinary work.
    pub const ORDINARY_AGE: Duration = secs(5);
    /// Clocks this close count as one, so that the offset does not change with each reply.
    pub const CLOCK_TOLERANCE: Duration = secs(2);

    /// How long caches have held it.
    pub(crate) fn cache_age(&self) -> Duration {
        let seconds = self.age.as_deref().and_then(|age| age.trim().parse::<u32>().ok());
        secs(seconds.unwrap_or(0).into()).min(Duration::FOREVER)
    }

    /// How far the server's clock is ahead of the one that read `sent` and `received`. It stays at
    /// `known` unless the reply contradicts that. Nothing, if the reply has no readable date.
    pub fn clock_offset(
        &self,
        (sent, received): (WallTime, WallTime),
        known: Duration,
    ) -> Option<Duration> {
        // Some caches keep the server's date and some write their own, so the age may or may not count.
        let (date, age, slack) = (self.dated()?, self.cache_age(), Self::CLOCK_TOLERANCE);
        let possible = date - received - slack..=date + age + RESOLUTION - sent + slack;
        let measured = date + age + RESOLUTION / 2 - received;
        let mut usual = [known, Duration::ZERO].into_iter();
        Some(usual.find(|offset| possible.contains(offset)).unwrap_or(measured))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::millis;

    /// The date of every reply here.
    const NOON: i64 = 1_767_268_800_000;

    fn offset(age: Option<&str>, wall: i64, known: i64) -> Option<i64> {
        let date = Some("Thu, 01 Jan 2026 12:00:00 GMT".into());
        let response = Response { date, age: age.map(Into::into), ..Response::default() };
        let [sent, received] = [wall - 100, wall].map(WallTime::from_millis);
        response.clock_offset((sent, received), millis(known)).map(Duration::as_millis)
    }

    #[test]
    fn only_a_clock_that_is_off_gets_an_offset() {
        assert_eq!(offset(None, NOON + 900, 0), Some(0));
        assert_eq!(offset(None, NOON - 600_000, 0), Some(600_500));
        assert_eq!(offset(None, NOON - 600_900, 600_500), Some(600_500));
        assert_eq!(offset(None, NOON, 600_500), Some(0), "the clock has been put right");
        let noon = WallTime::from_millis(NOON);
        assert_eq!(Response::default().clock_offset((noon, noon), millis(5)), None);
    }

    #[test]
    fn a_reply_from_a_cache_is_not_taken_for_a_wrong_clock() {
        assert_eq!(offset(Some("120"), NOON + 120_000, 0), Some(0));
        assert_eq!(offset(Some("120"), NOON, 0), Some(0));
        assert_eq!(offset(Some("-1"), NOON, 0), Some(0));
    }
}
