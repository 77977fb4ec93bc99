//! One attempt at an action, from its claim in storage to its verdict.

use super::{Item, queue::Leg};
use crate::{
    coord::{
        Effect, Ticket,
        context::Context,
        sessions::{Access, Pass, Sessions},
    },
    model::{Millis, Source},
    source::{Attempt, Failure, Query, Request, Response, Step, Verdict},
};

pub(super) struct Trip {
    pub leg: Leg,
    pub item: Item,
    /// When its claim was made or last prolonged.
    pub claimed_at: Millis,
    stage: Stage,
    /// Unset until the errand itself has begun.
    attempt: Option<Attempt>,
}

enum Stage {
    Claiming,
    Claimed,
    Ready(Request),
    Flying(Flight),
}

struct Flight {
    ticket: Ticket,
    pass: Pass,
    started: Millis,
    /// Its method and address.
    matter: String,
}

impl Trip {
    pub fn new(leg: Leg, item: Item, now: Millis) -> Self {
        Self { leg, item, claimed_at: now, stage: Stage::Claiming, attempt: None }
    }

    /// From the first request, also after a 401.
    pub fn start(&mut self) {
        (self.stage, self.attempt) = (Stage::Claimed, None);
    }

    /// That of its request, if one is open.
    pub fn ticket(&self) -> Option<Ticket> {
        if let Stage::Flying(flight) = &self.stage { Some(flight.ticket) } else { None }
    }

    /// Whether the action itself is on its way to the server.
    pub fn has_left(&self) -> bool {
        self.attempt.is_some() && self.ticket().is_some()
    }

    /// Time that this tab slept through is not the server's.
    pub fn forgive(&mut self, overslept: Millis) {
        if let Stage::Flying(flight) = &mut self.stage {
            flight.started += overslept;
        }
    }

    /// Sends the request that is ready, and returns a verdict if the trip cannot go on.
    pub fn advance(
        &mut self,
        cx: &mut Context,
        may_send: bool,
        sessions: &Sessions,
        sources: &[Source],
    ) -> Option<Verdict> {
        if matches!(self.stage, Stage::Claiming) {
            return None;
        }
        let Some(source) = Query::source_at(&self.item.draft.source, sources) else {
            let cause =
                format!("The source \"{}\" has been changed or removed.", self.item.draft.source.0);
            return Some(Verdict::Refused(cause));
        };
        if matches!(self.stage, Stage::Claimed) {
            // A cookie can change hands at any time, so each attempt first asks whose it is.
            let who = source.auth.as_ref().and_then(|auth| auth.user.as_ref());
            self.stage = Stage::Ready(match who {
                Some((path, _)) => Request::to(source, path),
                None => self.begin_errand(source),
            });
        }
        let Item { draft, owner, .. } = &self.item;
        let timeout = match self.attempt {
            Some(_) => draft.timeout.unwrap_or_else(|| draft.errand.timeout(source)),
            None => source.timeout,
        };
        match (&self.stage, sessions.access(&draft.source)) {
            (Stage::Flying(flight), _) if cx.reached(flight.started.saturating_add(timeout)) => {
                cx.emit(Effect::Abort(flight.ticket));
                let cause = Failure::TimedOut(timeout).to_string();
                let verdict = if self.has_left() { Verdict::Unknown } else { Verdict::Again };
                return Some(verdict(cause, None));
            }
            (Stage::Ready(_), access)
                if access == Access::Paused
                    || !sessions.is_current(&draft.source, owner.as_ref()) =>
            {
                return Some(Verdict::Again(Failure::SignedOut.to_string(), None));
            }
            (Stage::Ready(request), Access::Open(pass)) if may_send => {
                let (ticket, started) = (cx.ticket(), cx.now());
                let matter = format!("{} {}", request.method.word(), request.url);
                cx.emit(Effect::Fetch(ticket, sessions.authorize(source, request.clone())));
                cx.reached(started.saturating_add(timeout));
                self.stage = Stage::Flying(Flight { ticket, pass, started, matter });
            }
            _ => {}
        }
        None
    }

    /// Hears the outcome of its request, and returns a verdict if that was the last.
    pub fn fetched(
        &mut self,
        cx: &mut Context,
        outcome: Result<Response, Failure>,
        sessions: &mut Sessions,
        sources: &[Source],
    ) -> Option<Verdict> {
        let source = Query::source_at(&self.item.draft.source, sources)?;
        let Stage::Flying(Flight { pass, matter, .. }) = &self.stage else { return None };
        if !sessions.review(cx, source, *pass, matter, self.attempt.is_none(), &outcome) {
            self.start();
            return None;
        }
        let step = match (&mut self.attempt, Verdict::of_read(&outcome, cx.clock.wall())) {
            (Some(attempt), _) => attempt.next(source, outcome, cx.clock.wall()),
            (None, Verdict::Done) => Step::Send(self.begin_errand(source)),
            (None, verdict) => Step::End(verdict),
        };
        match step {
            Step::Send(request) => self.stage = Stage::Ready(request),
            Step::End(verdict) => return Some(verdict),
        }
        None
    }

    fn begin_errand(&mut self, source: &Source) -> Request {
        let Item { key, draft, is_in_doubt, .. } = &self.item;
        let (attempt, request) = draft.errand.begin(source, key, *is_in_doubt);
        self.attempt = Some(attempt);
        request
    }
}
