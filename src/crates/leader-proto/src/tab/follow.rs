//! A follower's duties: say what it shows, watch the leader, and fetch for itself what no leader does.

use indexmap::IndexMap;

use super::Tab;
use crate::{
    demand::union,
    queries::Queries,
    roles::{Following, Heard},
    time::{Duration, Instant, millis, secs},
    watchdog::{Escalation, Expectation, STAGGER},
    wire::{Accession, Demand, LeaderStatus, Message, Mode, Planned},
};

/// A demand is repeated this often, in case one that took a query away was lost.
const RESTATE_EVERY: Duration = secs(30);
/// And this often while one of its queries is overdue.
const REPAIR_EVERY: Duration = secs(1);
const LATE: Duration = millis(400);
/// A query that is this late while the leader reports no request for it is fetched by the tab itself.
const UNSERVED_AFTER: Duration = millis(3_500);
/// A tab with the deployed version lets the leader backfill it before it takes over.
const UPGRADE_AFTER: Duration = millis(250);
const UPGRADE_RETRY: Duration = secs(5);

impl Tab {
    pub(super) fn follow(&mut self) {
        let is_current = |heard: &Heard| {
            (Some(heard.from), heard.status.epoch) == (self.election.leader, self.election.epoch)
        };
        if self.following.heard.take_if(|heard| !is_current(heard)).is_some() {
            self.following.watchdog.reassure(self.cx.now());
        }
        let own_due = self.watch_own_queries().into_iter().chain(self.hold_unserved()).min();
        self.run_streams();
        self.poll();
        self.send_demand_if_due();
        let (me, lifecycle, leader) =
            (self.cx.me, self.heartbeat.lifecycle(), self.election.leader);
        let rank = self.peers.rank(me, lifecycle, |tab, _| Some(tab) != leader);
        let intervals = self.following.plan().iter().map(|planned| planned.schedule.interval);
        let interval = intervals.min().unwrap_or(Duration::FOREVER);
        let expected = self.next_expected(own_due).map(|at| Expectation { at, interval });
        match self.following.watchdog.advance(&mut self.cx, expected, rank) {
            _ if self.election.mode == Mode::Solo => {
                self.following.watchdog.reassure(self.cx.now())
            }
            Some(Escalation::Probe) => {
                self.cx.broadcast(Message::Probe(self.election.epoch));
                // It may be this tab that has missed a message.
                self.reread_work();
            }
            Some(Escalation::TakeOver) => self.election.take_over(&mut self.cx, Accession::Stall),
            None => {}
        }
        self.upgrade_if_due();
        self.persister.recheck_after_error(&mut self.cx);
        // The leader does this too, but it may be the one whose timers are throttled.
        if rank == 0 && self.peers.someone_needs_waking(&mut self.cx) {
            self.heartbeat.beat_now(&mut self.cx);
        }
    }

    /// Sorts this tab's queries into those that it waits for and those that it must fetch.
    /// Returns when the first of the former is due.
    fn watch_own_queries(&mut self) -> Option<Instant> {
        let (visible, is_solo) = (self.is_visible(), self.election.mode == Mode::Solo);
        let queries = &self.queries;
        let can_be_served = |key| !is_solo && self.following.may_serve(self.cx.protocol, key);
        let polled = queries.subscriptions.iter().filter(|(key, _)| !self.sessions.is_paused(key));
        let (served, mut own): (Vec<_>, Vec<_>) = polled.partition(|(key, _)| can_be_served(key));
        let Following { overdue, unserved, refused, .. } = &mut self.following;
        own.retain(|_| visible || !is_solo);
        let (mut late, mut still_unserved) = (IndexMap::new(), Vec::new());
        let mut first_due = None::<Instant>;
        for (key, subscribed) in served {
            let Some(schedule) = subscribed.options.schedule(visible) else { continue };
            let due = queries.record(key).map_or(Instant::LONG_AGO, |record| record.due(schedule));
            first_due = Some(first_due.map_or(due, |first| first.min(due)));
            let lateness = self
                .cx
                .reached(due + LATE)
                .then(|| overdue.get(key).copied().unwrap_or(self.cx.stopwatch()));
            late.extend(lateness.map(|lateness| (key.clone(), lateness)));
            if unserved.contains(key)
                || lateness.is_some_and(|it| self.cx.has_waited(it, UNSERVED_AFTER))
            {
                still_unserved.push(key.clone());
                own.push((key, subscribed));
            }
        }
        if unserved.is_empty() && !still_unserved.is_empty() {
            self.cx.log("no leader serves this tab, so it fetches for itself");
        }
        refused.retain(|key| queries.subscriptions.contains_key(key));
        (*overdue, *unserved) = (late, still_unserved);
        let jobs = union(&mut own.into_iter().map(|(key, subscribed)| (key, subscribed, visible)));
        self.queries.poller.set_jobs(&mut self.cx, jobs);
        first_due
    }

