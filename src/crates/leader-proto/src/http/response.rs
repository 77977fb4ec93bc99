//! A response, and what its status and body say.

use chrono::DateTime;
use serde::de::DeserializeOwned;

use super::extension::Extension;
use crate::{
    error::FetchError,
    time::{Duration, WallTime, minutes, secs},
};

/// A server that asks for a longer pause gets this one, so that no typo stops a screen for good.
const MAX_RETRY_AFTER: Duration = minutes(60);

/// An HTTP response, with the headers that the protocol needs.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// Its status.
    pub status: u16,
    /// Its `Retry-After` header. Another origin shows this and the next two only if its CORS
    /// answer exposes them.
    pub retry_after: Option<String>,
    /// Its `Date` header.
    pub date: Option<String>,
    /// Its `Age` header.
    pub age: Option<String>,
    /// Its `Content-Type` header.
    pub content_type: Option<String>,
    /// Its `Link` header, which another origin must also expose.
    pub link: Option<String>,
    /// The address that it is from, if that is not the one that was asked.
    pub redirected_to: Option<String>,
    /// Its headers say that it is for one user alone.
    pub is_private: bool,
    /// Its body, decoded by the charset that it declares.
    pub body: String,
    /// What the request's [`BodyReader`](crate::BodyReader) has taken out of the body.
    pub extension: Extension,
}

impl Response {
    /// The status of a redirect that was not followed. A browser hides the real one.
    pub const REDIRECTED: u16 = 0;
    pub(crate) const UNAUTHORIZED: u16 = 401;
    pub(crate) const FORBIDDEN: u16 = 403;

    /// A 200 with this body.
    pub fn ok(body: String) -> Self {
        Self { status: 200, body, ..Self::default() }
    }

    /// Whether its status is from 200 to 299.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Its body as a `T`, if it is a success.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, FetchError> {
        if !self.is_success() {
            return Err(FetchError::Status(self.status));
        }
        serde_json::from_str(&self.body).map_err(|error| json_error(&self.body, &error))
    }

    /// How it shows that the server does not accept whoever is asking, if it does.
    pub(crate) fn denial(&self) -> Option<FetchError> {
        match self.status {
            Self::UNAUTHORIZED | Self::FORBIDDEN => Some(FetchError::Status(self.status)),
            _ => (self.redirected_to.is_some() && self.is_success() && self.is_web_page())
                .then_some(FetchError::Redirected),
        }
    }

    /// Whether its body is a page, a form or a prompt, which is what a sign-in proxy sends. A word
    /// of HTML is an ordinary answer.
    pub fn is_web_page(&self) -> bool {
        is_web_page(&self.body)
    }

    /// The pause that `Retry-After` asks for, in seconds or as a date.
    pub(crate) fn pause(&self, wall: WallTime) -> Option<Duration> {
        let text = self.retry_after.as_deref()?.trim();
        let pause = match text.parse() {
            Ok(seconds) => secs(1).scaled(seconds),
            Err(_) => parse_date(text)? - self.dated().unwrap_or(wall),
        };
        Some(pause.clamp(Duration::ZERO, MAX_RETRY_AFTER))
    }

    pub(crate) fn dated(&self) -> Option<WallTime> {
        parse_date(self.date.as_deref()?)
    }
}

fn parse_date(text: &str) -> Option<WallTime> {
    Some(WallTime::from_millis(DateTime::parse_from_rfc2822(text).ok()?.timestamp_millis()))
}

pub(crate) fn json_error(text: &str, error: &serde_json::Error) -> FetchError {
    match error {
        _ if text.trim().is_empty() => FetchError::Blank,
        _ if is_web_page(text) => FetchError::WebPage,
        error if error.is_eof() => FetchError::CutOff,
        error if error.is_data() => FetchError::Decode(error.to_string()),
        error => FetchError::NotJson(error.to_string()),
    }
}

fn is_web_page(body: &str) -> bool {
    const TAGS: [&str; 7] =
        ["<!doctype html", "<html", "<head>", "<meta ", "<form", "<input ", "<script"];
    let text = body.trim_start();
    !text.starts_with(['{', '[', '"']) && {
        let text = text.to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        has(&TAGS) || (text.starts_with('<') && has(&["sign in", "log in"]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_read_in_both_forms_and_bounded() {
        let pause = |text: &str| {
            Response { retry_after: Some(text.into()), ..Response::default() }
                .pause(WallTime::from_millis(1_767_225_600_000))
        };
        assert_eq!(pause("3"), Some(secs(3)));
        assert_eq!(pause("Thu, 01 Jan 2026 00:01:00 GMT"), Some(minutes(1)));
        assert_eq!(pause("Wed, 31 Dec 2025 00:00:00 GMT"), Some(Duration::ZERO));
        assert_eq!(pause("99999999999999999999"), Some(MAX_RETRY_AFTER));
        assert_eq!(pause("later"), None);
    }

    #[test]
    fn a_body_that_does_not_fit_says_why() {
        let read = |body: &str| Response::ok(body.into()).json::<Vec<i32>>();
        assert_eq!(read("[-1]"), Ok(vec![-1]));
        assert_eq!(read(" "), Err(FetchError::Blank));
        assert_eq!(read("[1,"), Err(FetchError::CutOff));
        assert_eq!(read("<html>"), Err(FetchError::WebPage));
        assert!(matches!(read("[\"1\"]"), Err(FetchError::Decode(_))));
        assert!(matches!(read("one"), Err(FetchError::NotJson(_))));
    }
}
