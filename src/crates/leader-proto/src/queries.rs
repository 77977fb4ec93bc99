//! The data side of a tab, whatever its role: what it shows, what it has, and what it fetches.

use std::collections::VecDeque;

use crate::{
    context::Context,
    demand::{Subscribed, Subscriptions},
    entries::{Entries, Entry, touch},
    http::EndpointId,
    id::InvalidationId,
    poller::{EndpointState, Poller},
    query::{CacheKey, QueryKey, Record, Schedule},
    time::{Duration, Instant, WallTime, millis, secs},
    wire::{Planned, Trigger},
};

const SWEEP_EVERY: Duration = secs(30);
const MAX_REMEMBERED_INVALIDATIONS: usize = 32;

#[derive(Default)]
pub(crate) struct Queries {
    pub subscriptions: Subscriptions,
    pub entries: Entries,
    pub poller: Poller,
    /// Keys that focus or a reconnect asked about, each with its stale time.
    pub to_revalidate: Vec<(CacheKey, Duration)>,
    /// The queries without an interval that have a new subscriber, until this tab has data to judge.
    pub newly_shown: Vec<(CacheKey, Instant)>,
    /// Kept for records that were only in the cache when they were invalidated, and for tabs that slept.
    pub invalidations: VecDeque<(Instant, InvalidationId, Vec<QueryKey>)>,
    /// When this tab stopped hearing them, until it has caught up.
    pub deaf_since: Option<Instant>,
    /// How often this tab has had to forget a user's data.
    pub erasures: u32,
    sweep_at: Instant,
}

/// The subscriptions that `trigger` may fetch again.
pub(crate) fn stale_times(
    subscriptions: &Subscriptions,
    trigger: Trigger,
) -> impl Iterator<Item = (CacheKey, Duration)> {
    let triggered = subscriptions.iter().filter(move |(_, it)| trigger.applies_to(&it.options));
    triggered.map(|(key, it)| (key.clone(), it.options.stale_time))
}

impl Queries {
    pub(crate) fn record(&self, key: &CacheKey) -> Option<&Record> {
        self.entries.get(key).map(|entry| &entry.record)
    }

    pub(crate) fn subscribe(&mut self, now: Instant, subscriptions: Subscriptions) {
        for (key, Subscribed { options, count, .. }) in &subscriptions {
            touch(&mut self.entries, key, now).cache_time = options.cache_time;
            if options.interval.is_none()
                && self.subscriptions.get(key).is_none_or(|old| old.count < *count)
            {
                self.newly_shown.push((key.clone(), now));
            }
        }
        self.subscriptions = subscriptions;
        self.sweep_soon();
    }

    /// Invalidates what was stale when this tab began to show it. Returns whether there was any.
    pub(crate) fn refetch_newly_shown(&mut self, cx: &mut Context) -> bool {
        let mut any = false;
        self.newly_shown.retain(|(key, shown_at)| {
            let (Some(subscribed), Some(Entry { record, .. })) =
                (self.subscriptions.get(key), self.entries.get_mut(key))
            else {
                return false;
            };
            // What has expired is due already, and the leader may have newer.
            let last = record
                .last_fetch
                .as_ref()
                .filter(|it| cx.now() - it.recency.at < Duration::FOREVER);
            let Some(last) = last else { return true };
            if last.recency.at < *shown_at
                && record.invalidations.is_empty()
                && !record.is_recent(*shown_at, subscribed.options.stale_time)
            {
                record.invalidate(cx.rng.u32(..));
                any = true;
            }
            false
        });
        any
    }

    /// Takes what the cache had for `key`, and returns whether it was the first data.
    pub(crate) fn restore(
        &mut self,
        key: &CacheKey,
        cached: Option<Record>,
        wall: WallTime,
    ) -> bool {
        let purged_at = self.poller.endpoint(&key.endpoint()).purged_at;
        let Some(entry) = self.entries.get_mut(key) else { return false };
        entry.cache_wait = Some(Instant::LONG_AGO);
        let Some(mut cached) = cached else { return false };
        let (Some(fetch), Some(reply)) = (&mut cached.last_fetch, &cached.reply) else {
            return false;
        };
        // What is from before a purge is not taken, whether or not storage has dropped it.
        if reply.fetched_at <= purged_at
            || entry.cache_time.is_some_and(|it| wall - reply.fetched_at > it)
        {
            return false;
        }
        fetch.purged_at = purged_at;
        if let Some(clock_offset) = reply.clock_offset {
            let first_known = EndpointState { clock_offset, ..EndpointState::default() };
            self.poller.endpoints.entry(key.endpoint()).or_insert(first_known);
        }
        let requested = fetch.due_at;
        for (at, id, prefixes) in &self.invalidations {
            if *at >= requested && key.is_under_any(prefixes) {
                cached.invalidate(*id);
            }
        }
        let is_first = entry.record.reply.is_none();
        entry.record.merge_cached(cached);
        is_first
    }

    pub(crate) fn has_heard(&self, id: InvalidationId) -> bool {
        self.invalidations.iter().any(|(_, known, _)| *known == id)
    }

    pub(crate) fn remember_invalidation(
        &mut self,
        now: Instant,
        id: InvalidationId,
        prefixes: Vec<QueryKey>,
    ) {
        self.invalidations.truncate(MAX_REMEMBERED_INVALIDATIONS - 1);
        self.invalidations.push_front((now, id, prefixes));
    }

    pub(crate) fn purges(&self) -> Vec<(EndpointId, WallTime)> {
        let purged =
            self.poller.endpoints.iter().filter(|(_, it)| it.purged_at > WallTime::UNIX_EPOCH);
        purged.map(|(endpoint, state)| (endpoint.clone(), state.purged_at)).collect()
    }

    pub(crate) fn wake_when_stale(&self, cx: &mut Context) {
        for (key, subscribed) in &self.subscriptions {
            if let Some(record) = self.record(key) {
                cx.reached(record.fresh_until(&subscribed.options) + millis(1));
            }
        }
    }

    /// Some entry may have ceased to be used.
    pub(crate) fn sweep_soon(&mut self) {
        self.sweep_at = Instant::LONG_AGO;
    }

    /// What some tab shows counts as used now.
    pub(crate) fn touch_used(&mut self, now: Instant, plan: &[Planned]) {
        let planned = plan.iter().map(|planned| (&planned.key, planned.schedule.cache_time));
        let own = self.subscriptions.iter().map(|(key, it)| (key, it.options.cache_time));
        let jobs = self.poller.jobs.iter().map(|(key, job)| (key, job.schedule.cache_time));
        for (key, cache_time) in own.chain(planned).chain(jobs) {
            touch(&mut self.entries, key, now).cache_time = cache_time;
        }
    }

    pub(crate) fn forget_unused(&mut self, cx: &mut Context, plan: &[Planned]) {
        while cx.reached(self.sweep_at) {
            let now = cx.now();
            self.touch_used(now, plan);
            self.sweep_at = now + SWEEP_EVERY;
            self.entries.retain(|key, entry| {
                let is_used = self.subscriptions.contains_key(key)
                    || self.poller.jobs.contains_key(key)
                    || plan.iter().any(|planned| planned.key == *key);
                let kept_until =
                    entry.used_at + entry.cache_time.unwrap_or(Schedule::DEFAULT_CACHE_TIME);
                if !is_used && kept_until > now {
                    self.sweep_at = self.sweep_at.min(kept_until);
                }
                is_used || kept_until > now
            });
        }
    }
}
