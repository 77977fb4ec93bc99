//! One attempt at a mutation, from its claim in storage to its verdict.

use crate::{
    clock::Stopwatch,
    context::Context,
    error::FetchError,
    http::{Endpoint, Request, Response},
    id::Ticket,
    io::Effect,
    mutation::{ErasedMutation, Exchange, MutationContext, Step, Verdict},
    registry::Registry,
    sessions::{Access, RequestName, Sessions},
    storage::{Claim, CredentialVersion, OutboxItem},
    time::Instant,
};

pub(super) struct Attempt {
    pub claim: Claim,
    pub item: OutboxItem,
    /// When its claim was made or last prolonged.
    pub claimed_at: Instant,
    stage: Stage,
    /// Unset until the mutation itself has begun.
    exchange: Option<Box<dyn Exchange>>,
}

enum Stage {
    Claiming,
    Claimed,
    Ready(Request),
    InFlight { ticket: Ticket, credentials: CredentialVersion, began: Stopwatch, name: RequestName },
}

impl Attempt {
    pub(super) fn new(claim: Claim, item: OutboxItem, now: Instant) -> Self {
        Self { claim, item, claimed_at: now, stage: Stage::Claiming, exchange: None }
    }

    /// From the first request, also after a 401.
    pub(super) fn start(&mut self) {
        (self.stage, self.exchange) = (Stage::Claimed, None);
    }

    /// That of its request, if one is open.
    pub(super) fn ticket(&self) -> Option<Ticket> {
        if let Stage::InFlight { ticket, .. } = self.stage { Some(ticket) } else { None }
    }

    /// Whether the mutation itself is on its way to the server.
    pub(super) fn has_left(&self) -> bool {
        self.exchange.is_some() && self.ticket().is_some()
    }

    /// Sends the request that is ready, and returns a verdict if the attempt cannot go on.
    pub(super) fn advance(
        &mut self,
        cx: &mut Context,
        may_send: bool,
        sessions: &Sessions,
        registry: &Registry,
    ) -> Option<Verdict> {
        if matches!(self.stage, Stage::Claiming) {
            return None;
        }
        let Some(endpoint) = registry.endpoint(&self.item.mutation.endpoint) else {
            let name = self.item.mutation.endpoint();
            return Some(Verdict::Refused(format!(
                "The source \"{name}\" has been changed or removed."
            )));
        };
        let runnable = match registry.mutation(&self.item.mutation) {
            Ok(runnable) => runnable,
            Err(error) => return Some(Verdict::Refused(error.to_string())),
        };
        if matches!(self.stage, Stage::Claimed) {
            // A cookie can change hands at any time, so each attempt first asks whose it is.
            let identity = endpoint.auth.as_ref().and_then(|auth| auth.identity.as_ref());
            self.stage = Stage::Ready(match identity {
                Some(identity) => endpoint.get(identity.path()),
                None => self.begin_exchange(&*runnable, endpoint),
            });
        }
        let OutboxItem { mutation, owner, .. } = &self.item;
        let timeout = match self.exchange {
            Some(_) => mutation.timeout.unwrap_or_else(|| runnable.timeout(endpoint)),
            None => endpoint.timeout,
        };
        let is_owner = sessions.is_current(&mutation.endpoint, owner.as_ref());
        match (&self.stage, sessions.access(&mutation.endpoint)) {
            (&Stage::InFlight { ticket, began, .. }, _) if cx.has_waited(began, timeout) => {
                cx.emit(Effect::Abort(ticket));
                let verdict = if self.has_left() { Verdict::Unknown } else { Verdict::Again };
                return Some(verdict(FetchError::TimedOut(timeout).to_string(), None));
            }
            (Stage::Ready(_), access) if access == Access::Paused || !is_owner => {
                return Some(Verdict::Again(FetchError::SignedOut.to_string(), None));
            }
            (Stage::Ready(request), Access::Open(credentials)) if may_send => {
                if let Err(error) = endpoint.check(request) {
                    return Some(Verdict::Refused(error.to_string()));
                }
                let (ticket, began) = (cx.ticket(), cx.stopwatch());
                let name = RequestName::Mutation(format!("{} {}", request.method, request.url));
                cx.emit(Effect::Fetch(ticket, sessions.authorize(endpoint, request.clone())));
                cx.has_waited(began, timeout);
                self.stage = Stage::InFlight { ticket, credentials, began, name };
            }
            _ => {}
        }
        None
    }

    /// Hears the outcome of its request, and returns a verdict if that was the last.
    pub(super) fn fetched(
        &mut self,
        cx: &mut Context,
        outcome: Result<Response, FetchError>,
        sessions: &mut Sessions,
        registry: &Registry,
    ) -> Option<Verdict> {
        let endpoint = registry.endpoint(&self.item.mutation.endpoint)?;
        let Stage::InFlight { credentials, name, .. } = &self.stage else { return None };
        let names_user = self.exchange.is_none();
        if !sessions.review(cx, endpoint, *credentials, name, names_user, &outcome) {
            self.start();
            return None;
        }
        let step = match (&mut self.exchange, Verdict::of_read(&outcome, cx.clock.wall())) {
            (Some(exchange), _) => exchange.next(endpoint, outcome, cx.clock.wall()),
            (None, Verdict::Done) => {
                let runnable = registry.mutation(&self.item.mutation).ok()?;
                Step::Send(self.begin_exchange(&*runnable, endpoint))
            }
            (None, verdict) => Step::End(verdict),
        };
        match step {
            Step::Send(request) => self.stage = Stage::Ready(request),
            Step::End(verdict) => return Some(verdict),
        }
        None
    }

    fn begin_exchange(&mut self, mutation: &dyn ErasedMutation, endpoint: &Endpoint) -> Request {
        let (idempotency_key, is_repeat) = (self.item.idempotency_key(), self.item.is_in_doubt);
        let (request, exchange) =
            mutation.begin(&MutationContext { endpoint, idempotency_key, is_repeat });
        self.exchange = Some(exchange);
        request
    }
}
