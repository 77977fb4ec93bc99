//! Tells the server of a sign-out, for as long as it takes to reach it.

use super::book::{Change, Session};
use crate::{
    coord::{Effect, News, Ticket, clock::LONG_AGO, context::Context},
    model::{Millis, Source},
    source::{Failure, Request, Response, UNAUTHORIZED, Verdict},
};

const FIRST_PAUSE: Millis = 1_000;
const MAX_PAUSE: Millis = 30_000;
/// A server that answers and fails is given up, or nobody could sign in to it again.
const MAX_FAILED_REPLIES: u32 = 5;

pub(super) struct LogoutSender {
    ticket: Option<Ticket>,
    /// When the open request is given up, or else when the next is due.
    deadline: Millis,
    attempts: u32,
    failed_replies: u32,
}

impl Default for LogoutSender {
    fn default() -> Self {
        Self { ticket: None, deadline: LONG_AGO, attempts: 0, failed_replies: 0 }
    }
}

impl LogoutSender {
    /// The connection is back, or somebody waits to sign in.
    pub fn hurry(&mut self) {
        if self.ticket.is_none() {
            self.deadline = LONG_AGO;
        }
    }

    pub fn advance(
        &mut self,
        cx: &mut Context,
        source: &Source,
        session: &Session,
    ) -> Option<Change> {
        let logout = session.logout.as_ref()?;
        if !cx.reached(self.deadline) {
            return None;
        }
        if let Some(ticket) = self.ticket.take() {
            cx.emit(Effect::Abort(ticket));
            self.pause(cx);
            return None;
        }
        let Some(request) = Request::logout(source, logout.secret.as_ref()) else {
            return Some(Change::LoggedOut);
        };
        let ticket = *self.ticket.insert(cx.ticket());
        self.deadline = cx.now() + source.timeout;
        cx.reached(self.deadline);
        cx.emit(Effect::Fetch(ticket, request));
        None
    }

    pub fn fetched(
        &mut self,
        cx: &mut Context,
        (ticket, outcome): (Ticket, &Result<Response, Failure>),
        source: &Source,
    ) -> Option<Change> {
        self.ticket.take_if(|own| *own == ticket)?;
        self.failed_replies += u32::from(matches!(outcome, Ok(_) | Err(Failure::Cors)));
        match Verdict::of_read(outcome, cx.clock.wall()) {
            // A redirect, or a session that had already ended, is as good as a success.
            _ if outcome
                .as_ref()
                .is_ok_and(|reply| reply.status < 400 || reply.status == UNAUTHORIZED) => {}
            Verdict::Again(..) if self.failed_replies < MAX_FAILED_REPLIES => {
                self.pause(cx);
                return None;
            }
            verdict => {
                let title = format!("Sign out at the server of {}", source.id);
                cx.emit(Effect::Tell(News::Failed(
                    title,
                    verdict.cause().unwrap_or_default().into(),
                )));
            }
        }
        *self = Self::default();
        Some(Change::LoggedOut)
    }

    fn pause(&mut self, cx: &mut Context) {
        self.deadline = cx.now() + (FIRST_PAUSE << self.attempts.min(5)).min(MAX_PAUSE);
        self.attempts = self.attempts.saturating_add(1);
        cx.reached(self.deadline);
    }
}
