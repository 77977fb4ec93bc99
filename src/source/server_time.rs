//! What a reply says of the server's clock, and of its own age.

use super::Response;
use crate::model::{Duration, Millis, parse_instant};

/// `Date` is cut to whole seconds.
const RESOLUTION: Millis = 1_000;
/// Clocks this close count as one, so that the offset does not change with each reply.
pub(super) const TOLERANCE: Millis = 2_000;

impl Response {
    /// A cache that a team shares holds a reply up to this long in its ordinary work.
    pub const ORDINARY_AGE: Millis = 5_000;

    pub fn dated(&self) -> Option<Millis> {
        parse_instant(&self.date.as_deref()?.into())
    }

    /// How long caches have held it.
    pub fn cache_age(&self) -> Millis {
        let seconds = self.age.as_deref().and_then(|age| age.trim().parse::<u32>().ok());
        (Millis::from(seconds.unwrap_or(0)) * 1_000).min(Duration::MAX.0)
    }

    /// How far the server's clock is ahead of the one that read `sent` and `received`. It stays at
    /// `known` unless the reply contradicts that. Nothing, if the reply has no readable date.
    pub fn clock_offset(
        &self,
        (sent, received): (Millis, Millis),
        known: Millis,
    ) -> Option<Millis> {
        // Some caches keep the server's date and some write their own, so the age may or may not count.
        let (date, age) = (self.dated()?, self.cache_age());
        let possible = date - received - TOLERANCE..=date + age + RESOLUTION - sent + TOLERANCE;
        let measured = date + age + RESOLUTION / 2 - received;
        Some([known, 0].into_iter().find(|offset| possible.contains(offset)).unwrap_or(measured))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The date of every reply here.
    const NOON: Millis = 1_767_268_800_000;

    fn offset(age: Option<&str>, wall: Millis, known: Millis) -> Option<Millis> {
        let date = Some("Thu, 01 Jan 2026 12:00:00 GMT".into());
        let response = Response { date, age: age.map(Into::into), ..Response::default() };
        response.clock_offset((wall - 100, wall), known)
    }

    #[test]
    fn only_a_clock_that_is_off_gets_an_offset() {
        assert_eq!(offset(None, NOON + 900, 0), Some(0));
        assert_eq!(offset(None, NOON - 600_000, 0), Some(600_500));
        assert_eq!(offset(None, NOON - 600_900, 600_500), Some(600_500));
        assert_eq!(offset(None, NOON, 600_500), Some(0), "the clock has been put right");
        assert_eq!(Response::default().clock_offset((NOON, NOON), 5), None);
    }

    #[test]
    fn a_reply_from_a_cache_is_not_taken_for_a_wrong_clock() {
        assert_eq!(offset(Some("120"), NOON + 120_000, 0), Some(0));
        assert_eq!(offset(Some("120"), NOON, 0), Some(0));
        assert_eq!(offset(Some("-1"), NOON, 0), Some(0));
    }
}
