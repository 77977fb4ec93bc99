//! What a tab's state looks like from outside. Reading it changes nothing.

use std::rc::Rc;

use serde::Serialize;

use super::Tab;
use crate::{
    coord::{
        Counters, Epoch, Journal, Lifecycle, Liveness, Mode, RecordEntry, Role, Stamp, TabId,
        sessions::Access,
    },
    model::{Cadence, Millis},
    source::{Data, Failure, Key},
};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Leadership {
    pub tab_id: TabId,
    pub role: Role,
    pub mode: Mode,
    pub epoch: Epoch,
    pub leader: Option<TabId>,
    /// Why the mode is not `Locks`.
    pub cause: Option<String>,
    /// Why storage is of no use just now.
    pub storage_fault: Option<String>,
    /// A newer build or config is deployed.
    pub outdated: bool,
    pub online: bool,
}

/// The tabs that this one knows of, itself first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Presence {
    pub tabs: Vec<TabSummary>,
    /// Always true: a tab may have gone, or come, since its last beat.
    pub approximate: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TabSummary {
    pub tab_id: TabId,
    pub lifecycle: Lifecycle,
    pub liveness: Liveness,
    /// Alive, running, and speaking this tab's protocol.
    pub ready: bool,
    pub generation: u32,
    pub version: String,
    /// Milliseconds since its last beat.
    pub silent_for: Millis,
}

impl Presence {
    fn alive(&self) -> impl Iterator<Item = &TabSummary> {
        self.tabs.iter().filter(|tab| tab.liveness == Liveness::Alive)
    }

    pub fn open(&self) -> usize {
        self.alive().count()
    }

    pub fn visible(&self) -> usize {
        self.alive().filter(|tab| tab.lifecycle.is_visible()).count()
    }
}

#[derive(Clone, Debug, Default)]
pub struct QueryState {
    /// The last good data. It stays when a later request fails.
    pub data: Option<Rc<Data>>,
    /// When it left the server, by the wall clock.
    pub fetched_at: Option<Millis>,
    /// How long a cache on the way had held it.
    pub cache_age: Millis,
    /// How far the server's clock is ahead of the wall clock, where its reply shows that.
    pub clock_offset: Option<Millis>,
    /// How long the latest request took.
    pub took: Option<Millis>,
    /// Unset for data from the cache, or that this tab fetched for itself.
    pub stamp: Option<Stamp>,
    /// Why the latest request failed, if it did.
    pub failure: Option<Failure>,
    /// The data was invalidated, or followed by a failure, or is two intervals old.
    pub stale: bool,
    /// The last of these.
    pub is_old: bool,
}

impl PartialEq for QueryState {
    fn eq(&self, other: &Self) -> bool {
        let data = |state: &Self| state.data.as_ref().map(Rc::as_ptr);
        (data(self), &self.failure, self.stale, self.is_old)
            == (data(other), &other.failure, other.stale, other.is_old)
    }
}

/// One query that is being polled.
#[derive(Clone, Debug, PartialEq)]
pub struct QuerySummary {
    pub key: Key,
    pub interval: Millis,
    pub watchers: u32,
    pub age: Option<Millis>,
    pub failure: Option<Failure>,
}

/// What `window.lookout.snapshot()` returns.
#[derive(Serialize)]
pub struct Snapshot {
    #[serde(flatten)]
    leadership: Leadership,
    #[serde(flatten)]
    presence: Presence,
    generation: u32,
    storage: String,
    outbox: OutboxCounts,
    counters: Counters,
}

#[derive(Serialize)]
struct OutboxCounts {
    pending: usize,
    failed: usize,
}

impl Tab {
    pub fn leadership(&self) -> Leadership {
        let election = &self.election;
        Leadership {
            tab_id: self.cx.me,
            role: election.role(),
            mode: election.mode,
            epoch: election.office.as_ref().map_or(election.epoch, |office| office.epoch),
            leader: election.office.as_ref().map(|_| self.cx.me).or(election.leader),
            cause: election.cause.clone(),
            storage_fault: self.persister.fault.clone(),
            outdated: self.releases.is_outdated() || self.releases.has_outdated_file(),
            online: self.online,
        }
    }

