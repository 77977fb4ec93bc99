//! The stored results, and the index by which they are evicted and purged.

use serde::{Deserialize, Serialize};

use super::{
    session::Session,
    slot::{Found, Slot, Store, Write},
};
use crate::{
    http::EndpointId,
    id::{SessionId, Term},
    query::CacheKey,
};

/// The cache's keys and sizes, least recently written first.
#[derive(Serialize, Deserialize)]
pub(super) struct CacheIndex {
    /// The protocol of the tabs that wrote it. Those of another drop the cache.
    format: u32,
    entries: Vec<(CacheKey, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct CacheBatch {
    pub term: Term,
    pub protocol: u32,
    pub records: Vec<(CacheKey, SessionId, String)>,
    pub presence: Option<String>,
    pub max_bytes: usize,
}

impl CacheBatch {
    pub(crate) fn writes(mut self, found: &Found) -> Vec<Write> {
        // The leader may not have heard yet that the user has signed out.
        let sessions: Vec<Session> = found.parse(&Slot::SESSIONS).unwrap_or_default();
        self.records.retain(|(key, id, _)| {
            sessions.iter().all(|session| !key.is_of(&session.endpoint) || session.is_open_as(*id))
        });
        let index = found.parse(&Slot::INDEX);
        let index = index.filter(|index: &CacheIndex| index.format == self.protocol);
        let mut writes = Vec::from_iter(index.is_none().then_some(Write::Clear(Store::Cache)));
        let mut entries = index.map_or_else(Vec::new, |index| index.entries);
        for (key, _, text) in &self.records {
            entries.retain(|(known, _)| known != key);
            entries.push((key.clone(), text.len()));
        }
        let mut total = 0_usize;
        let last_evicted = entries.iter().rposition(|(_, bytes)| {
            total = total.saturating_add(*bytes);
            total > self.max_bytes
        });
        let evicted = entries.drain(..last_evicted.map_or(0, |last| last + 1));
        writes.extend(evicted.map(|(key, _)| Write::Delete(Slot::cache(&key))));
        self.records.retain(|(key, ..)| entries.iter().any(|(kept, _)| kept == key));
        let kept = self.records.into_iter();
        writes.extend(kept.map(|(key, _, text)| Write::Put(Slot::cache(&key), text)));
        writes.extend(self.presence.map(|text| Write::Put(Slot::PRESENCE, text)));
        writes.push(Write::json(Slot::INDEX, &CacheIndex { format: self.protocol, entries }));
        writes
    }
}

/// Takes an endpoint's results out of the cache.
pub(super) fn purge_cache(index: &mut Option<CacheIndex>, endpoint: &EndpointId) -> Vec<Write> {
    let Some(index) = index else { return vec![Write::Clear(Store::Cache)] };
    let gone = index.entries.extract_if(.., |(key, _)| key.is_of(endpoint));
    let mut writes: Vec<_> = gone.map(|(key, _)| Write::Delete(Slot::cache(&key))).collect();
    writes.push(Write::json(Slot::INDEX, index));
    writes
}
