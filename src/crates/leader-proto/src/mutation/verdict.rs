//! What the outcome of a write says about its effect.

use serde_json::Value;

use crate::{
    error::FetchError,
    http::Response,
    time::{Duration, WallTime},
};

const MAX_QUOTE: usize = 200;
const REDIRECTED: &str =
    "The server redirected the request, perhaps to a login page, and may not have acted on it.";

/// How an attempt at a mutation ended. Each but the first has its cause in words, which is stored
/// with the mutation, and some have the pause that the server asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It had its effect.
    Done,
    /// It surely had no effect, and is worth another attempt.
    Again(String, Option<Duration>),
    /// It may have had its effect. It is worth another attempt where that can do no harm.
    Unknown(String, Option<Duration>),
    /// It may have had its effect, and another attempt would get the same reply.
    Unconfirmed(String),
    /// The server will not take it.
    Refused(String),
}

impl Verdict {
    /// For a request that writes, and whose outcome came at `wall`.
    pub fn of(outcome: &Result<Response, FetchError>, wall: WallTime) -> Self {
        use FetchError::{MixedContent, Redirected, TooLarge};
        match outcome {
            Ok(response) => match response.status {
                _ if response.is_success() => Self::Done,
                408 | 429 | 503 => Self::Again(complaint(response), response.pause(wall)),
                500.. => Self::Unknown(complaint(response), response.pause(wall)),
                Response::REDIRECTED => Self::Unconfirmed(REDIRECTED.into()),
                _ => Self::Refused(complaint(response)),
            },
            Err(error @ (MixedContent | TooLarge | Redirected)) => {
                Self::Unconfirmed(error.to_string())
            }
            // A browser does not say whether a request that failed had left.
            Err(error) => Self::Unknown(error.to_string(), None),
        }
    }

    /// For a request that only reads, and so cannot have had an effect.
    pub fn of_read(outcome: &Result<Response, FetchError>, wall: WallTime) -> Self {
        match Self::of(outcome, wall) {
            Self::Unknown(cause, pause) => Self::Again(cause, pause),
            Self::Unconfirmed(cause) => Self::Refused(cause),
            verdict => verdict,
        }
    }

    /// Why it is not `Done`.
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
    let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
    let fields = [&json, &json["message"], &json["error"], &json["detail"]];
    let has_words = |body: &&str| !body.starts_with('<') && body.contains(char::is_alphanumeric);
    let plain = Some(response.body.trim()).filter(has_words);
    let words = fields.into_iter().find_map(Value::as_str).or(plain).unwrap_or_default();
    let quote: String = words.trim().chars().take(MAX_QUOTE).collect();
    format!("{} {quote}", FetchError::Status(response.status)).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::secs;

    const PAUSE: Duration = secs(3);

    fn verdict(status: u16, body: &str) -> Verdict {
        let reply = Response { status, retry_after: Some("3".into()), ..Response::ok(body.into()) };
        Verdict::of(&Ok(reply), WallTime::UNIX_EPOCH)
    }

    #[test]
    fn only_some_statuses_prove_that_nothing_happened() {
        assert_eq!(verdict(204, ""), Verdict::Done);
        for status in [408, 429, 503] {
            assert!(matches!(verdict(status, ""), Verdict::Again(_, Some(PAUSE))), "{status}");
        }
        for status in [500, 502, 504, 524] {
            assert!(matches!(verdict(status, ""), Verdict::Unknown(_, Some(PAUSE))), "{status}");
        }
        for status in [304, 400, 401, 404, 409, 422] {
            assert!(matches!(verdict(status, ""), Verdict::Refused(_)), "{status}");
        }
        assert!(matches!(verdict(Response::REDIRECTED, ""), Verdict::Unconfirmed(_)));
        for failure in
            [FetchError::CutOff, FetchError::Unreachable, FetchError::Offline, FetchError::Cors]
        {
            assert!(matches!(
                Verdict::of(&Err(failure), WallTime::UNIX_EPOCH),
                Verdict::Unknown(_, None)
            ));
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
        assert_eq!(verdict(422, "{}"), refusal(""));
    }
}
