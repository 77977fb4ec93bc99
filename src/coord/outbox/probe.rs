//! Finds out whether a server is up before it is sent an action that cannot be repeated.
//!
//! A browser reports a refused connection and a dropped one alike. So only a server that is known
//! to be down beforehand lets an action wait, and go by itself later.

use crate::{
    coord::{Effect, Ticket, context::Context},
    model::{Map, Millis, Source},
    source::Failure,
};

/// An answer vouches for its server this long, which spares each action that waits behind it a probe.
const VOUCHES_FOR: Millis = 250;

enum Knowledge {
    /// With the time at which it is given up.
    Probing(Ticket, Millis),
    Answered(Millis),
    /// Until it has been reported, with the cause.
    Down(Option<Failure>),
    /// It has answered a poll since. A server may keep the page from seeing the reply to a probe.
    Back,
}

/// Sources are known by their ids.
#[derive(Default)]
pub(in crate::coord) struct Probes {
    known: Map<String, Knowledge>,
    /// Those that the latest poll could not reach.
    unreachable: Vec<String>,
}

impl Probes {
    /// Whether the server is up. Nothing, while a probe is on its way.
    pub(super) fn check(
        &mut self,
        cx: &mut Context,
        source: &Source,
    ) -> Option<Result<(), Failure>> {
        let (next, answer) = match self.known.remove(&source.id) {
            Some(Knowledge::Back) => return Some(Ok(())),
            Some(Knowledge::Answered(at)) if cx.now() - at <= VOUCHES_FOR => return Some(Ok(())),
            Some(Knowledge::Down(Some(failure))) => (Knowledge::Down(None), Some(Err(failure))),
            Some(Knowledge::Probing(ticket, deadline)) if cx.reached(deadline) => {
                cx.emit(Effect::Abort(ticket));
                (Knowledge::Down(None), Some(Err(Failure::TimedOut(source.timeout))))
            }
            Some(probing @ Knowledge::Probing(..)) => (probing, None),
            _ => {
                let (ticket, deadline) = (cx.ticket(), cx.now() + source.timeout);
                cx.emit(Effect::Probe(ticket, source.url.clone()));
                cx.reached(deadline);
                (Knowledge::Probing(ticket, deadline), None)
            }
        };
        self.known.insert(source.id.clone(), next);
        answer
    }

    pub fn probed(&mut self, cx: &Context, ticket: Ticket, outcome: Result<(), Failure>) {
        let is_it =
            |known: &&mut Knowledge| matches!(known, Knowledge::Probing(own, _) if *own == ticket);
        if let Some(known) = self.known.values_mut().find(is_it) {
            *known = outcome.map_or_else(
                |failure| Knowledge::Down(Some(failure)),
                |()| Knowledge::Answered(cx.now()),
            );
        }
    }

    pub(super) fn action_answered(&mut self, cx: &Context, source: &str) {
        self.known.insert(source.into(), Knowledge::Answered(cx.now()));
    }

    pub fn poll_unanswered(&mut self, source: &String) {
        if !self.polls_fail(source) {
            self.unreachable.push(source.clone());
        }
    }

    /// If so, a probe that fails is not just one that the server keeps the page from seeing.
    pub(super) fn polls_fail(&self, source: &String) -> bool {
        self.unreachable.contains(source)
    }

    pub fn poll_answered(&mut self, source: &String) {
        self.unreachable.retain(|other| other != source);
        if let Some(known @ Knowledge::Down(_)) = self.known.get_mut(source) {
            *known = Knowledge::Back;
        }
    }

    /// The browser has gone offline.
    pub fn forget_answers(&mut self) {
        self.known.retain(|_, known| !matches!(known, Knowledge::Answered(_) | Knowledge::Back));
    }

    /// What is known of a source says nothing once it has no action waiting.
    pub(super) fn retain(&mut self, cx: &mut Context, is_needed: impl Fn(&str) -> bool) {
        self.known.retain(|source, known| match known {
            _ if is_needed(source) => true,
            Knowledge::Probing(ticket, _) => {
                cx.emit(Effect::Abort(*ticket));
                false
            }
            _ => false,
        });
    }
}
