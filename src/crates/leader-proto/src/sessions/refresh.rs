//! One tab's try at renewing an endpoint's credentials.
//!
//! A refresh token may be used once. So a tab takes the endpoint's lock, then claims the refresh in
//! storage, where it finds out whether another tab has done it meanwhile.

use crate::{
    clock::Stopwatch,
    context::{BLOCKED_AFTER, Context},
    error::FetchError,
    http::{Endpoint, Request, Response, Scheme},
    id::Ticket,
    io::{Effect, LockEvent, LockRequest},
    mutation::Verdict,
    short_lock::ShortLock,
    storage::{CredentialVersion, Refresher, Session, SessionChange},
    time::{Duration, Instant, millis, secs},
};

const MAX_TIMEOUT: Duration = secs(10);
/// A claim outlasts its request by this much, and a wait outlasts a claim by as much again.
const SLACK: Duration = secs(2);
const ASK_AGAIN: Duration = millis(500);
const REST: Duration = secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Idle,
    /// For the lock, and then until the time given.
    Waiting(Instant),
    /// Storage has been asked, and has until the time given.
    Claiming(Instant),
    Calling(Ticket, Stopwatch),
    /// The lock is kept until other tabs can read the result.
    Saving,
    Resting,
}

pub(crate) struct Refresh {
    stage: Stage,
    /// Every stage but the call ends by then.
    deadline: Instant,
    /// The credentials that were refused.
    pub credentials: CredentialVersion,
    /// The last try waited out its time, so whoever has the lock has stalled.
    waited_in_vain: bool,
    lock: ShortLock,
    timeout: Duration,
}

impl Refresh {
    pub(crate) fn new(endpoint: &Endpoint) -> Self {
        Self {
            stage: Stage::Idle,
            deadline: Instant::START,
            credentials: CredentialVersion::default(),
            waited_in_vain: false,
            lock: ShortLock::new(format!("refresh:{}", endpoint.name)),
            timeout: endpoint.timeout.min(MAX_TIMEOUT),
        }
    }

    /// Whether requests must wait.
    pub(crate) fn is_under_way(&self) -> bool {
        !matches!(self.stage, Stage::Idle | Stage::Saving)
    }

    pub(crate) fn awaits(&self, ticket: Ticket) -> bool {
        matches!(self.stage, Stage::Calling(own, _) if own == ticket)
    }

    pub(crate) fn begin(
        &mut self,
        cx: &mut Context,
        credentials: CredentialVersion,
        has_locks: bool,
    ) {
        let steals = std::mem::take(&mut self.waited_in_vain) && self.credentials == credentials;
        self.lock.request(
            cx,
            has_locks,
            if steals { LockRequest::Steal } else { LockRequest::Queue },
        );
        self.credentials = credentials;
        self.enter(cx, Stage::Waiting(cx.now()), self.timeout + SLACK * 2);
    }

    /// A page that stops keeps no lock. It does keep its request, whose reply has the new tokens.
    pub(crate) fn interrupt(&mut self, cx: &mut Context) {
        self.lock.release(cx);
        if !matches!(self.stage, Stage::Calling(..)) {
            self.stage = Stage::Idle;
        }
    }

