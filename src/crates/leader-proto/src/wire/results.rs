//! What followers ask of the leader, and the results that it sends them.

use serde::{Deserialize, Serialize};

use super::{
    leadership::TermSummary,
    presence::{Beat, PeerReport},
    release::Release,
};
use crate::{
    http::EndpointId,
    id::{Epoch, InvalidationId, Stamp},
    query::{CacheKey, QueryKey, QueryOptions, Record},
    stream::Position,
    time::{Duration, WallTime},
};

/// All that the leader needs to know of a follower. Each one replaces the last, and so repairs
/// whatever went missing before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Demand {
    /// Orders the demands of one tab, and says whether it is visible.
    pub beat: Beat,
    pub release: Release,
    /// Each with its arguments.
    pub subscriptions: Vec<(CacheKey, String, QueryOptions)>,
    /// Each with its arguments, and where the tab's log is.
    pub streams: Vec<(CacheKey, String, Position)>,
    /// The results that the tab has whole.
    pub has: Vec<(CacheKey, Stamp)>,
    /// The invalidations that it is waiting on.
    pub invalidations: Vec<(CacheKey, InvalidationId)>,
    /// When it knows each endpoint's data to have been purged.
    pub purges: Vec<(EndpointId, WallTime)>,
    /// What has just happened to it that may call for fresh data.
    pub triggers: Vec<Trigger>,
    pub joining: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Focus,
    Reconnect,
}

impl Trigger {
    pub(crate) fn applies_to(self, options: &QueryOptions) -> bool {
        match self {
            Self::Focus => options.refetch_on_focus,
            Self::Reconnect => options.refetch_on_reconnect,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SharedResult {
    pub epoch: Epoch,
    pub key: CacheKey,
    /// The result before this one. A tab that has another has missed a piece.
    pub after: Option<Stamp>,
    pub record: Record,
    /// How many tabs the request served; 0 if the result needed none.
    pub served: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Backfill {
    pub epoch: Epoch,
    pub records: Vec<(CacheKey, Record)>,
    /// For a tab that has just joined.
    pub welcome: Option<(Vec<PeerReport>, Vec<TermSummary>)>,
    /// For one that has woken: the latest invalidations, each with its age.
    pub invalidations: Vec<(Duration, InvalidationId, Vec<QueryKey>)>,
}
