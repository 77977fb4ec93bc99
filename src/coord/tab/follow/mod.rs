//! A follower's duties: say what it shows, watch the leader, and fetch for itself what no leader does.

mod hear;

use super::Tab;
use crate::{
    coord::{
        Accession, Message, Mode, TabId,
        clock::LONG_AGO,
        demand::{self, Demand, Pace, Planned, Want},
        message::Status,
        sessions::Access,
        watchdog::{Alarm, STAGGER, Watchdog},
    },
    model::{Map, Millis},
    source::Key,
};

/// A demand is repeated this often, in case one that took a query away was lost.
const RESTATE_EVERY: Millis = 30_000;
/// And this often while one of its queries is overdue.
const REPAIR_EVERY: Millis = 1_000;
const LATE: Millis = 400;
/// A query that is this late, with no excuse from the leader, is fetched by the tab itself.
const NEGLECT: Millis = 3_500;
/// A tab with the deployed version lets the leader fill it before it takes over.
const UPGRADE_AFTER: Millis = 250;
const UPGRADE_RETRY: Millis = 5_000;

/// The latest status of the leader.
struct Heard {
    from: TabId,
    protocol: u32,
    status: Status,
}

pub(super) struct Following {
    heard: Option<Heard>,
    /// The last tab known to lead, whether or not it still does.
    predecessor: Option<TabId>,
    watchdog: Watchdog,
    demand_sent_at: Millis,
    revalidate: bool,
    joining: bool,
    /// Since when each of this tab's queries has been overdue without excuse.
    overdue: Map<Key, Millis>,
    neglected: Vec<Key>,
    upgrade_at: Option<Millis>,
}

impl Following {
    pub fn new(now: Millis) -> Self {
        let mut watchdog = Watchdog::default();
        watchdog.reassure(now);
        Self {
            heard: None,
            predecessor: None,
            watchdog,
            demand_sent_at: LONG_AGO,
            revalidate: false,
            joining: true,
            overdue: Map::default(),
            neglected: Vec::new(),
            upgrade_at: None,
        }
    }

    /// Keeps the count of takeovers, which is what makes them back off.
    pub fn remembering(mut self, before: &mut Self) -> Self {
        self.watchdog.inherit(&mut before.watchdog);
        self.predecessor = before.predecessor;
        self
    }

    pub fn plan(&self) -> &[Planned] {
        self.heard.as_ref().map_or(&[], |heard| &heard.status.plan)
    }

    pub fn is_joining(&self) -> bool {
        self.joining
    }

    pub fn fetches_for_itself(&self) -> bool {
        !self.neglected.is_empty()
    }

    pub fn announce_demand(&mut self) {
        self.demand_sent_at = LONG_AGO;
    }

    pub fn ask_to_revalidate(&mut self) {
        self.revalidate = true;
        self.announce_demand();
    }

    pub fn forgive(&mut self, now: Millis) {
        self.overdue.values_mut().for_each(|since| *since = now);
    }
}

impl Tab {
    pub(super) fn follow(&mut self) {
        let is_current = |heard: &Heard| {
            (Some(heard.from), heard.status.epoch) == (self.election.leader, self.election.epoch)
        };
        if self.following.heard.take_if(|heard| !is_current(heard)).is_some() {
            self.following.watchdog.reassure(self.cx.now());
        }
        let own_due = self.watch_own_queries();
        self.poll();
        self.send_demand_if_due();
        let (me, lifecycle, leader) = (self.cx.me, self.heart.lifecycle(), self.election.leader);
        let rank = self.roster.rank(me, lifecycle, |tab, _| Some(tab) != leader);
        let expected = self.next_expected(own_due);
        match self.following.watchdog.advance(&mut self.cx, expected, rank) {
            _ if self.election.mode == Mode::Solo => {
                self.following.watchdog.reassure(self.cx.now())
            }
            Some(Alarm::Nudge) => {
                self.cx.broadcast(Message::Nudge(self.election.epoch));
                // It may be this tab that has missed a message.
                self.outbox.mirror.doubt();
                self.sessions.mirror.doubt();
            }
            Some(Alarm::TakeOver) => self.election.take_over(&mut self.cx, Accession::Stall),
            None => {}
        }
        self.upgrade_if_due();
        self.persister.probe_if_faulty(&mut self.cx);
        // The leader does this too, but it may be the one whose timers are throttled.
        if rank == 0 && self.roster.someone_needs_waking(&mut self.cx) {
            self.heart.beat_now(&mut self.cx);
        }
    }

