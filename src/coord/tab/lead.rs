//! The leader's duties: gather demand, poll its union, say so, and write the cache.

use super::{Following, Tab};
use crate::{
    coord::{
        Epoch, Liveness, Message, Release, Stamp, TabId,
        clock::LONG_AGO,
        demand::{self, Demand, Jobs, Planned, Wants},
        entry,
        message::{Fill, Share, Status},
        sessions::Access,
    },
    model::{Map, Millis},
    source::{Key, Query},
};

/// However many tabs ask, the leader announces itself no more often than this.
const STATUS_GAP: Millis = 50;
/// Every running tab has answered a new leader by then.
const ROLL_CALL: Millis = 1_000;

struct Follower {
    /// The generation and sequence number of its latest demand.
    order: (u32, u64),
    visible: bool,
    wants: Wants,
}

pub(super) struct Leading {
    epoch: Epoch,
    seq: u64,
    since: Millis,
    followers: Map<TabId, Follower>,
    /// The roster's revision that the jobs were planned for; unset once demand changes.
    planned_for: Option<u64>,
    status_sent_at: Millis,
    status_owed: bool,
    /// Some tab has yet to hear this one's beat.
    greeting_owed: bool,
    pub nudged: bool,
}

impl Leading {
    fn new(now: Millis) -> Self {
        Self {
            epoch: 0,
            seq: 0,
            since: now,
            followers: Map::default(),
            planned_for: None,
            status_sent_at: LONG_AGO,
            status_owed: true,
            greeting_owed: true,
            nudged: false,
        }
    }

    pub fn replan(&mut self) {
        self.planned_for = None;
    }

    pub fn next_stamp(&mut self) -> Stamp {
        self.seq += 1;
        Stamp { epoch: self.epoch, seq: self.seq }
    }
}

impl Tab {
    /// Starts or stops the work when the election has changed this tab's role.
    pub(super) fn match_role(&mut self) {
        let now = self.cx.now();
        match (&self.election.office, &self.leading) {
            (Some(office), leading)
                if leading.as_ref().is_none_or(|leading| leading.epoch != office.epoch) =>
            {
                let (epoch, accession) = (office.epoch, office.accession);
                if leading.is_none() {
                    self.note_succession(self.cx.me, accession);
                    self.outbox.mirror.doubt();
                    self.sessions.mirror.doubt();
                }
                let leading = self.leading.get_or_insert_with(|| Leading::new(now));
                (leading.epoch, leading.status_owed, leading.status_sent_at) =
                    (epoch, true, LONG_AGO);
            }
            (None, Some(_)) => {
                self.leading = None;
                self.following = Following::new(now).remembering(&mut self.following);
                self.queries.poller.set_jobs(&mut self.cx, Jobs::default());
                self.persister.stop_writing();
                self.sessions.forget_refusals();
                self.heart.beat_soon(&mut self.cx);
            }
            _ => {}
        }
    }

    pub(super) fn lead(&mut self) {
        self.plan_jobs();
        self.poll();
        self.announce_if_owed();
        if let Some(term) = self.election.writer(self.cx.me) {
            let (roster, now) = (&self.roster, self.cx.now());
            self.persister
                .write_due(&mut self.cx, term, &self.queries.entries, || roster.sightings(now));
        }
        if self.roster.someone_needs_waking(&mut self.cx) {
            self.heart.beat_now(&mut self.cx);
        }
        if self.leading.as_ref().is_some_and(|leading| self.cx.reached(leading.since + ROLL_CALL)) {
            self.roster.forget_hearsay();
        }
    }

    fn plan_jobs(&mut self) {
        let is_visible = self.is_visible();
        let (roster, queries) = (&self.roster, &self.queries);
        let Some(leading) =
            self.leading.as_mut().filter(|leading| leading.planned_for != Some(roster.revision))
        else {
            return;
        };
        leading.planned_for = Some(roster.revision);
        leading.followers.retain(|tab, _| {
            roster.get(*tab).is_some_and(|peer| peer.liveness != Liveness::Removed)
        });
        let followers = leading.followers.iter().filter_map(|(tab, follower)| {
            let peer = roster.get(*tab).filter(|peer| peer.beat.lifecycle.is_running())?;
            // A suspect may only be busy, so its queries slow down before they stop.
            (peer.liveness != Liveness::Expired)
                .then_some((&follower.wants, follower.visible && peer.is_ready()))
        });
        let wanted = followers.chain([(&queries.wants, is_visible)]);
        let wanted = wanted
            .flat_map(|(wants, visible)| wants.iter().map(move |(key, want)| (key, want, visible)));
        let jobs = demand::union(wanted.filter(|(_, want, _)| {
            want.query.source(&queries.sources).is_some()
                && self.sessions.access(want.query.origin()) != Access::Paused
        }));
        leading.status_owed |= jobs != queries.poller.jobs;
        self.queries.poller.set_jobs(&mut self.cx, jobs);
    }

    pub(super) fn own_plan(&self) -> Vec<Planned> {
        let poller = &self.queries.poller;
        let is_busy = |key| {
            self.queries
                .record(key)
                .is_some_and(|record| poller.is_busy(key, record, self.cx.now()))
        };
        let jobs = poller.jobs.iter();
        jobs.map(|(key, job)| Planned { key: key.clone(), pace: job.pace, busy: is_busy(key) })
            .collect()
    }

