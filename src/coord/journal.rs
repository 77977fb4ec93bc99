//! What a tab has seen of the protocol, for people to read. Nothing is decided from it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Accession, Departure, Epoch, TabId};
use crate::model::{Millis, sort_by};

const MAX_EVENTS: usize = 200;
const MAX_REIGNS: usize = 30;

/// Since this tab opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counters {
    /// Made by the leader, or by this tab for itself.
    pub requests: u64,
    /// The further requests that tabs would have made if each polled for itself.
    pub requests_saved: u64,
    pub beats_sent: u64,
    pub beats_received: u64,
    pub false_suspicions: u64,
    pub refused_results: u64,
    pub refused_writes: u64,
    pub bad_messages: u64,
    pub unsent_messages: u64,
    pub cache_writes: u64,
}

impl Counters {
    pub(super) fn request_served(&mut self, tabs: u32) {
        self.requests += u64::from(tabs.min(1));
        self.requests_saved += u64::from(tabs.saturating_sub(1));
    }
}

/// One tab's time as leader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reign {
    pub leader: TabId,
    pub epoch: Epoch,
    /// By the wall clock.
    pub since: Millis,
    pub accession: Accession,
    /// Unknown for a leader that crashed or hung.
    pub departure: Option<Departure>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    pub counters: Counters,
    /// Each with its wall time, oldest first.
    pub events: VecDeque<(Millis, String)>,
    /// Oldest first.
    pub reigns: Vec<Reign>,
}

impl Journal {
    pub(super) fn log(&mut self, wall: Millis, event: String) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back((wall, event));
    }

    pub(super) fn reign_began(&mut self, reign: Reign) {
        self.log(reign.since, format!("{} leads at epoch {}", reign.leader.short(), reign.epoch));
        match self.reigns.last_mut() {
            // The same reign, under the epoch that storage gave it.
            Some(last) if last.leader == reign.leader && last.departure.is_none() => {
                last.epoch = reign.epoch
            }
            _ => self.reigns.push(reign),
        }
        self.trim();
    }

    pub(super) fn reign_ended(&mut self, leader: TabId, epoch: Epoch, departure: Departure) {
        if let Some(reign) =
            self.reigns.iter_mut().rfind(|reign| (reign.leader, reign.epoch) == (leader, epoch))
        {
            reign.departure = Some(departure);
        }
    }

    /// Takes the leader's account of the time before this tab joined.
    pub(super) fn adopt(&mut self, reigns: Vec<Reign>) {
        let known = |epoch| reigns.iter().any(|reign| reign.epoch == epoch);
        self.reigns.retain(|own| !known(own.epoch));
        self.reigns.extend(reigns);
        sort_by(&mut self.reigns, |a, b| a.epoch.cmp(&b.epoch));
        self.trim();
    }

    fn trim(&mut self) {
        self.reigns.drain(..self.reigns.len().saturating_sub(MAX_REIGNS));
    }
}
