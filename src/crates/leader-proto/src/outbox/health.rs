//! Finds out whether a server is up before it is sent a mutation that cannot be repeated.
//!
//! A browser reports a refused connection and a dropped one alike. So only a server that is known
//! to be down beforehand lets a mutation wait, and go by itself later.

use indexmap::IndexMap;

use crate::{
    context::Context,
    error::FetchError,
    http::Endpoint,
    id::Ticket,
    io::Effect,
    time::{Duration, Instant, millis},
};

/// An answer vouches for its server this long, which spares each mutation that waits behind it a check.
const VOUCHES_FOR: Duration = millis(250);

enum Knowledge {
    /// With the time at which it is given up.
    Checking(Ticket, Instant),
    Answered(Instant),
    /// Until it has been reported, with the cause.
    Down(Option<FetchError>),
    /// It has answered a poll since. A server may keep the page from seeing the reply to a check.
    Back,
}

/// Endpoints are known by their names.
#[derive(Default)]
pub(crate) struct HealthChecks {
    known: IndexMap<String, Knowledge>,
    /// Those that the latest poll could not reach.
    unreachable: Vec<String>,
}

impl HealthChecks {
    /// Whether the server is up. Nothing, while a check is on its way.
    pub(crate) fn check(
        &mut self,
        cx: &mut Context,
        endpoint: &Endpoint,
    ) -> Option<Result<(), FetchError>> {
        let (next, answer) = match self.known.swap_remove(&endpoint.name) {
            Some(Knowledge::Back) => return Some(Ok(())),
            Some(Knowledge::Answered(at)) if cx.now() - at <= VOUCHES_FOR => return Some(Ok(())),
            Some(Knowledge::Down(Some(error))) => (Knowledge::Down(None), Some(Err(error))),
            Some(Knowledge::Checking(ticket, deadline)) if cx.reached(deadline) => {
                cx.emit(Effect::Abort(ticket));
                (Knowledge::Down(None), Some(Err(FetchError::TimedOut(endpoint.timeout))))
            }
            Some(checking @ Knowledge::Checking(..)) => (checking, None),
            _ => {
                let (ticket, deadline) = (cx.ticket(), cx.now() + endpoint.timeout);
                cx.emit(Effect::CheckHealth(ticket, endpoint.url.clone()));
                cx.reached(deadline);
                (Knowledge::Checking(ticket, deadline), None)
            }
        };
        self.known.insert(endpoint.name.clone(), next);
        answer
    }

    pub(crate) fn checked(
        &mut self,
        cx: &Context,
        ticket: Ticket,
        outcome: Result<(), FetchError>,
    ) {
        let is_it =
            |known: &&mut Knowledge| matches!(known, Knowledge::Checking(own, _) if *own == ticket);
        if let Some(known) = self.known.values_mut().find(is_it) {
            *known = outcome.map_or_else(
                |error| Knowledge::Down(Some(error)),
                |()| Knowledge::Answered(cx.now()),
            );
        }
    }

    pub(crate) fn mutation_answered(&mut self, cx: &Context, endpoint: &str) {
        self.known.insert(endpoint.into(), Knowledge::Answered(cx.now()));
    }

    pub(crate) fn poll_unanswered(&mut self, endpoint: &str) {
        if !self.polls_fail(endpoint) {
            self.unreachable.push(endpoint.into());
        }
    }

    /// If so, a check that fails is not just one that the server keeps the page from seeing.
    pub(crate) fn polls_fail(&self, endpoint: &str) -> bool {
        self.unreachable.iter().any(|other| other == endpoint)
    }

    pub(crate) fn poll_answered(&mut self, endpoint: &str) {
        self.unreachable.retain(|other| other != endpoint);
        if let Some(known @ Knowledge::Down(_)) = self.known.get_mut(endpoint) {
            *known = Knowledge::Back;
        }
    }

    /// The browser has gone offline.
    pub(crate) fn forget_answers(&mut self) {
        self.known.retain(|_, known| !matches!(known, Knowledge::Answered(_) | Knowledge::Back));
    }

    /// What is known of an endpoint says nothing once it has no mutation waiting.
    pub(crate) fn retain(&mut self, cx: &mut Context, is_needed: impl Fn(&str) -> bool) {
        self.known.retain(|endpoint, known| match known {
            _ if is_needed(endpoint) => true,
            Knowledge::Checking(ticket, _) => {
                cx.emit(Effect::Abort(*ticket));
                false
            }
            _ => false,
        });
    }
}
