//! The leader's duties: gather demand, poll its union, say so, and write the cache.

use super::Tab;
use crate::{
    demand::{by_key, streams_by_key, union},
    entries::touch,
    id::{InvalidationId, Stamp, TabId},
    presence::Liveness,
    queries::stale_times,
    query::CacheKey,
    roles::{Follower, Following, Leading},
    time::{Duration, millis, secs},
    wire::{Backfill, Demand, LeaderStatus, Message, Planned, Release, Services, SharedResult},
};

/// However many tabs ask, the leader announces itself no more often than this.
const STATUS_GAP: Duration = millis(50);
/// Every running tab has answered a new leader by then.
const ALL_ANSWER_WITHIN: Duration = secs(1);

impl Tab {
    /// Starts or stops the work when the election has changed this tab's role.
    pub(super) fn match_role(&mut self) {
        let now = self.cx.now();
        match (&self.election.own_term, &self.leading) {
            (Some(term), leading) if leading.as_ref().is_none_or(|it| it.epoch != term.epoch) => {
                let (epoch, accession) = (term.epoch, term.accession);
                if leading.is_none() {
                    self.note_succession(self.cx.me, accession);
                    self.reread_work();
                }
                self.leading.get_or_insert_with(|| Leading::new(now)).begin_epoch(epoch);
            }
            (None, Some(_)) => {
                self.leading = None;
                self.following = Following::new(now).remembering(&mut self.following);
                self.drop_work();
                self.streams.await_leader(&self.cx);
                self.persister.stop_writing();
                self.heartbeat.beat_soon(&mut self.cx);
            }
            _ => {}
        }
    }

    pub(super) fn lead(&mut self) {
        self.plan_jobs();
        self.run_streams();
        self.poll();
        self.announce_if_owed();
        if let Some(term) = self.election.writer(self.cx.me) {
            self.persister.write_due(&mut self.cx, term, &self.queries.entries, &self.peers);
        }
        if self.peers.someone_needs_waking(&mut self.cx) {
            self.heartbeat.beat_now(&mut self.cx);
        }
        if self.leading.as_ref().is_some_and(|it| self.cx.reached(it.since + ALL_ANSWER_WITHIN)) {
            self.peers.forget_unconfirmed();
        }
    }

    fn plan_jobs(&mut self) {
        let (is_visible, peers) = (self.is_visible(), &self.peers);
        let Some(leading) =
            self.leading.as_mut().filter(|it| it.planned_for != Some(peers.revision))
        else {
            return;
        };
        leading.planned_for = Some(peers.revision);
        leading
            .followers
            .retain(|tab, _| peers.get(*tab).is_some_and(|it| it.liveness != Liveness::Removed));
        let followers = leading.followers.iter().filter_map(|(tab, follower)| {
            let peer = peers.get(*tab).filter(|peer| peer.beat.lifecycle.is_running())?;
            // A suspect may only be busy, so its queries slow down before they stop.
            (peer.liveness != Liveness::Expired)
                .then_some((follower, follower.visible && peer.is_ready()))
        });
        let streams = followers.clone().flat_map(|(follower, _)| follower.streams.clone());
        let streams = streams.chain(self.streams.subscriptions.clone()).collect();
        let tabs = followers
            .map(|(follower, visible)| (&follower.subscriptions, visible))
            .chain([(&self.queries.subscriptions, is_visible)]);
        let all =
            tabs.flat_map(|(own, visible)| own.iter().map(move |(key, it)| (key, it, visible)));
        let jobs = union(&mut all.filter(|(key, ..)| !self.sessions.is_paused(key)));
        let before = &self.queries.poller.jobs;
        leading.status_owed |= jobs.len() != before.len()
            || jobs
                .iter()
                .any(|(key, job)| before.get(key).is_none_or(|it| it.schedule != job.schedule));
        self.queries.touch_used(self.cx.now(), &[]);
        self.queries.poller.set_jobs(&mut self.cx, jobs);
        self.queries.sweep_soon();
        self.hold_for_all(streams);
    }

    pub(super) fn own_plan(&self) -> Vec<Planned> {
        let (poller, now) = (&self.queries.poller, self.cx.now());
        let is_busy = |key| self.queries.record(key).is_some_and(|it| poller.is_busy(key, it, now));
        let jobs = poller.jobs.iter();
        jobs.map(|(key, job)| Planned {
            key: key.clone(),
            schedule: job.schedule,
            busy: is_busy(key),
        })
        .collect()
    }

