//! Tells the server of a sign-out, for as long as it takes to reach it.

use crate::{
    context::Context,
    error::FetchError,
    http::{Endpoint, Request, Response},
    id::Ticket,
    io::{Effect, Event},
    mutation::Verdict,
    storage::{Session, SessionChange},
    time::{Duration, Instant, secs},
};

const FIRST_PAUSE: Duration = secs(1);
const MAX_PAUSE: Duration = secs(30);
/// After so many the user is told. It is then given up if it keeps somebody from signing in.
const MAX_FAILED_REPLIES: u32 = 5;

pub(crate) struct LogoutSender {
    ticket: Option<Ticket>,
    /// When the open request is given up, or else when the next is due.
    deadline: Instant,
    attempts: u32,
    failed_replies: u32,
    /// Somebody waits for it, to sign in.
    pub is_awaited: bool,
}

impl Default for LogoutSender {
    fn default() -> Self {
        Self {
            ticket: None,
            deadline: Instant::LONG_AGO,
            attempts: 0,
            failed_replies: 0,
            is_awaited: false,
        }
    }
}

impl LogoutSender {
    /// The connection is back, or somebody waits to sign in.
    pub(crate) fn hurry(&mut self) {
        if self.ticket.is_none() {
            self.deadline = Instant::LONG_AGO;
        }
    }

    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        endpoint: &Endpoint,
        session: &Session,
    ) -> Option<SessionChange> {
        let logout = session.logout.as_ref()?;
        if !cx.reached(self.deadline) {
            return None;
        }
        if let Some(ticket) = self.ticket.take() {
            cx.emit(Effect::Abort(ticket));
            self.pause(cx);
            return None;
        }
        let Some(request) = Request::logout(endpoint, logout.secret.as_ref()) else {
            return Some(SessionChange::LoggedOut);
        };
        let ticket = *self.ticket.insert(cx.ticket());
        self.deadline = cx.now() + endpoint.timeout;
        cx.reached(self.deadline);
        cx.emit(Effect::Fetch(ticket, request));
        None
    }

    pub(crate) fn fetched(
        &mut self,
        cx: &mut Context,
        (ticket, outcome): (Ticket, &Result<Response, FetchError>),
        endpoint: &Endpoint,
    ) -> Option<SessionChange> {
        self.ticket.take_if(|own| *own == ticket)?;
        // A redirect, or a session that had already ended, is as good as a success.
        if !outcome
            .as_ref()
            .is_ok_and(|reply| reply.status < 400 || reply.status == Response::UNAUTHORIZED)
        {
            // A request whose reply CORS hides has probably had its effect.
            let is_hidden = matches!(outcome, Err(FetchError::Cors));
            let is_reply = outcome.is_ok() || is_hidden;
            self.failed_replies = self.failed_replies.saturating_add(is_reply.into());
            let verdict = Verdict::of_read(outcome, cx.clock.wall());
            let is_spent = self.failed_replies >= MAX_FAILED_REPLIES;
            let goes_on = matches!(verdict, Verdict::Again(..))
                && !(is_reply && is_spent && (self.is_awaited || is_hidden));
            if !goes_on || (is_reply && self.failed_replies == MAX_FAILED_REPLIES) {
                let cause = verdict.cause().unwrap_or_default().into();
                cx.tell(Event::LogoutFailed { endpoint: endpoint.name.clone(), cause });
            }
            if goes_on {
                self.pause(cx);
                return None;
            }
        }
        *self = Self::default();
        Some(SessionChange::LoggedOut)
    }

    fn pause(&mut self, cx: &mut Context) {
        self.deadline = cx.now() + FIRST_PAUSE.doubled(self.attempts).min(MAX_PAUSE);
        self.attempts = self.attempts.saturating_add(1);
        cx.reached(self.deadline);
    }
}
