//! What the outbox is asked to get done at a source, and the requests that it takes.

use serde::{Deserialize, Serialize};

use super::{
    Failure, Method, Request, Response, Verdict,
    alertmanager::{SilenceAttempt, SilenceChange},
};
use crate::model::{Millis, Source};

/// A write that is given up may still have its effect, so it gets far longer than a poll.
const REQUEST_TIMEOUT: Millis = 300_000;
const WEB_PAGE: &str = "The server sent a web page, perhaps to sign in, and may not have acted.";
const STILL_RUNNING: &str = "The server is still working on the first attempt (HTTP 409).";
const NO_REPLY: &str = "The connection ended before a reply came.";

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

/// One attempt at an errand.
pub enum Attempt {
    Request { method: Method, is_repeat: bool },
    Silence(Box<SilenceAttempt>),
}

impl Errand {
    /// Whether it leaves one effect, however often it is sent.
    pub fn may_repeat(&self, source: &Source) -> bool {
        match self {
            Self::Request { method, .. } => {
                source.is_idempotent || matches!(method, Method::Put | Method::Delete)
            }
            Self::Silence(_) => true,
        }
    }

    /// How long each of its requests may take, unless the config says otherwise.
    pub fn timeout(&self, source: &Source) -> Millis {
        match self {
            Self::Request { .. } => source.timeout.max(REQUEST_TIMEOUT),
            Self::Silence(_) => source.timeout,
        }
    }

    /// What tells it from another of the same title.
    pub fn summary(&self, source: &str) -> String {
        match self {
            Self::Request { method, path, body } => {
                let (path, body) =
                    (path.trim_start_matches('/'), body.as_deref().unwrap_or_default());
                format!("{} {source}/{path} {body}", method.word()).trim_end().into()
            }
            Self::Silence(change) => {
                let matchers = change.matchers().iter();
                matchers.fold(source.into(), |text, matcher| format!("{text} {matcher}"))
            }
        }
    }

    /// `key` is the same for every attempt. It is a repeat if an earlier one may have had its effect.
    pub fn begin(&self, source: &Source, key: &str, is_repeat: bool) -> (Attempt, Request) {
        match self {
            &Self::Request { method, ref path, ref body } => {
                // A redirect to a login page would otherwise pass for success.
                let mut request = Request {
                    method,
                    follows_redirects: false,
                    needs_body: false,
                    ..Request::to(source, path)
                };
                request.headers.push(("Idempotency-Key".into(), key.into()));
                if let Some(body) = body {
                    request = request.sending(method, "application/json", body.clone());
                }
                (Attempt::Request { method, is_repeat }, request)
            }
            Self::Silence(change) => {
                let (attempt, request) = SilenceAttempt::begin(change, source, key, is_repeat);
                (Attempt::Silence(attempt.into()), request)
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
        let (method, is_repeat) = match self {
            Self::Request { method, is_repeat } => (*method, *is_repeat),
            Self::Silence(attempt) => return attempt.next(source, outcome, wall),
        };
        Step::End(match &outcome {
            Ok(reply) if reply.is_success() && reply.is_web_page() => {
                Verdict::Unconfirmed(WEB_PAGE.into())
            }
            Ok(reply @ Response { status: 409, .. }) if is_repeat && source.is_idempotent => {
                Verdict::Unknown(STILL_RUNNING.into(), reply.pause(wall))
            }
            Ok(Response { status: 404 | 410, .. }) if is_repeat && method == Method::Delete => {
                Verdict::Done
            }
            // The server was reached just before, so "cannot reach" would pass for "not sent".
            Err(Failure::Unreachable | Failure::Offline) if !source.is_idempotent => {
                Verdict::Unknown(NO_REPLY.into(), None)
            }
            _ => Verdict::of(&outcome, wall),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(method: Method, is_idempotent: bool, is_repeat: bool, reply: Response) -> Verdict {
        let source = Source { is_idempotent, ..Source::json("api", "http://h/") };
        let errand = Errand::Request { method, path: "a".into(), body: None };
        match errand.begin(&source, "key", is_repeat).0.next(&source, Ok(reply), 0) {
            Step::End(verdict) => verdict,
            Step::Send(request) => panic!("{request:?}"),
        }
    }

    fn status(status: u16) -> Response {
        Response { status, ..Response::default() }
    }

    #[test]
    fn a_conflict_means_later_only_to_a_repeat_at_an_idempotent_source() {
        let conflict =
            |is_idempotent, is_repeat| verdict(Method::Post, is_idempotent, is_repeat, status(409));
        assert!(matches!(conflict(true, true), Verdict::Unknown(..)));
        assert!(matches!(conflict(true, false), Verdict::Refused(_)));
        assert!(matches!(conflict(false, true), Verdict::Refused(_)));
    }

    #[test]
    fn a_repeated_delete_that_finds_nothing_has_worked() {
        assert_eq!(verdict(Method::Delete, false, true, status(404)), Verdict::Done);
        assert!(matches!(verdict(Method::Delete, false, false, status(404)), Verdict::Refused(_)));
    }

    #[test]
    fn a_web_page_is_no_delivery_and_any_other_body_is() {
        let answered = |body: &str| verdict(Method::Post, false, false, Response::ok(body.into()));
        for page in ["\n<!DOCTYPE html><h1>Sign in</h1>", "<HTML>", "<form><input type=password>"] {
            assert!(matches!(answered(page), Verdict::Unconfirmed(_)), "{page}");
        }
        for body in ["", "OK", "<b>Done</b>", "<?xml version='1.0'?><ok/>", r#"{"a":"<html>"}"#] {
            assert_eq!(answered(body), Verdict::Done, "{body}");
        }
    }
}
