//! What the outbox is asked to get done at a source, and the requests that it takes.
//!
//! An attempt may be repeated after any of its requests, with no memory of the last one. Each kind
//! of errand must leave one effect all the same.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    Failure, Method, Request, Response,
    alertmanager::{SilenceAttempt, SilenceChange},
};
use crate::model::{Millis, Source};

const MAX_QUOTE: usize = 200;

/// It is stored, so a change to it is a change to the outbox's format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    /// One request with an `Idempotency-Key`. The body is JSON.
    Request {
        method: Method,
        path: String,
        body: Option<String>,
    },
    Silence(SilenceChange),
}

/// What follows a reply.
#[derive(Debug, PartialEq)]
pub enum Step {
    Send(Request),
    End(Verdict),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Done,
    /// Why it is worth another attempt, and the pause that the server asks for.
    Again(String, Option<Millis>),
    Refused(String),
}

/// One attempt at an errand.
pub enum Attempt {
    Request,
    Silence(SilenceAttempt),
}

impl Errand {
    /// `key` is the same for every attempt.
    pub fn begin(&self, source: &Source, key: &str) -> (Attempt, Request) {
        match self {
            Self::Request { method, path, body } => {
                // A redirect to a login page would otherwise pass for success.
                let mut request = Request {
                    method: *method,
                    follows_redirects: false,
                    ..Request::to(source, path)
                };
                request.headers.push(("Idempotency-Key".into(), key.into()));
                if let Some(body) = body {
                    request = request.sending(*method, "application/json", body.clone());
                }
                (Attempt::Request, request)
            }
            Self::Silence(change) => {
                let (attempt, request) = SilenceAttempt::begin(change, source, key);
                (Attempt::Silence(attempt), request)
            }
        }
    }

    /// What is left to do once a request of an earlier attempt can no longer be on its way.
    pub fn sequel(&self) -> Option<Self> {
        match self {
            Self::Request { .. } => None,
            Self::Silence(change) => change.sequel().map(Self::Silence),
        }
    }
}

impl Attempt {
    pub fn next(
        &mut self,
        source: &Source,
        outcome: Result<Response, Failure>,
        wall: Millis,
    ) -> Step {
        match self {
            Self::Request => Step::End(Verdict::of(&outcome, wall)),
            Self::Silence(attempt) => attempt.next(source, outcome, wall),
        }
    }
}

impl Verdict {
    pub fn of(outcome: &Result<Response, Failure>, wall: Millis) -> Self {
        match outcome {
            Ok(response) if response.is_success() => Self::Done,
            Ok(response @ Response { status: 408 | 429 | 500.., .. }) => {
                Self::Again(complaint(response), response.pause(wall))
            }
            Ok(response) => Self::Refused(complaint(response)),
            Err(failure @ (Failure::MixedContent | Failure::TooLarge)) => {
                Self::Refused(failure.to_string())
            }
            Err(failure) => Self::Again(failure.to_string(), None),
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
        Verdict::of(&Ok(Response { status, retry_after: Some("3".into()), body: body.into() }), 0)
    }

    #[test]
    fn only_what_may_pass_is_tried_again() {
        assert_eq!(verdict(204, ""), Verdict::Done);
        for status in [408, 429, 500, 503] {
            assert!(matches!(verdict(status, ""), Verdict::Again(_, Some(3_000))), "{status}");
        }
        for status in [0, 304, 400, 401, 404, 409, 422] {
            assert!(matches!(verdict(status, ""), Verdict::Refused(_)), "{status}");
        }
        assert!(matches!(Verdict::of(&Err(Failure::CutOff), 0), Verdict::Again(_, None)));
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
