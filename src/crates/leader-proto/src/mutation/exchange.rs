//! The requests of one attempt at a mutation.

use super::verdict::Verdict;
use crate::{
    error::FetchError,
    http::{Endpoint, Method, Redirects, Request, Response},
    time::WallTime,
};

const WEB_PAGE: &str = "The server sent a web page, perhaps to sign in, and may not have acted.";
const STILL_RUNNING: &str = "The server is still working on the first attempt (HTTP 409).";
const NO_REPLY: &str = "The connection ended before a reply came.";

/// What is known when an attempt begins.
#[derive(Debug)]
pub struct MutationContext<'a> {
    /// Where it goes.
    pub endpoint: &'a Endpoint,
    /// The same for every attempt at one mutation.
    pub idempotency_key: &'a str,
    /// An earlier attempt may have had its effect.
    pub is_repeat: bool,
}

/// What follows a response.
#[derive(Debug)]
pub enum Step {
    /// Another request.
    Send(Request),
    /// The attempt is over.
    End(Verdict),
}

/// One attempt at a mutation, which may take several requests.
pub trait Exchange {
    /// Hears the outcome of the latest request, which came at `wall`.
    fn next(
        &mut self,
        endpoint: &Endpoint,
        outcome: Result<Response, FetchError>,
        wall: WallTime,
    ) -> Step;
}

struct SingleRequest {
    method: Method,
    is_repeat: bool,
}

pub(super) fn single_request(
    request: Request,
    cx: &MutationContext,
) -> (Request, Box<dyn Exchange>) {
    let exchange = SingleRequest { method: request.method, is_repeat: cx.is_repeat };
    // A redirect to a login page would otherwise pass for success.
    let request = Request { redirects: Redirects::Never, needs_body: false, ..request };
    (request.header("Idempotency-Key", cx.idempotency_key), Box::new(exchange))
}

impl Exchange for SingleRequest {
    fn next(
        &mut self,
        endpoint: &Endpoint,
        outcome: Result<Response, FetchError>,
        wall: WallTime,
    ) -> Step {
        let Self { method, is_repeat } = *self;
        Step::End(match &outcome {
            Ok(reply) if reply.is_success() && reply.is_web_page() => {
                Verdict::Unconfirmed(WEB_PAGE.into())
            }
            Ok(reply @ Response { status: 409, .. }) if is_repeat && endpoint.is_idempotent => {
                Verdict::Unknown(STILL_RUNNING.into(), reply.pause(wall))
            }
            Ok(Response { status: 404 | 410, .. }) if is_repeat && method == Method::Delete => {
                Verdict::Done
            }
            // The server was reached just before, so "cannot reach" would pass for "not sent".
            Err(FetchError::Unreachable | FetchError::Offline) if !endpoint.is_idempotent => {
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
        let endpoint = Endpoint { is_idempotent, ..Endpoint::new("api", "http://h/") };
        match (SingleRequest { method, is_repeat }).next(&endpoint, Ok(reply), WallTime::UNIX_EPOCH)
        {
            Step::End(verdict) => verdict,
            Step::Send(request) => panic!("{request:?}"),
        }
    }

    fn status(status: u16) -> Response {
        Response { status, ..Response::default() }
    }

    #[test]
    fn a_conflict_means_later_only_to_a_repeat_at_an_idempotent_endpoint() {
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
