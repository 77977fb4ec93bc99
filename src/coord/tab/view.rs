//! What a tab's state looks like from outside. Reading it changes nothing.

use std::rc::Rc;

use serde::Serialize;

use super::{Tab, queries::fresh_until};
use crate::{
    coord::{Counters, Epoch, Journal, Lifecycle, Liveness, Mode, Role, Stamp, TabId},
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
    /// When it was fetched, by the wall clock.
    pub fetched_at: Option<Millis>,
    /// How long its request took.
    pub took: Option<Millis>,
    /// Unset for data from the cache, or that this tab fetched for itself.
    pub stamp: Option<Stamp>,
    /// Why the latest request failed, if it did.
    pub failure: Option<Failure>,
    /// The data was invalidated, or followed by a failure, or is two intervals old.
    pub stale: bool,
}

impl PartialEq for QueryState {
    fn eq(&self, other: &Self) -> bool {
        let data = |state: &Self| state.data.as_ref().map(Rc::as_ptr);
        data(self) == data(other) && self.failure == other.failure && self.stale == other.stale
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

/// Dashboards only read, so nothing is ever waiting to be sent.
#[derive(Default, Serialize)]
struct OutboxCounts {
    pending: u32,
    failed: u32,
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
            outdated: self.releases.is_outdated(),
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
        let Some(record) = self.queries.record(key) else { return QueryState::default() };
        let reply = record.reply.as_ref().filter(|reply| reply.data.is_whole());
        let failure = record.setback().map(|setback| setback.failure.clone());
        let is_old = self.cx.now() > fresh_until(record, cadence);
        QueryState {
            data: reply.map(|reply| reply.data.clone()),
            fetched_at: reply.map(|reply| reply.fetched_at),
            took: reply.map(|reply| reply.took),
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
                age: record
                    .and_then(|record| Some(self.cx.now() - record.reply.as_ref()?.origin.at)),
                failure: record.and_then(|record| Some(record.setback()?.failure.clone())),
            }
        });
        summaries.collect()
    }

    pub fn journal(&self) -> &Journal {
        &self.cx.journal
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            leadership: self.leadership(),
            presence: self.presence(),
            generation: self.heart.beat.generation,
            storage: self.persister.fault.clone().unwrap_or_else(|| "ok".into()),
            outbox: OutboxCounts::default(),
            counters: self.cx.journal.counters,
        }
    }
}
