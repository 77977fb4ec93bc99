//! Requests and responses as plain data.

use super::Failure;
use crate::model::{Duration, Method, Millis, Source, parse_instant, percent_encode};

pub const MAX_REPLY_BYTES: usize = 32 << 20;
/// A browser hides the status of a redirect that it does not follow.
pub const REDIRECTED: u16 = 0;
pub const UNAUTHORIZED: u16 = 401;
pub const FORBIDDEN: u16 = 403;
/// A server that asks for a longer pause gets this one, so that no typo silences a wall.
const MAX_RETRY_AFTER: Millis = 3_600_000;

/// When the browser adds its cookies to a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cookies {
    Never,
    SameOrigin,
    Always,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub method: Method,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub cookies: Cookies,
    /// If not, a redirect is a reply with the status [`REDIRECTED`].
    pub follows_redirects: bool,
    /// If not, the status is the answer, and a body that cannot be read counts as empty.
    pub needs_body: bool,
    /// No cache on the way may answer it.
    pub bypasses_caches: bool,
}

impl Request {
    pub fn get(url: String) -> Self {
        Self {
            method: Method::Get,
            url,
            headers: Vec::new(),
            body: None,
            cookies: Cookies::SameOrigin,
            follows_redirects: true,
            needs_body: true,
            bypasses_caches: false,
        }
    }

    /// A GET of `path` at the source, with the source's headers.
    pub fn to(source: &Source, path: &str) -> Self {
        Self { headers: source.headers.clone(), ..Self::get(join(&source.url, path)) }
    }

    pub fn sending(mut self, method: Method, content_type: &str, body: String) -> Self {
        self.headers.push(("Content-Type".into(), content_type.into()));
        Self { method, body: Some(body), ..self }
    }
}

pub(super) fn form(fields: &[(&str, String)]) -> String {
    let field = |(name, value): &(&str, String)| {
        format!("{}={}", percent_encode(name), percent_encode(value))
    };
    fields.iter().map(field).collect::<Vec<_>>().join("&")
}

/// Joins with one slash, and keeps the query strings of both.
fn join(base: &str, path: &str) -> String {
    let (base, base_query) = base.split_once('?').unwrap_or((base, ""));
    let (path, path_query) = path.split_once('?').unwrap_or((path, ""));
    let mut url = match path {
        "" => base.to_owned(),
        path => format!("{}/{}", base.trim_end_matches('/'), path.trim_start_matches('/')),
    };
    let queries = [base_query, path_query].into_iter().filter(|query| !query.is_empty());
    for (separator, query) in ['?', '&'].into_iter().zip(queries) {
        url.push(separator);
        url.push_str(query);
    }
    url
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    /// Another origin shows these headers only if its CORS answer exposes them.
    pub date: Option<String>,
    pub age: Option<String>,
    /// It is from another address than the one that was asked.
    pub was_redirected: bool,
    /// Its headers say that it is for one user alone.
    pub is_private: bool,
    pub body: String,
}

impl Response {
    pub fn ok(body: String) -> Self {
        Self { status: 200, body, ..Self::default() }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// How it shows that the server does not accept whoever is asking, if it does.
    pub fn denial(&self) -> Option<Failure> {
        match self.status {
            UNAUTHORIZED | FORBIDDEN => Some(Failure::Status(self.status)),
            _ => (self.was_redirected && self.is_success() && self.is_web_page())
                .then_some(Failure::Redirected),
        }
    }

    /// A page, a form or a prompt: what a sign-in proxy sends. A word of HTML is an ordinary answer.
    pub fn is_web_page(&self) -> bool {
        const TAGS: [&str; 7] =
            ["<!doctype html", "<html", "<head>", "<meta ", "<form", "<input ", "<script"];
        let text = self.body.trim_start();
        !text.starts_with(['{', '[', '"']) && {
            let text = text.to_ascii_lowercase();
            let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
            has(&TAGS) || (text.starts_with('<') && has(&["sign in", "log in"]))
        }
    }

    /// The pause that `Retry-After` asks for, in seconds or as a date.
    pub fn pause(&self, wall: Millis) -> Option<Millis> {
        let text = self.retry_after.as_deref()?.trim();
        let pause = match text.parse::<f64>() {
            Ok(seconds) => (seconds * 1e3).min(Duration::MAX.0 as f64) as Millis,
            Err(_) => parse_instant(&text.into())? - self.dated().unwrap_or(wall),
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