    fn announce_if_owed(&mut self) {
        let (Some(leading), Some(office)) = (&mut self.leading, &self.election.office) else {
            return;
        };
        if !leading.status_owed || !self.cx.reached(leading.status_sent_at + STATUS_GAP) {
            return;
        }
        (leading.status_owed, leading.status_sent_at) = (false, self.cx.now());
        if std::mem::take(&mut leading.greeting_owed) {
            self.heart.beat_now(&mut self.cx);
        }
        let status = Status {
            epoch: office.epoch,
            mode: self.election.mode,
            accession: office.accession,
            version: self.releases.own.version.clone(),
            deployed: self.releases.deployed.clone(),
            serves: self.queries.sources.iter().map(Query::origin_of).collect(),
            plan: self.own_plan(),
        };
        self.cx.broadcast(Message::Status(status.into()));
    }

    /// Tells a tab that has just appeared who leads.
    pub(super) fn greet(&mut self) {
        if let Some(leading) = &mut self.leading {
            (leading.status_owed, leading.greeting_owed) = (true, true);
        }
    }

    /// The next status tells the followers.
    pub(super) fn hear_release(&mut self, release: &Release) {
        let changed = self.releases.hear(&mut self.cx, release);
        if let Some(leading) = &mut self.leading {
            leading.status_owed |= changed;
        }
    }

    pub(super) fn hear_nudge(&mut self) {
        if let Some(leading) = &mut self.leading {
            leading.nudged = true;
            // What is overdue may be something that this tab has not heard of.
            self.outbox.mirror.doubt();
            self.sessions.mirror.doubt();
        }
    }

    /// Only a timer answers a nudge: a tab can handle messages and still be unable to keep time.
    pub(super) fn answer_nudges(&mut self) {
        if let Some(leading) = &mut self.leading {
            leading.status_owed |= std::mem::take(&mut leading.nudged);
        }
    }

    pub(super) fn hear_demand(&mut self, from: TabId, demand: Demand) {
        for (source, at) in &demand.purges {
            self.hear_purge(source, *at);
        }
        let Some(leading) = &mut self.leading else { return };
        let order = (demand.beat.generation, demand.beat.seq);
        if leading.followers.get(&from).is_some_and(|follower| follower.order >= order) {
            return;
        }
        let (now, protocol) = (self.cx.now(), self.cx.protocol);
        let visible = demand.beat.lifecycle.is_visible();
        self.roster.hear(&mut self.cx, from, protocol, demand.beat);
        leading.status_owed |= self.releases.hear(&mut self.cx, &demand.release);
        let wants = demand::by_key(demand.wants);
        for (key, mark) in demand.marks.iter().filter(|(key, _)| wants.contains_key(key)) {
            entry::touch(&mut self.queries.entries, key, now).record.mark(*mark);
        }
        if demand.revalidate {
            let stale_times =
                wants.iter().map(|(key, want)| (key.clone(), want.cadence.stale_time));
            self.queries.to_revalidate.extend(stale_times);
        }
        leading.followers.insert(from, Follower { order, visible, wants });
        leading.replan();
        self.plan_jobs();
        self.fill(from, &demand.has, &demand.marks, demand.joining);
    }

    /// Sends a tab every polled result that it lacks, also those that it does not show: it may be
    /// the next to lead.
    fn fill(
        &mut self,
        to: TabId,
        has: &[(Key, Stamp)],
        marks: &[(Key, entry::Mark)],
        joining: bool,
    ) {
        let Some(leading) = &self.leading else { return };
        let records = self.queries.poller.jobs.keys().filter_map(|key| {
            let record = self.queries.record(key).filter(|record| record.attempt.is_some())?;
            let waits_in_vain =
                marks.iter().any(|(of, mark)| of == key && record.settled.contains(mark));
            let lacks = record.stamp().is_none()
                || !has.iter().any(|(of, stamp)| of == key && Some(*stamp) >= record.stamp());
            (lacks || waits_in_vain).then(|| (key.clone(), record.clone()))
        });
        let welcome =
            joining.then(|| (self.roster.sightings(self.cx.now()), self.cx.journal.reigns.clone()));
        let has_woken = joining && self.roster.get(to).is_some_and(|peer| peer.beat.generation > 0);
        let invalidations = self.queries.invalidations.iter().rev().filter(|_| has_woken);
        let invalidations = invalidations
            .map(|(at, mark, prefixes)| (self.cx.now() - at, *mark, prefixes.clone()))
            .collect();
        let fill =
            Fill { epoch: leading.epoch, records: records.collect(), welcome, invalidations };
        let is_ready = self.roster.get(to).is_some_and(|peer| peer.is_ready());
        if is_ready && (joining || !fill.records.is_empty()) {
            self.cx.send(Some(to), Message::Fill(fill.into()));
        }
    }

    /// What the leader found in the cache may spare a request, so every tab needs it.
    pub(super) fn share_restored(&mut self, key: Key) {
        if let (Some(leading), Some(record)) = (&self.leading, self.queries.record(&key)) {
            let share =
                Share { epoch: leading.epoch, key, after: None, record: record.clone(), served: 0 };
            self.cx.broadcast(Message::Result(share.into()));
        }
    }
}
