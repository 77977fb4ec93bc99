//! What a tab keeps while it leads, and while it follows.

use indexmap::{IndexMap, IndexSet};

use crate::{
    clock::Stopwatch,
    demand::Subscriptions,
    id::{Epoch, Stamp, TabId},
    query::CacheKey,
    streams::WantedStreams,
    time::Instant,
    watchdog::Watchdog,
    wire::{LeaderStatus, Planned, Trigger},
};

/// What a follower last told the leader.
pub(crate) struct Follower {
    /// The generation and sequence number of its latest demand.
    pub order: (u32, u64),
    pub visible: bool,
    pub subscriptions: Subscriptions,
    pub streams: WantedStreams,
}

pub(crate) struct Leading {
    pub epoch: Epoch,
    seq: u64,
    pub since: Instant,
    pub followers: IndexMap<TabId, Follower>,
    /// The peers' revision that the jobs were planned for; unset once demand changes.
    pub planned_for: Option<u64>,
    pub status_sent_at: Instant,
    pub status_owed: bool,
    /// Some tab has yet to hear this one's beat.
    pub greeting_owed: bool,
    pub is_probed: bool,
}

impl Leading {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            epoch: 0,
            seq: 0,
            since: now,
            followers: IndexMap::new(),
            planned_for: None,
            status_sent_at: Instant::LONG_AGO,
            status_owed: true,
            greeting_owed: true,
            is_probed: false,
        }
    }

    pub(crate) fn begin_epoch(&mut self, epoch: Epoch) {
        (self.epoch, self.status_owed, self.status_sent_at) = (epoch, true, Instant::LONG_AGO);
    }

    /// No other tab has told it what it shows.
    pub(crate) fn is_alone(&self) -> bool {
        self.followers.is_empty()
    }

    /// Whether any other tab shows the stream.
    pub(crate) fn is_wanted(&self, stream: &CacheKey) -> bool {
        self.followers.values().any(|follower| follower.streams.contains_key(stream))
    }

    pub(crate) fn replan(&mut self) {
        self.planned_for = None;
    }

    pub(crate) fn next_stamp(&mut self) -> Stamp {
        self.seq += 1;
        Stamp { epoch: self.epoch, seq: self.seq }
    }
}

/// The latest status of the leader.
pub(crate) struct Heard {
    pub from: TabId,
    pub protocol: u32,
    pub status: LeaderStatus,
}

pub(crate) struct Following {
    pub heard: Option<Heard>,
    /// The last tab known to lead, whether or not it still does.
    pub predecessor: Option<TabId>,
    pub watchdog: Watchdog,
    pub demand_sent_at: Instant,
    pub triggers: Vec<Trigger>,
    pub joining: bool,
    /// This tab's queries that are overdue while the leader reports no request for them.
    pub overdue: IndexMap<CacheKey, Stopwatch>,
    /// Those that have been so for too long, and that this tab fetches for itself.
    pub unserved: Vec<CacheKey>,
    /// The keys whose latest result was another user's, so that the leader's next is no use either.
    pub refused: IndexSet<CacheKey>,
    pub upgrade_at: Option<Instant>,
}

impl Following {
    pub(crate) fn new(now: Instant) -> Self {
        let mut watchdog = Watchdog::default();
        watchdog.reassure(now);
        Self {
            heard: None,
            predecessor: None,
            watchdog,
            demand_sent_at: Instant::LONG_AGO,
            triggers: Vec::new(),
            joining: true,
            overdue: IndexMap::new(),
            unserved: Vec::new(),
            refused: IndexSet::new(),
            upgrade_at: None,
        }
    }

    /// Keeps the count of takeovers, which is what makes them back off.
    pub(crate) fn remembering(mut self, before: &mut Self) -> Self {
        self.watchdog.inherit(&mut before.watchdog);
        self.predecessor = before.predecessor;
        self
    }

    pub(crate) fn plan(&self) -> &[Planned] {
        self.heard.as_ref().map_or(&[], |heard| &heard.status.queries)
    }

    /// Whether the leader has the kind and the endpoint of `key`, or may yet turn out to.
    pub(crate) fn may_serve(&self, protocol: u32, key: &CacheKey) -> bool {
        self.heard
            .as_ref()
            .is_none_or(|it| it.protocol == protocol && it.status.services.has_query(key))
    }

    pub(crate) fn is_joining(&self) -> bool {
        self.joining
    }

    pub(crate) fn fetches_for_itself(&self) -> bool {
        !self.unserved.is_empty()
    }

    pub(crate) fn announce_demand(&mut self) {
        self.demand_sent_at = Instant::LONG_AGO;
    }

    pub(crate) fn ask_to_revalidate(&mut self, trigger: Trigger) {
        self.triggers.retain(|other| *other != trigger);
        self.triggers.push(trigger);
        self.announce_demand();
    }
}
