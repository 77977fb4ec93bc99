//! What a tab has seen of the protocol, for people to read. Nothing is decided from it.

use std::collections::VecDeque;

use serde::Serialize;

use crate::{
    id::{Epoch, TabId},
    time::WallTime,
    wire::{Departure, TermSummary},
};

const MAX_EVENTS: usize = 200;
const MAX_TERMS: usize = 30;

/// What a tab has counted since it opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counters {
    /// Requests for queries, made by the leader or by this tab for itself.
    pub requests: u64,
    /// The further requests that tabs would have made if each polled for itself.
    pub requests_saved: u64,
    /// Heartbeats that it has sent.
    pub beats_sent: u64,
    /// Heartbeats that it has heard.
    pub beats_received: u64,
    /// Tabs that it suspected, and that then spoke up.
    pub false_suspicions: u64,
    /// Results of a former leader that it dropped.
    pub refused_results: u64,
    /// Writes of its own that storage refused, since another tab leads.
    pub refused_writes: u64,
    /// Messages that it could not read.
    pub bad_messages: u64,
    /// Messages that it could not send.
    pub unsent_messages: u64,
    /// Its writes of the cache.
    pub cache_writes: u64,
}

impl Counters {
    pub(crate) fn request_served(&mut self, tabs: u32) {
        self.requests += u64::from(tabs.min(1));
        self.requests_saved += u64::from(tabs.saturating_sub(1));
    }
}

/// What a tab has seen of the protocol. It holds no address and no data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    /// Its counts.
    pub counters: Counters,
    /// The latest transitions in words, oldest first.
    pub events: VecDeque<(WallTime, String)>,
    /// The latest leaders, oldest first.
    pub terms: Vec<TermSummary>,
}

impl Journal {
    pub(crate) fn log(&mut self, wall: WallTime, event: String) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back((wall, event));
    }

    pub(crate) fn term_began(&mut self, term: TermSummary) {
        self.log(term.since, format!("{} leads at epoch {}", term.leader.short(), term.epoch));
        match self.terms.last_mut() {
            // The same term, under the epoch that storage gave it.
            Some(last) if last.leader == term.leader && last.departure.is_none() => {
                last.epoch = term.epoch
            }
            _ => self.terms.push(term),
        }
        self.trim();
    }

    pub(crate) fn term_ended(&mut self, leader: TabId, epoch: Epoch, departure: Departure) {
        if let Some(term) =
            self.terms.iter_mut().rfind(|term| (term.leader, term.epoch) == (leader, epoch))
        {
            term.departure = Some(departure);
        }
    }

    /// Takes the leader's account of the time before this tab joined.
    pub(crate) fn adopt(&mut self, terms: Vec<TermSummary>) {
        let known = |epoch| terms.iter().any(|term| term.epoch == epoch);
        self.terms.retain(|own| !known(own.epoch));
        self.terms.extend(terms);
        self.terms.sort_unstable_by_key(|term| term.epoch);
        self.trim();
    }

    fn trim(&mut self) {
        self.terms.drain(..self.terms.len().saturating_sub(MAX_TERMS));
    }
}
