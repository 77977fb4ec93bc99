//! Requests and responses as plain data.

use crate::model::{Duration, Millis, parse_instant};

pub const MAX_REPLY_BYTES: usize = 32 << 20;
/// A server that asks for a longer pause gets this one, so that no typo silences a wall.
const MAX_RETRY_AFTER: Millis = 3_600_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub url: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    pub body: String,
}

impl Response {
    pub fn ok(body: String) -> Self {
        Self { status: 200, retry_after: None, body }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The pause that `Retry-After` asks for, in seconds or as a date.
    pub fn pause(&self, wall: Millis) -> Option<Millis> {
        let text = self.retry_after.as_deref()?.trim();
        let pause = match text.parse::<f64>() {
            Ok(seconds) => (seconds * 1e3).min(Duration::MAX.0 as f64) as Millis,
            Err(_) => parse_instant(&text.into())? - wall,
        };
        Some(pause.clamp(0, MAX_RETRY_AFTER))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_both_forms_and_bounded() {
        let pause = |text: &str| {
            Response { retry_after: Some(text.into()), ..Response::default() }
                .pause(1_767_225_600_000)
        };
        assert_eq!(pause("3"), Some(3_000));
        assert_eq!(pause("Thu, 01 Jan 2026 00:01:00 GMT"), Some(60_000));
        assert_eq!(pause("Wed, 31 Dec 2025 00:00:00 GMT"), Some(0));
        assert_eq!(pause("99999999999999999999"), Some(MAX_RETRY_AFTER));
        assert_eq!(pause("later"), None);
    }
}