    /// Sorts this tab's queries into those that it waits for and those that it must fetch.
    /// Returns when the first of the former is due.
    fn watch_own_queries(&mut self) -> Option<Millis> {
        let (now, visible) = (self.cx.now(), self.is_visible());
        let Following { heard, overdue, neglected, .. } = &mut self.following;
        let queries = &self.queries;
        let is_solo = self.election.mode == Mode::Solo;
        let can_be_served = |want: &Want| {
            heard.as_ref().is_none_or(|heard| {
                heard.protocol == self.cx.protocol
                    && heard.status.serves.contains(want.query.origin())
            })
        };
        let is_polled = |want: &Want| self.sessions.access(want.query.origin()) != Access::Paused;
        let polled = queries.wants.iter().filter(|(_, want)| is_polled(want));
        let (served, mut own): (Vec<_>, Vec<_>) =
            polled.partition(|(_, want)| !is_solo && can_be_served(want));
        own.retain(|_| visible || !is_solo);
        let (mut late, mut still_neglected) = (Map::default(), Vec::new());
        let mut first_due = None::<Millis>;
        for (key, want) in served {
            let Some(interval) = want.cadence.interval(visible) else { continue };
            let pace = Pace { interval, watchers: 1, visible };
            let due = queries.record(key).map_or(LONG_AGO, |record| record.due(pace));
            first_due = Some(first_due.map_or(due, |first| first.min(due)));
            let since =
                self.cx.reached(due + LATE).then(|| overdue.get(key).copied().unwrap_or(now));
            if let Some(since) = since {
                late.insert(key.clone(), since);
            }
            if neglected.contains(key)
                || since.is_some_and(|since| self.cx.reached(since + NEGLECT))
            {
                still_neglected.push(key.clone());
                own.push((key, want));
            }
        }
        if neglected.is_empty() && !still_neglected.is_empty() {
            self.cx.log("no leader serves this tab, so it fetches for itself");
        }
        (*overdue, *neglected) = (late, still_neglected);
        let jobs = demand::union(own.into_iter().map(|(key, want)| (key, want, visible)));
        self.queries.poller.set_jobs(&mut self.cx, jobs);
        first_due
    }

    /// When the leader should next be heard from. Every follower watches the whole plan, so that
    /// a hung leader is replaced even if the late query is its own.
    fn next_expected(&self, own_due: Option<Millis>) -> Option<Millis> {
        let Some(heard) = &self.following.heard else {
            return (self.election.mode != Mode::Solo).then_some(LONG_AGO);
        };
        if self.following.fetches_for_itself()
            || self.roster.get(heard.from).is_some_and(|peer| !peer.is_ready())
        {
            return Some(LONG_AGO);
        }
        let due = |planned: &Planned| {
            self.queries.record(&planned.key).map_or(LONG_AGO, |record| record.due(planned.pace))
        };
        let readable = heard.status.plan.iter().filter(|_| heard.protocol == self.cx.protocol);
        readable.map(due).chain(own_due).chain(self.next_action_due()).min()
    }

    fn send_demand_if_due(&mut self) {
        let following = &mut self.following;
        let Some(heard) =
            following.heard.as_ref().filter(|heard| heard.protocol == self.cx.protocol)
        else {
            return;
        };
        let in_trouble_since = following.overdue.values().min().copied();
        let in_trouble_since =
            in_trouble_since.or(following.fetches_for_itself().then_some(LONG_AGO));
        let due_after = |sent_at: Millis| match in_trouble_since {
            Some(since) if sent_at > LONG_AGO => sent_at.max(since) + REPAIR_EVERY,
            _ => sent_at + RESTATE_EVERY,
        };
        if !self.cx.reached(due_after(following.demand_sent_at)) {
            return;
        }
        following.demand_sent_at = self.cx.now();
        self.cx.reached(due_after(following.demand_sent_at));
        let entries = &self.queries.entries;
        let whole = entries.iter().filter(|(_, entry)| !entry.has_hole);
        let marked = entries.iter().filter(|(key, _)| self.queries.wants.contains_key(key));
        let demand = Demand {
            beat: self.heart.next_beat(),
            release: self.releases.own.clone(),
            wants: self.queries.wants.values().cloned().collect(),
            has: whole
                .filter_map(|(key, entry)| Some((key.clone(), entry.record.stamp()?)))
                .collect(),
            marks: marked
                .flat_map(|(key, entry)| entry.record.marks.iter().map(|mark| (key.clone(), *mark)))
                .collect(),
            purges: self.queries.purges(),
            revalidate: std::mem::take(&mut following.revalidate),
            joining: following.joining,
        };
        // If presence doubts the leader, the demand goes to all rather than to a tab that may be gone.
        let to = Some(heard.from)
            .filter(|leader| self.roster.get(*leader).is_some_and(|peer| peer.is_ready()));
        self.cx.send(to, Message::Demand(demand.into()));
    }

    /// The tab that has the deployed version takes over from one that has not.
    fn upgrade_if_due(&mut self) {
        let own = &self.releases.own.version;
        // A lease cannot unseat the holder of the lock, who would only take the lead back.
        let can_unseat =
            |leader: &Status| leader.mode != Mode::Locks || self.election.mode == Mode::Locks;
        let leader = self.following.heard.as_ref().map(|heard| &heard.status);
        if !leader.is_some_and(|leader| leader.version != *own && can_unseat(leader))
            || self.releases.is_outdated()
        {
            self.following.upgrade_at = None;
            return;
        }
        let rank =
            self.roster.rank(self.cx.me, self.heart.lifecycle(), |_, peer| peer.beat.app == *own);
        let at = self.following.upgrade_at.get_or_insert(self.cx.now() + UPGRADE_AFTER);
        if self.cx.reached(*at + rank as Millis * STAGGER) {
            *at = self.cx.now() + UPGRADE_RETRY;
            self.cx.reached(*at);
            self.election.take_over(&mut self.cx, Accession::Upgrade);
        }
    }
}