    pub fn presence(&self) -> Presence {
        let summary =
            |tab_id, beat: &crate::coord::presence::Beat, liveness, ready, at| TabSummary {
                tab_id,
                lifecycle: beat.lifecycle,
                liveness,
                ready,
                generation: beat.generation,
                version: beat.app.clone(),
                silent_for: self.cx.now() - at,
            };
        let own = summary(
            self.cx.me,
            &self.heart.beat,
            Liveness::Alive,
            self.is_running(),
            self.heart.last_at,
        );
        let others = self.roster.listed().map(|(tab, peer)| {
            let ready = peer.is_ready() && peer.protocol == self.cx.protocol;
            summary(tab, &peer.beat, peer.liveness, ready, peer.last_beat_at)
        });
        Presence { tabs: std::iter::once(own).chain(others).collect(), approximate: true }
    }

    pub fn query(&self, key: &Key, cadence: Cadence) -> QueryState {
        let account = self.sessions.account_for(key);
        let is_paused = account
            .is_some_and(|account| self.sessions.access(&account.session.source) == Access::Paused);
        let is_unrenewed = account.is_some_and(|account| account.session.stumbles > 0);
        let paused = is_paused.then_some(Failure::SignedOut);
        let unrenewed = is_unrenewed.then_some(Failure::NotRenewed);
        let is_confirmed = account.is_none_or(|account| account.unconfirmed.is_none());
        let Some(record) = self.queries.record(key).filter(|_| is_confirmed) else {
            return QueryState { failure: paused.or(unrenewed), ..QueryState::default() };
        };
        let reply = record.reply.as_ref().filter(|reply| reply.data.is_whole());
        let is_old = reply.is_some() && self.cx.now() > record.fresh_until(cadence.refresh);
        // Without storage, a tab does not hear that the leader has renewed the sign-in.
        let is_served = reply.is_some() && !is_old && record.marks.is_empty();
        let failure = (paused.or(unrenewed.filter(|_| !is_served)))
            .or_else(|| record.setback().map(|setback| setback.failure.clone()));
        QueryState {
            data: reply.map(|reply| reply.data.clone()),
            fetched_at: reply.map(|reply| reply.fetched_at),
            cache_age: reply.map_or(0, |reply| reply.cache_age),
            clock_offset: reply.and_then(|reply| reply.clock_offset),
            took: record.attempt.as_ref().map(|attempt| attempt.took),
            is_old,
            stamp: reply.and_then(|reply| reply.origin.stamp),
            stale: reply.is_some() && (is_old || failure.is_some() || !record.marks.is_empty()),
            failure,
        }
    }

    /// What the leader polls, and what this tab fetches for itself.
    pub fn polled(&self) -> Vec<QuerySummary> {
        let own = self.own_plan();
        let is_not_own = |key: &Key| own.iter().all(|planned| planned.key != *key);
        let leaders = self.following.plan().iter().filter(|planned| is_not_own(&planned.key));
        let summaries = leaders.chain(&own).map(|planned| {
            let record = self.queries.record(&planned.key);
            QuerySummary {
                key: planned.key.clone(),
                interval: planned.pace.interval,
                watchers: planned.pace.watchers,
                age: record.and_then(|record| {
                    Some(self.cx.clock.wall().saturating_sub(record.reply.as_ref()?.fetched_at))
                }),
                failure: record.and_then(|record| Some(record.setback()?.failure.clone())),
            }
        });
        summaries.collect()
    }

    /// How far the clock of the source with this id and address is ahead of the wall clock.
    pub fn clock_offset(&self, source: &(String, String)) -> Millis {
        self.queries.poller.source(source).clock_offset
    }

    /// How often this tab has had to forget a user's data.
    pub fn erasures(&self) -> u32 {
        self.queries.erasures
    }

    /// Nothing until storage has answered.
    pub fn records(&self) -> Option<Rc<Vec<RecordEntry>>> {
        self.records.list.clone()
    }

    pub fn releases(&self) -> crate::coord::Releases {
        self.releases.clone()
    }

    pub fn notices_are_enabled(&self) -> bool {
        self.notices.are_enabled()
    }

    pub fn journal(&self) -> &Journal {
        &self.cx.journal
    }

    pub fn snapshot(&self) -> Snapshot {
        let (pending, failed) = self.outbox().counts();
        Snapshot {
            leadership: self.leadership(),
            presence: self.presence(),
            generation: self.heart.beat.generation,
            storage: self.persister.fault.clone().unwrap_or_else(|| "ok".into()),
            outbox: OutboxCounts { pending, failed },
            counters: self.cx.journal.counters,
        }
    }
}
