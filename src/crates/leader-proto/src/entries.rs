//! A tab's results in memory.

use indexmap::IndexMap;

use crate::{
    query::{CacheKey, Record},
    time::{Duration, Instant},
};

pub(crate) struct Entry {
    pub record: Record,
    /// This tab missed a result, so its copy may lack a piece.
    pub has_gap: bool,
    /// Until when a first request waits for the cache; unset until the cache is asked.
    pub cache_wait: Option<Instant>,
    /// When some tab last showed it.
    pub used_at: Instant,
    /// What the tabs that last showed it asked for.
    pub cache_time: Option<Duration>,
}

pub(crate) type Entries = IndexMap<CacheKey, Entry>;

/// The entry for `key`, which counts as used now.
pub(crate) fn touch<'a>(entries: &'a mut Entries, key: &CacheKey, now: Instant) -> &'a mut Entry {
    let entry = entries.entry(key.clone()).or_insert_with(|| Entry {
        record: Record::default(),
        has_gap: false,
        cache_wait: None,
        used_at: now,
        cache_time: None,
    });
    entry.used_at = now;
    entry
}