    fn announce_if_owed(&mut self) {
        let (Some(leading), Some(term)) = (&mut self.leading, &self.election.own_term) else {
            return;
        };
        if !leading.status_owed || !self.cx.reached(leading.status_sent_at + STATUS_GAP) {
            return;
        }
        (leading.status_owed, leading.status_sent_at) = (false, self.cx.now());
        if std::mem::take(&mut leading.greeting_owed) {
            self.heartbeat.beat_now(&mut self.cx);
        }
        let status = LeaderStatus {
            epoch: term.epoch,
            mode: self.election.mode,
            accession: term.accession,
            version: self.releases.own.version.clone(),
            deployed: self.releases.deployed.clone(),
            services: Services::of(&self.registry),
            queries: self.own_plan(),
            streams: self.held_streams(),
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

    pub(super) fn hear_probe(&mut self) {
        if let Some(leading) = &mut self.leading {
            leading.is_probed = true;
            // What is overdue may be something that this tab has not heard of.
            self.reread_work();
        }
    }

    /// Only a timer answers a probe: a tab can handle messages and still be unable to keep time.
    pub(super) fn answer_probes(&mut self) {
        if let Some(leading) = &mut self.leading {
            leading.status_owed |= std::mem::take(&mut leading.is_probed);
        }
    }

    pub(super) fn hear_demand(&mut self, from: TabId, demand: Demand) {
        for (endpoint, at) in &demand.purges {
            self.hear_purge(endpoint, *at);
        }
        let Some(leading) = &mut self.leading else { return };
        let order = (demand.beat.generation, demand.beat.seq);
        if leading.followers.get(&from).is_some_and(|follower| follower.order >= order) {
            return;
        }
        let (now, protocol) = (self.cx.now(), self.cx.protocol);
        let visible = demand.beat.lifecycle.is_visible();
        self.peers.hear(&mut self.cx, from, protocol, demand.beat);
        // A demand that comes late is no sign of life, and its tab may be in doubt by now.
        self.peers.advance(&mut self.cx);
        leading.status_owed |= self.releases.hear(&mut self.cx, &demand.release);
        let all = demand.subscriptions.into_iter();
        let subscriptions = by_key(
            &self.registry,
            &mut all.map(|(key, args, options)| (key, args.into(), options)),
        );
        for (key, id) in
            demand.invalidations.iter().filter(|(key, _)| subscriptions.contains_key(key))
        {
            touch(&mut self.queries.entries, key, now).record.invalidate(*id);
        }
        for trigger in demand.triggers {
            self.queries.to_revalidate.extend(stale_times(&subscriptions, trigger));
        }
        let mut all =
            demand.streams.iter().map(|(key, args, _)| (key.clone(), args.as_str().into()));
        let streams = streams_by_key(&self.registry, &mut all);
        let had = leading.followers.get(&from).map_or(0, |follower| follower.streams.len());
        leading.status_owed |= had != streams.len();
        leading.followers.insert(from, Follower { order, visible, subscriptions, streams });
        leading.replan();
        self.plan_jobs();
        self.backfill(from, &demand.has, &demand.invalidations, demand.joining);
        for (key, _, position) in &demand.streams {
            self.sync_stream(from, key, *position);
        }
    }

    /// Sends a tab every polled result that it lacks, also those that it does not show: it may be
    /// the next to lead.
    fn backfill(
        &mut self,
        to: TabId,
        has: &[(CacheKey, Stamp)],
        awaited: &[(CacheKey, InvalidationId)],
        joining: bool,
    ) {
        let Some(leading) = &self.leading else { return };
        let records = self.queries.poller.jobs.keys().filter_map(|key| {
            let record = self.queries.record(key).filter(|it| it.is_within(leading.epoch))?;
            record.last_fetch.as_ref()?;
            let waits_in_vain =
                awaited.iter().any(|(of, id)| of == key && record.settled.contains(id));
            let lacks = record.stamp().is_none()
                || !has.iter().any(|(of, stamp)| of == key && Some(*stamp) >= record.stamp());
            (lacks || waits_in_vain).then(|| (key.clone(), record.clone()))
        });
        let welcome =
            joining.then(|| (self.peers.reports(&self.cx), self.cx.journal.terms.clone()));
        let has_woken = joining && self.peers.get(to).is_some_and(|peer| peer.beat.generation > 0);
        let invalidations = self.queries.invalidations.iter().rev().filter(|_| has_woken);
        let invalidations = invalidations
            .map(|(at, id, prefixes)| (self.cx.now() - *at, *id, prefixes.clone()))
            .collect();
        let backfill =
            Backfill { epoch: leading.epoch, records: records.collect(), welcome, invalidations };
        if self.peers.is_ready(to) && (joining || !backfill.records.is_empty()) {
            self.cx.send(Some(to), Message::Backfill(backfill.into()));
        }
    }

    /// What the leader found in the cache may spare a request, so every tab needs it.
    pub(super) fn share_restored(&mut self, key: CacheKey) {
        if let (Some(leading), Some(record)) = (&self.leading, self.queries.record(&key))
            && record.is_within(leading.epoch)
        {
            let (epoch, record) = (leading.epoch, record.clone());
            let result = SharedResult { epoch, key, after: None, record, served: 0 };
            self.cx.broadcast(Message::Result(result.into()));
        }
    }
}
