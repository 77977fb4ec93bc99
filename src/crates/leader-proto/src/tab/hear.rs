//! What a tab makes of a leader's messages.

use super::Tab;
use crate::{
    entries::touch,
    id::{Epoch, TabId},
    query::{CacheKey, Record},
    roles::Heard,
    time::Duration,
    wire::{Accession, Backfill, LeaderStatus, Message, Mode, SharedResult, TermSummary},
};

impl Tab {
    /// Whether to believe a tab that speaks as leader. One that is not believed is told why.
    pub(super) fn believe(&mut self, from: TabId, epoch: Epoch) -> bool {
        let is_believed = self.election.hear_leader(&mut self.cx, from, epoch);
        if is_believed {
            self.following.watchdog.hear_progress(self.cx.now());
        } else {
            self.greet();
        }
        is_believed
    }

    pub(super) fn hear_status(&mut self, from: TabId, protocol: u32, status: LeaderStatus) {
        let now = self.cx.now();
        if status.mode == Mode::Locks && status.epoch >= self.election.epoch {
            self.election.yield_to_lock(&mut self.cx);
        }
        if !self.believe(from, status.epoch) {
            if self.election.own_term.is_none() {
                self.cx.broadcast(Message::Probe(self.election.epoch_to_beat()));
            }
            return;
        }
        self.match_role();
        self.queries.touch_used(now, self.following.plan());
        self.queries.sweep_soon();
        self.election.leader_is_holding(&mut self.cx, status.mode);
        self.releases.hear(&mut self.cx, &status.deployed);
        let before = self.following.heard.as_ref().map(|heard| (heard.from, heard.status.epoch));
        if before != Some((from, status.epoch)) {
            let (LeaderStatus { epoch, accession, .. }, since) = (&status, self.cx.clock.wall());
            self.note_succession(from, *accession);
            let term = TermSummary {
                leader: from,
                epoch: *epoch,
                since,
                accession: *accession,
                departure: None,
            };
            self.cx.journal.term_began(term);
            self.following.unserved.clear();
            self.following.overdue.clear();
            self.following.refused.clear();
            self.streams.await_leader(&self.cx);
            self.following.announce_demand();
        }
        let refused = &self.following.refused;
        for planned in status.queries.iter().filter(|it| it.busy && !refused.contains(&it.key)) {
            if let Some(lateness) = self.following.overdue.get_mut(&planned.key) {
                *lateness = self.cx.stopwatch();
            }
            self.following.unserved.retain(|key| *key != planned.key);
        }
        if self.following.heard.as_ref().is_some_and(|heard| heard.protocol != protocol) {
            self.streams.await_leader(&self.cx);
            self.following.announce_demand();
        }
        self.following.watchdog.reassure(now);
        self.following.heard = Some(Heard { from, protocol, status });
    }

    pub(super) fn note_succession(&mut self, leader: TabId, accession: Accession) {
        self.following.heard = None;
        let Some(predecessor) =
            self.following.predecessor.replace(leader).filter(|tab| *tab != leader)
        else {
            return;
        };
        let last_term = self.cx.journal.terms.iter().rfind(|term| term.leader == predecessor);
        if accession == Accession::Vacancy && last_term.is_some_and(|term| term.departure.is_none())
        {
            self.peers.suspect_soon(&self.cx, predecessor);
        }
        if accession == Accession::Stall {
            self.following.watchdog.note_takeover(self.cx.now());
        }
    }

    pub(super) fn hear_holding(&mut self, from: TabId, epoch: Epoch) {
        if self.believe(from, epoch) {
            self.election.leader_is_holding(&mut self.cx, Mode::Lease);
        }
    }

    pub(super) fn hear_result(&mut self, from: TabId, result: SharedResult, shift: Duration) {
        let SharedResult { epoch, key, after, record, served } = result;
        if !self.believe(from, epoch) {
            self.cx.journal.counters.refused_results += 1;
            return;
        }
        if !self.admits(&key, &record) {
            if self.following.overdue.contains_key(&key) {
                self.following.refused.insert(key);
            }
            return;
        }
        let entry = touch(&mut self.queries.entries, &key, self.cx.now());
        let has_missed_one = after.is_some() && after > entry.record.stamp();
        if self.take_from_leader(&key, record, shift) {
            self.cx.journal.counters.request_served(served);
        }
        let entry = touch(&mut self.queries.entries, &key, self.cx.now());
        if has_missed_one || entry.record.lacks_a_piece() {
            entry.has_gap = true;
            self.following.announce_demand();
        }
    }

    pub(super) fn hear_backfill(&mut self, from: TabId, backfill: Backfill, shift: Duration) {
        if !self.believe(from, backfill.epoch) {
            return;
        }
        if backfill.welcome.is_some() {
            self.catch_up(backfill.invalidations);
        }
        for (key, record) in backfill.records {
            if self.admits(&key, &record) {
                touch(&mut self.queries.entries, &key, self.cx.now()).has_gap = false;
                self.take_from_leader(&key, record, shift);
            }
        }
        if let Some((reports, terms)) = backfill.welcome {
            self.following.joining = false;
            self.peers.adopt(&mut self.cx, reports);
            self.cx.journal.adopt(terms);
        }
    }

    /// Returns whether it was news.
    fn take_from_leader(&mut self, key: &CacheKey, record: Record, shift: Duration) -> bool {
        let now = self.cx.now();
        let Some(record) = self.registry.typed(key, record.shifted(shift, now)) else {
            self.cx.journal.counters.bad_messages += 1;
            return false;
        };
        let clock_offset = record.reply.as_ref().and_then(|reply| reply.clock_offset);
        let is_new = touch(&mut self.queries.entries, key, now).record.merge(record);
        if is_new {
            if let Some(offset) = clock_offset {
                self.queries.poller.endpoint_mut(&key.endpoint()).clock_offset = offset;
            }
            self.following.overdue.swap_remove(key);
            self.following.refused.swap_remove(key);
            self.following.unserved.retain(|other| other != key);
        }
        is_new
    }
}
