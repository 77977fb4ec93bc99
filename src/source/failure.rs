//! Why a request gave no data.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{FORBIDDEN, MAX_REPLY_BYTES, REDIRECTED, UNAUTHORIZED};
use crate::model::{Duration, Millis};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    Offline,
    Unreachable,
    Cors,
    MixedContent,
    TimedOut(Millis),
    TooLarge,
    Status(u16),
    /// To a place that gave no data, as single sign-on does.
    Redirected,
    WebPage,
    CutOff,
    Blank,
    NotJson(String),
    NotPrometheus,
    SignedOut,
    /// The credentials have run out, and the token endpoint gives no answer.
    NotRenewed,
    /// The server's own words.
    Refused(String),
}

impl Failure {
    /// The server does not accept whoever is asking.
    pub fn is_denial(&self) -> bool {
        matches!(self, Self::Status(UNAUTHORIZED | FORBIDDEN) | Self::Redirected)
    }

    pub(super) fn of_json(body: &str, error: &serde_json::Error) -> Self {
        match body.trim_start().chars().next() {
            None => Self::Blank,
            Some('<') => Self::WebPage,
            Some(_) if error.is_eof() => Self::CutOff,
            Some(_) => Self::NotJson(error.to_string()),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Offline => f.write_str("Cannot reach the server: this browser is offline."),
            Self::Unreachable => f.write_str("Cannot reach the server."),
            Self::Cors => f.write_str(
                "The server is up, but does not let this page read it (CORS). \
                 Allow this origin there, or serve both from one host.",
            ),
            Self::MixedContent => {
                f.write_str("A page on HTTPS may not read a source on plain HTTP.")
            }
            Self::TimedOut(after) => write!(f, "No reply within {}.", Duration(*after)),
            Self::TooLarge => {
                write!(f, "The reply is larger than the limit of {} MB.", MAX_REPLY_BYTES >> 20)
            }
            Self::Status(REDIRECTED) => f.write_str(
                "The server redirected the request, perhaps to a login page, and may not have acted on it.",
            ),
            Self::Status(status) => {
                let meaning = match status {
                    401 | 403 => "refused access",
                    404 => "has nothing at this path",
                    429 => "asks for fewer requests",
                    500.. => "failed",
                    _ => "refused the request",
                };
                write!(f, "The server {meaning} (HTTP {status}).")
            }
            Self::Redirected => {
                f.write_str("The server redirects to another page. It may want you to sign in.")
            }
            Self::WebPage => f.write_str(
                "The server sent a web page in place of data. It may want you to log in.",
            ),
            Self::CutOff => f.write_str("The reply was cut off before its end."),
            Self::Blank => f.write_str("The reply has no content."),
            Self::NotJson(cause) => write!(f, "The reply is not JSON: {cause}."),
            Self::NotPrometheus => {
                f.write_str("The reply is not one of Prometheus's. Check the source's url.")
            }
            Self::SignedOut => f.write_str("Paused until you sign in."),
            Self::NotRenewed => f.write_str("The sign-in has run out, and its renewal gets no answer."),
            Self::Refused(message) => f.write_str(message),
        }
    }
}
