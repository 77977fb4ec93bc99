//! What a leader says of its term and its work.

use serde::{Deserialize, Serialize};
use strum::Display;

use super::release::Release;
use crate::{
    http::EndpointId,
    id::{Epoch, TabId},
    mutation::AnyMutation,
    query::{CacheKey, Schedule},
    registry::Registry,
    time::WallTime,
};

/// How tabs elect their leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    /// The holder of a Web Lock leads.
    Locks,
    /// The holder of a lease in storage leads.
    Lease,
    /// There is no election, and each visible tab polls for itself.
    Solo,
}

/// How a tab came to lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Accession {
    /// No other tab was leading.
    Vacancy,
    /// It took over from a leader that did not answer.
    Stall,
    /// It took over from a leader with an outdated release, or without a kind of mutation.
    Upgrade,
}

/// Why a tab stopped leading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Departure {
    /// It closed, reloaded or navigated away.
    Closed,
    /// The browser froze it.
    Frozen,
    /// It was asked to.
    SteppedDown,
    /// It lost its lock or lease.
    Replaced,
}

/// One tab's time as leader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TermSummary {
    /// The tab.
    pub leader: TabId,
    /// Its epoch.
    pub epoch: Epoch,
    /// When it began.
    pub since: WallTime,
    /// How it began.
    pub accession: Accession,
    /// How it ended. That is unknown for a leader that crashed or hung.
    pub departure: Option<Departure>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LeaderStatus {
    pub epoch: Epoch,
    pub mode: Mode,
    pub accession: Accession,
    pub version: String,
    pub deployed: Release,
    #[serde(default)]
    pub services: Services,
    /// What it polls.
    #[serde(default)]
    pub queries: Vec<Planned>,
    /// What it holds open, each with the number of tabs that show it.
    #[serde(default)]
    pub streams: Vec<(CacheKey, u32)>,
}

/// The endpoints and the kinds that a leader has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Services {
    endpoints: Vec<EndpointId>,
    queries: Vec<String>,
    mutations: Vec<String>,
}

impl Services {
    pub(crate) fn of(registry: &Registry) -> Self {
        Self {
            endpoints: registry.endpoint_ids().cloned().collect(),
            queries: registry.query_kinds().map(Into::into).collect(),
            mutations: registry.mutation_kinds().map(Into::into).collect(),
        }
    }

    pub(crate) fn has_query(&self, key: &CacheKey) -> bool {
        self.endpoints.iter().any(|endpoint| key.is_of(endpoint))
            && self.queries.iter().map(String::as_str).any(key.kind_matcher())
    }

    pub(crate) fn has_mutation(&self, mutation: &AnyMutation) -> bool {
        self.mutations.contains(&mutation.kind)
    }
}

/// One query that the leader polls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Planned {
    pub key: CacheKey,
    pub schedule: Schedule,
    /// The leader is waiting for the server, so lateness is not its fault.
    pub busy: bool,
}
