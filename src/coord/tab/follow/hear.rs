//! What a tab makes of a leader's messages.

use super::Heard;
use crate::{
    coord::{
        Accession, Epoch, Message, Mode, Reign, Tab, TabId,
        entry::{self, Record},
        message::{Fill, Share, Status},
    },
    model::Millis,
    source::Key,
};

impl Tab {
    /// Whether to believe a tab that speaks as leader. One that is not believed is told why.
    fn believe(&mut self, from: TabId, epoch: Epoch) -> bool {
        let is_believed = self.election.hear_leader(&mut self.cx, from, epoch);
        if is_believed {
            self.following.watchdog.hear_progress();
        } else {
            self.greet();
        }
        is_believed
    }

    pub(in crate::coord::tab) fn hear_status(
        &mut self,
        from: TabId,
        protocol: u32,
        status: Status,
    ) {
        let now = self.cx.now();
        if status.mode == Mode::Locks && status.epoch >= self.election.epoch {
            self.election.yield_to_lock(&mut self.cx);
        }
        if !self.believe(from, status.epoch) {
            if self.election.office.is_none() {
                self.cx.broadcast(Message::Nudge(self.election.epoch_to_beat()));
            }
            return;
        }
        self.match_role();
        self.election.leader_is_holding(&mut self.cx, status.mode);
        self.releases.hear(&mut self.cx, &status.deployed);
        let before = self.following.heard.as_ref().map(|heard| (heard.from, heard.status.epoch));
        if before != Some((from, status.epoch)) {
            let Status { epoch, accession, .. } = status;
            self.note_succession(from, accession);
            self.cx.journal.reign_began(Reign {
                leader: from,
                epoch,
                since: self.cx.clock.wall(),
                accession,
                departure: None,
            });
            self.following.neglected.clear();
            self.following.overdue.clear();
            self.following.announce_demand();
        }
        for planned in status.plan.iter().filter(|planned| planned.busy) {
            if let Some(since) = self.following.overdue.get_mut(&planned.key) {
                *since = now;
            }
            self.following.neglected.retain(|key| *key != planned.key);
        }
        self.following.watchdog.reassure(now);
        self.following.heard = Some(Heard { from, protocol, status });
    }

    pub(in crate::coord::tab) fn note_succession(&mut self, leader: TabId, accession: Accession) {
        self.following.heard = None;
        let Some(predecessor) =
            self.following.predecessor.replace(leader).filter(|tab| *tab != leader)
        else {
            return;
        };
        let last_reign = self.cx.journal.reigns.iter().rfind(|reign| reign.leader == predecessor);
        if accession == Accession::Vacancy
            && last_reign.is_some_and(|reign| reign.departure.is_none())
        {
            self.roster.doubt(&self.cx, predecessor);
        }
        if accession == Accession::Stall {
            self.following.watchdog.note_takeover(self.cx.now());
        }
    }

    pub(in crate::coord::tab) fn hear_holding(&mut self, from: TabId, epoch: Epoch) {
        if self.believe(from, epoch) {
            self.election.leader_is_holding(&mut self.cx, Mode::Lease);
        }
    }

    pub(in crate::coord::tab) fn hear_result(&mut self, from: TabId, share: Share, shift: Millis) {
        if !self.believe(from, share.epoch) {
            self.cx.journal.counters.refused_results += 1;
            return;
        }
        if !self.admits(&share.key, &share.record) {
            return;
        }
        let entry = entry::touch(&mut self.queries.entries, &share.key, self.cx.now());
        let has_missed_one = share.after.is_some() && share.after > entry.record.stamp();
        if self.take_from_leader(&share.key, share.record, shift) {
            self.cx.journal.counters.request_served(share.served);
        }
        let entry = entry::touch(&mut self.queries.entries, &share.key, self.cx.now());
        if has_missed_one || entry.record.lacks_a_piece() {
            entry.has_hole = true;
            self.following.announce_demand();
        }
    }

    pub(in crate::coord::tab) fn hear_fill(&mut self, from: TabId, fill: Fill, shift: Millis) {
        if !self.believe(from, fill.epoch) {
            return;
        }
        if fill.welcome.is_some() {
            self.catch_up(fill.invalidations);
        }
        for (key, record) in fill.records {
            if !self.admits(&key, &record) {
                continue;
            }
            entry::touch(&mut self.queries.entries, &key, self.cx.now()).has_hole = false;
            self.take_from_leader(&key, record, shift);
        }
        if let Some((sightings, reigns)) = fill.welcome {
            self.following.joining = false;
            self.roster.adopt(&mut self.cx, sightings);
            self.cx.journal.adopt(reigns);
        }
    }

    fn take_from_leader(&mut self, key: &Key, record: Record, shift: Millis) -> bool {
        let now = self.cx.now();
        let record = record.shifted(shift, now);
        let clock_offset = record.reply.as_ref().and_then(|reply| reply.clock_offset);
        let is_new = entry::touch(&mut self.queries.entries, key, now).record.absorb(record);
        if is_new {
            if let Some(offset) = clock_offset {
                self.queries.poller.source_mut(&key.origin()).clock_offset = offset;
            }
            self.following.overdue.remove(key);
            self.following.neglected.retain(|other| other != key);
        }
        is_new
    }
}
