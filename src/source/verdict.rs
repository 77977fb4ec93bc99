//! What the outcome of a write says about its effect.

use serde_json::Value as Json;

use super::{Failure, REDIRECTED, Response};
use crate::model::Millis;

const MAX_QUOTE: usize = 200;

/// Each but the first has its cause, and some the pause that the server asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Done,
    /// It surely had no effect, and is worth another attempt.
    Again(String, Option<Millis>),
    /// It may have had its effect. It is worth another attempt where that can do no harm.
    Unknown(String, Option<Millis>),
    /// The same, but another attempt would get the same reply.
    Unconfirmed(String),
    Refused(String),
}

impl Verdict {
    pub fn of(outcome: &Result<Response, Failure>, wall: Millis) -> Self {
        match outcome {
            Ok(response) => match response.status {
                _ if response.is_success() => Self::Done,
                408 | 429 | 503 => Self::Again(complaint(response), response.pause(wall)),
                500.. => Self::Unknown(complaint(response), response.pause(wall)),
                REDIRECTED => Self::Unconfirmed(complaint(response)),
                _ => Self::Refused(complaint(response)),
            },
            Err(failure @ (Failure::MixedContent | Failure::TooLarge | Failure::Redirected)) => {
                Self::Unconfirmed(failure.to_string())
            }
            // A browser does not say whether a request that failed had left.
            Err(failure) => Self::Unknown(failure.to_string(), None),
        }
    }

    /// For a request that only reads, and so cannot have had an effect.
    pub fn of_read(outcome: &Result<Response, Failure>, wall: Millis) -> Self {
        match Self::of(outcome, wall) {
            Self::Unknown(cause, pause) => Self::Again(cause, pause),
            Self::Unconfirmed(cause) => Self::Refused(cause),
            verdict => verdict,
        }
    }

    pub fn cause(&self) -> Option<&str> {
        match self {
            Self::Done => None,
            Self::Again(cause, _) | Self::Unknown(cause, _) => Some(cause),
            Self::Unconfirmed(cause) | Self::Refused(cause) => Some(cause),
        }
    }
}

/// The status, and the start of the server's own words unless they are a web page.
fn complaint(response: &Response) -> String {
    let json: Json = serde_json::from_str(&response.body).unwrap_or_default();
    let fields = [&json, &json["message"], &json["error"], &json["detail"]];
    let plain = Some(response.body.trim()).filter(|body| !body.starts_with('<'));
    let words = fields.into_iter().find_map(Json::as_str).or(plain).unwrap_or_default();
    let quote: String = words.trim().chars().take(MAX_QUOTE).collect();
    format!("{} {quote}", Failure::Status(response.status)).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(status: u16, body: &str) -> Verdict {
        let reply = Response { status, retry_after: Some("3".into()), ..Response::ok(body.into()) };
        Verdict::of(&Ok(reply), 0)
    }

    #[test]
    fn only_some_statuses_prove_that_nothing_happened() {
        assert_eq!(verdict(204, ""), Verdict::Done);
        for status in [408, 429, 503] {
            assert!(matches!(verdict(status, ""), Verdict::Again(_, Some(3_000))), "{status}");
        }
        for status in [500, 502, 504, 524] {
            assert!(matches!(verdict(status, ""), Verdict::Unknown(_, Some(3_000))), "{status}");
        }
        for status in [304, 400, 401, 404, 409, 422] {
            assert!(matches!(verdict(status, ""), Verdict::Refused(_)), "{status}");
        }
        assert!(matches!(verdict(REDIRECTED, ""), Verdict::Unconfirmed(_)));
        for failure in [Failure::CutOff, Failure::Unreachable, Failure::Offline, Failure::Cors] {
            assert!(matches!(Verdict::of(&Err(failure), 0), Verdict::Unknown(_, None)));
        }
    }

    #[test]
    fn a_refusal_quotes_words_but_no_web_page() {
        let refusal =
            |quote| Verdict::Refused(format!("The server refused the request (HTTP 422).{quote}"));
        assert_eq!(verdict(422, r#"{"error": "No such order"}"#), refusal(" No such order"));
        assert_eq!(verdict(422, "No such order\n"), refusal(" No such order"));
        assert_eq!(verdict(422, r#"{"error": "<id> is wrong"}"#), refusal(" <id> is wrong"));
        assert_eq!(verdict(422, "<html>No such order"), refusal(""));
    }
}