    pub(crate) fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: &LockEvent) {
        if self.lock.hear(cx, ticket, event)
            && matches!(self.stage, Stage::Waiting(_) | Stage::Claiming(_))
        {
            self.enter(cx, Stage::Resting, REST);
        }
    }

    /// `is_needed` is whether the refused credentials are still the session's.
    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        is_needed: bool,
        is_saved: bool,
    ) -> Option<SessionChange> {
        match self.stage {
            Stage::Idle => {}
            Stage::Calling(ticket, began) if cx.has_waited(began, self.timeout) => {
                cx.emit(Effect::Abort(ticket));
                self.enter(cx, Stage::Resting, REST);
                return Some(SessionChange::RefreshFailed(true));
            }
            Stage::Calling(..) => {}
            Stage::Saving if !is_saved && !cx.reached(self.deadline) => {}
            Stage::Saving => self.enter(cx, Stage::Idle, Duration::ZERO),
            _ if !is_needed => self.enter(cx, Stage::Idle, Duration::ZERO),
            stage if cx.reached(self.deadline) => {
                self.waited_in_vain = matches!(stage, Stage::Waiting(_));
                self.enter(cx, Stage::Idle, Duration::ZERO);
            }
            Stage::Waiting(until) if self.lock.is_held && cx.reached(until) => {
                self.stage = Stage::Claiming(cx.now() + BLOCKED_AFTER);
                return Some(SessionChange::Claim(Refresher {
                    tab: cx.me,
                    since: cx.clock.wall(),
                    lasts: self.timeout + SLACK,
                    holds_lock: self.lock.is_exclusive(),
                }));
            }
            _ => {}
        }
        None
    }

    /// A tab that hangs in a transaction keeps any claim from being answered. Without the lock
    /// there is nothing else to go by, and the wait goes on.
    pub(crate) fn is_blocked(&self, cx: &mut Context) -> bool {
        self.lock.is_exclusive() && matches!(self.stage, Stage::Claiming(by) if cx.reached(by))
    }

    /// Hears the answer to a claim. Where storage fails, the lock alone has to do.
    pub(crate) fn claimed(
        &mut self,
        cx: &mut Context,
        endpoint: &Endpoint,
        session: &Session,
        is_stored: bool,
    ) {
        if !matches!(self.stage, Stage::Claiming(_)) || session.credentials != self.credentials {
            return;
        }
        // An answer that lay unread while this tab stalled may have been overtaken.
        let is_own = session.refresher.is_some_and(|refresher| {
            refresher.tab == cx.me && (cx.clock.wall() - refresher.since).abs() < SLACK
        });
        match Request::refresh(endpoint, session.secret.as_ref()) {
            Some(request) if (is_own || !is_stored) && cx.now() < self.deadline => {
                let ticket = cx.ticket();
                cx.log(format!("this tab renews the sign-in of {}", endpoint.name));
                cx.emit(Effect::Fetch(ticket, request));
                self.enter(cx, Stage::Calling(ticket, cx.stopwatch()), self.timeout);
            }
            _ => self.stage = Stage::Waiting(cx.now() + ASK_AGAIN),
        }
    }

    pub(crate) fn fetched(
        &mut self,
        cx: &mut Context,
        scheme: Scheme,
        session: &Session,
        outcome: &Result<Response, FetchError>,
    ) -> SessionChange {
        self.enter(cx, Stage::Saving, SLACK);
        let (verdict, reply) = (Verdict::of_read(outcome, cx.clock.wall()), outcome.as_ref().ok());
        let asked = match (verdict, scheme) {
            (Verdict::Done, Scheme::Cookie) => return SessionChange::Refreshed(None),
            // A cookie has no token to lose, so anything but a passing fault asks for a sign-in.
            (Verdict::Refused(_), Scheme::Cookie) => return SessionChange::Expire(true),
            _ if reply.is_some_and(Response::refuses_grant) => return SessionChange::Expire(true),
            (Verdict::Again(_, asked), _) => asked,
            (verdict, _) => {
                let tokens = reply.and_then(|reply| reply.tokens(session.secret.as_ref()));
                if let (Verdict::Done, Some(secret)) = (verdict, tokens) {
                    return SessionChange::Refreshed(Some(secret));
                }
                None
            }
        };
        self.enter(
            cx,
            Stage::Resting,
            asked.unwrap_or_default().max(REST.doubled(session.failed_refreshes.min(5))),
        );
        SessionChange::RefreshFailed(!matches!(outcome, Err(FetchError::Offline)))
    }

    fn enter(&mut self, cx: &mut Context, stage: Stage, lasts: Duration) {
        (self.stage, self.deadline) = (stage, cx.now() + lasts);
        cx.reached(self.deadline);
        if matches!(stage, Stage::Idle | Stage::Resting) {
            self.lock.release(cx);
        }
    }
}