    /// When the leader should next be heard from. Every follower watches the whole plan, so that
    /// a hung leader is replaced even if the late query is its own.
    fn next_expected(&self, own_due: Option<Instant>) -> Option<Instant> {
        let Some(Heard { from, protocol, status }) = &self.following.heard else {
            return (self.election.mode != Mode::Solo).then_some(Instant::LONG_AGO);
        };
        if self.following.fetches_for_itself()
            || self.peers.get(*from).is_none_or(|it| !it.is_ready())
        {
            return Some(Instant::LONG_AGO);
        }
        let due = |Planned { key, schedule, .. }: &Planned| {
            self.queries.record(key).map_or(Instant::LONG_AGO, |record| record.due(*schedule))
        };
        let readable = status.queries.iter().filter(|_| *protocol == self.cx.protocol);
        readable.map(due).chain(own_due).chain(self.next_mutation_due(&status.services)).min()
    }

    fn send_demand_if_due(&mut self) {
        let (following, now) = (&mut self.following, self.cx.now());
        let Some(heard) = following.heard.as_ref().filter(|it| it.protocol == self.cx.protocol)
        else {
            return;
        };
        let late_since = following.overdue.values().map(|it| now - self.cx.clock.waited(*it)).min();
        let late_since = late_since.or(following.fetches_for_itself().then_some(Instant::LONG_AGO));
        let due_after = |sent_at: Instant| match late_since {
            Some(since) if sent_at > Instant::LONG_AGO => sent_at.max(since) + REPAIR_EVERY,
            _ => sent_at + RESTATE_EVERY,
        };
        let replicas =
            self.streams.subscriptions.keys().map(|key| (key, &self.streams.replicas[key]));
        let served = replicas.clone().filter(|(key, _)| heard.status.services.has_query(key));
        let sent_at = following.demand_sent_at;
        let repair_at = served.map(|(_, it)| it.repair_at(sent_at)).min().unwrap_or(Instant::NEVER);
        if !self.cx.reached(due_after(sent_at).min(repair_at)) {
            return;
        }
        following.demand_sent_at = now;
        self.cx.reached(due_after(now));
        if repair_at < Instant::NEVER {
            self.cx.reached(now + REPAIR_EVERY);
        }
        let Queries { entries, subscriptions, .. } = &self.queries;
        let whole = entries.iter().filter(|(_, entry)| !entry.has_gap);
        let shown = entries.iter().filter(|(key, _)| subscriptions.contains_key(*key));
        let demand = Demand {
            beat: self.heartbeat.next_beat(),
            release: self.releases.own.clone(),
            subscriptions: (subscriptions.iter())
                .map(|(key, it)| (key.clone(), it.runnable.args.to_string(), it.options))
                .collect(),
            streams: (replicas.zip(self.streams.subscriptions.values()))
                .map(|((key, replica), it)| {
                    (key.clone(), it.args.to_string(), replica.log.position)
                })
                .collect(),
            has: whole
                .filter_map(|(key, entry)| Some((key.clone(), entry.record.stamp()?)))
                .collect(),
            invalidations: shown
                .flat_map(|(key, entry)| {
                    entry.record.invalidations.iter().map(|id| (key.clone(), *id))
                })
                .collect(),
            purges: self.queries.purges(),
            triggers: std::mem::take(&mut following.triggers),
            joining: following.joining,
        };
        // If presence doubts the leader, the demand goes to all rather than to a tab that may be gone.
        let to = Some(heard.from).filter(|leader| self.peers.is_ready(*leader));
        self.cx.send(to, Message::Demand(demand.into()));
    }

    /// A tab that has the deployed version takes over from one that has not, and from one that
    /// cannot send the next mutation.
    fn upgrade_if_due(&mut self) {
        let own = &self.releases.own.version;
        // A lease cannot unseat the holder of the lock, who would only take the lead back.
        let can_unseat =
            |leader: &LeaderStatus| leader.mode != Mode::Locks || self.election.mode == Mode::Locks;
        // One whose timers are throttled would lose the lead again, and take it again, for ever.
        let keeps_time = self.heartbeat.has_worker() || self.is_visible();
        let is_behind = |leader: &LeaderStatus| {
            (leader.version != *own && keeps_time) || self.holds_up_outbox(&leader.services)
        };
        let leader = self.following.heard.as_ref().map(|heard| &heard.status);
        if self.releases.is_outdated() || !leader.is_some_and(|it| can_unseat(it) && is_behind(it))
        {
            self.following.upgrade_at = None;
            return;
        }
        let rank =
            self.peers.rank(self.cx.me, self.heartbeat.lifecycle(), |_, it| it.beat.app == *own);
        let at = self.following.upgrade_at.get_or_insert(self.cx.now() + UPGRADE_AFTER);
        if self.cx.reached(*at + STAGGER * rank) {
            *at = self.cx.now() + UPGRADE_RETRY;
            self.cx.reached(*at);
            self.election.take_over(&mut self.cx, Accession::Upgrade);
        }
    }
}
