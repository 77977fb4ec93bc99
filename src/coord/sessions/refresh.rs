//! One tab's try at renewing a source's credentials.
//!
//! A refresh token may be used once. So a tab takes the source's lock, then claims the refresh in
//! storage, where it finds out whether another tab has done it meanwhile.

use super::book::{Change, Pass, Refresher, Session};
use crate::{
    coord::{
        Effect, LockEvent, LockRequest, Ticket, context::Context, short_lock::ShortLock,
        store::BLOCKED_AFTER,
    },
    model::{Millis, Scheme, Source},
    source::{Failure, Request, Response, Verdict},
};

const MAX_TIMEOUT: Millis = 10_000;
/// A claim outlasts its request by this much, and a wait outlasts a claim by as much again.
const SLACK: Millis = 2_000;
const ASK_AGAIN: Millis = 500;
const REST: Millis = 1_000;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Idle,
    /// For the lock, and then until the time given.
    Waiting(Millis),
    /// Storage has been asked, and has until the time given.
    Claiming(Millis),
    Calling(Ticket),
    /// The lock is kept until other tabs can read the result.
    Saving,
    Resting,
}

pub(super) struct Refresh {
    stage: Stage,
    /// Every stage ends by then.
    deadline: Millis,
    /// The credentials that were refused.
    pub pass: Pass,
    /// The last try waited out its time, so whoever has the lock has stalled.
    waited_in_vain: bool,
    lock: ShortLock,
    timeout: Millis,
}

impl Refresh {
    pub fn new(source: &Source) -> Self {
        Self {
            stage: Stage::Idle,
            deadline: 0,
            pass: Pass::default(),
            waited_in_vain: false,
            lock: ShortLock::new(format!("refresh:{}", source.id)),
            timeout: source.timeout.min(MAX_TIMEOUT),
        }
    }

    /// Whether requests must wait.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.stage, Stage::Idle | Stage::Saving)
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.stage == Stage::Calling(ticket)
    }

    pub fn begin(&mut self, cx: &mut Context, pass: Pass, has_locks: bool) {
        let steals = std::mem::take(&mut self.waited_in_vain) && self.pass == pass;
        self.lock.request(
            cx,
            has_locks,
            if steals { LockRequest::Steal } else { LockRequest::Queue },
        );
        self.pass = pass;
        self.enter(cx, Stage::Waiting(cx.now()), self.timeout + 2 * SLACK);
    }

    /// A page that stops keeps no lock. It does keep its request, whose reply has the new tokens.
    pub fn interrupt(&mut self, cx: &mut Context) {
        self.lock.release(cx);
        if !matches!(self.stage, Stage::Calling(_)) {
            self.stage = Stage::Idle;
        }
    }

    pub fn forgive(&mut self, overslept: Millis) {
        if matches!(self.stage, Stage::Calling(_)) {
            self.deadline += overslept;
        }
    }

    pub fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: &LockEvent) {
        if self.lock.hear(cx, ticket, event)
            && matches!(self.stage, Stage::Waiting(_) | Stage::Claiming(_))
        {
            self.enter(cx, Stage::Resting, REST);
        }
    }

    /// `is_needed` is whether the refused credentials are still the session's.
    pub fn advance(&mut self, cx: &mut Context, is_needed: bool, is_saved: bool) -> Option<Change> {
        match self.stage {
            Stage::Idle => {}
            Stage::Calling(ticket) if cx.reached(self.deadline) => {
                cx.emit(Effect::Abort(ticket));
                self.enter(cx, Stage::Resting, REST);
                return Some(Change::Stumbled(true));
            }
            Stage::Calling(_) => {}
            Stage::Saving if !is_saved && !cx.reached(self.deadline) => {}
            Stage::Saving => self.enter(cx, Stage::Idle, 0),
            _ if !is_needed => self.enter(cx, Stage::Idle, 0),
            stage if cx.reached(self.deadline) => {
                self.waited_in_vain = matches!(stage, Stage::Waiting(_));
                self.enter(cx, Stage::Idle, 0);
            }
            Stage::Waiting(until) if self.lock.is_held && cx.reached(until) => {
                self.stage = Stage::Claiming(cx.now() + BLOCKED_AFTER);
                return Some(Change::Claim(Refresher {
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
    pub fn is_blocked(&self, cx: &mut Context) -> bool {
        self.lock.is_exclusive() && matches!(self.stage, Stage::Claiming(by) if cx.reached(by))
    }

    /// Hears the answer to a claim. Where storage fails, the lock alone has to do.
    pub fn claimed(
        &mut self,
        cx: &mut Context,
        source: &Source,
        session: &Session,
        is_stored: bool,
    ) {
        if !matches!(self.stage, Stage::Claiming(_)) || session.pass != self.pass {
            return;
        }
        // An answer that lay unread while this tab stalled may have been overtaken.
        let is_own = session.refresher.is_some_and(|refresher| {
            refresher.tab == cx.me && cx.clock.wall().abs_diff(refresher.since) < SLACK as u64
        });
        match Request::refresh(source, session.secret.as_ref()) {
            Some(request) if (is_own || !is_stored) && cx.now() < self.deadline => {
                let ticket = cx.ticket();
                cx.log(format!("this tab renews the sign-in of {}", source.id));
                cx.emit(Effect::Fetch(ticket, request));
                self.enter(cx, Stage::Calling(ticket), self.timeout);
            }
            _ => self.stage = Stage::Waiting(cx.now() + ASK_AGAIN),
        }
    }

    pub fn fetched(
        &mut self,
        cx: &mut Context,
        scheme: Scheme,
        session: &Session,
        outcome: &Result<Response, Failure>,
    ) -> Change {
        self.enter(cx, Stage::Saving, SLACK);
        let (verdict, reply) = (Verdict::of_read(outcome, cx.clock.wall()), outcome.as_ref().ok());
        let asked = match (verdict, scheme) {
            (Verdict::Done, Scheme::Cookie) => return Change::Refreshed(None),
            // A cookie has no token to lose, so anything but a passing fault asks for a sign-in.
            (Verdict::Refused(_), Scheme::Cookie) => return Change::Expire(true),
            _ if reply.is_some_and(Response::refuses_grant) => return Change::Expire(true),
            (Verdict::Again(_, asked), _) => asked,
            (verdict, _) => {
                let tokens = reply.and_then(|reply| reply.tokens(session.secret.as_ref()));
                if let (Verdict::Done, Some(secret)) = (verdict, tokens) {
                    return Change::Refreshed(Some(secret));
                }
                None
            }
        };
        self.enter(cx, Stage::Resting, asked.unwrap_or(0).max(REST << session.stumbles.min(5)));
        Change::Stumbled(*outcome != Err(Failure::Offline))
    }

    fn enter(&mut self, cx: &mut Context, stage: Stage, lasts: Millis) {
        (self.stage, self.deadline) = (stage, cx.now() + lasts);
        cx.reached(self.deadline);
        if matches!(stage, Stage::Idle | Stage::Resting) {
            self.lock.release(cx);
        }
    }
}
