//! The data side of a tab, whatever its role: what it shows, what it has, and what it fetches.

use std::collections::VecDeque;

use serde_json::json;

use super::Tab;
use crate::{
    coord::{
        Effect, Message, News,
        clock::LONG_AGO,
        context::Context,
        demand::{Planned, Wants},
        entry::{self, Entries, Mark, Record},
        message::Share,
        poller::{Poller, SourceState},
    },
    model::{Millis, Source},
    source::{Failure, Key, Response},
};

/// What nobody shows is kept this long, for whoever comes back to it.
const KEEP_UNUSED: Millis = 300_000;
const SWEEP_EVERY: Millis = 30_000;
const MAX_REMEMBERED_INVALIDATIONS: usize = 32;

pub(super) struct Queries {
    pub sources: Vec<Source>,
    pub wants: Wants,
    pub entries: Entries,
    pub poller: Poller,
    /// Keys that focus or a reconnect asked about, each with its stale time.
    pub to_revalidate: Vec<(Key, Millis)>,
    /// Kept for records that were only in the cache when they were invalidated, and for tabs that slept.
    pub invalidations: VecDeque<(Millis, Mark, Vec<String>)>,
    /// When this tab stopped hearing them, until it has caught up.
    pub deaf_since: Option<Millis>,
    /// How often this tab has had to forget a user's data.
    pub erasures: u32,
    sweep_at: Millis,
}

impl Queries {
    pub fn new(sources: Vec<Source>) -> Self {
        Self {
            sources,
            wants: Wants::default(),
            entries: Entries::default(),
            poller: Poller::default(),
            to_revalidate: Vec::new(),
            invalidations: VecDeque::new(),
            deaf_since: None,
            erasures: 0,
            sweep_at: SWEEP_EVERY,
        }
    }

    pub fn record(&self, key: &Key) -> Option<&Record> {
        self.entries.get(key).map(|entry| &entry.record)
    }

    pub fn revalidate_own(&mut self) {
        let stale_times =
            self.wants.iter().map(|(key, want)| (key.clone(), want.cadence.stale_time));
        self.to_revalidate = stale_times.collect();
    }

    /// Takes what the cache had for `key`, and returns whether it was the first data.
    pub fn restore(&mut self, key: &Key, cached: Option<Record>) -> bool {
        let cached = cached.and_then(|cached| self.screen(key, cached));
        let Some(entry) = self.entries.get_mut(key) else { return false };
        entry.cache_wait = Some(LONG_AGO);
        let Some(mut cached) = cached else { return false };
        let requested = cached.attempt.as_ref().map_or(LONG_AGO, |attempt| attempt.anchor);
        for (at, mark, prefixes) in &self.invalidations {
            if *at >= requested && prefixes.iter().any(|prefix| key.has_prefix(prefix)) {
                cached.mark(*mark);
            }
        }
        if let Some(clock_offset) = cached.reply.as_ref().and_then(|reply| reply.clock_offset) {
            let first_known = || SourceState { clock_offset, purged_at: 0 };
            self.poller.sources.get_or_insert_with(key.origin(), first_known);
        }
        let is_first = entry.record.reply.is_none();
        entry.record.absorb_cached(cached);
        is_first
    }

    pub fn wake_when_stale(&self, cx: &mut Context) {
        for (key, want) in self.wants.iter() {
            if let Some(record) = self.record(key) {
                cx.reached(record.fresh_until(want.cadence.refresh) + 1);
            }
        }
    }

    pub fn forget_unused(&mut self, cx: &mut Context, plan: &[Planned]) {
        while cx.reached(self.sweep_at) {
            let now = cx.now();
            self.sweep_at = now + SWEEP_EVERY;
            let planned = plan.iter().map(|planned| &planned.key);
            for key in self.wants.keys().chain(self.poller.jobs.keys()).chain(planned) {
                entry::touch(&mut self.entries, key, now);
            }
            self.entries.retain(|_, entry| now - entry.used_at < KEEP_UNUSED);
        }
    }
}

fn is_among(invalidations: &VecDeque<(Millis, Mark, Vec<String>)>, mark: Mark) -> bool {
    invalidations.iter().any(|(_, known, _)| *known == mark)
}

impl Tab {
    /// A paused dashboard polls nothing, so no result would tell it what it has missed.
    pub(super) fn catch_up(&mut self, invalidations: Vec<(Millis, Mark, Vec<String>)>) {
        let Some(since) = self.queries.deaf_since.take() else { return };
        for (age, mark, prefixes) in invalidations {
            if age <= self.cx.now() - since && !is_among(&self.queries.invalidations, mark) {
                self.invalidate(mark, prefixes);
                self.demand_changed();
            }
        }
    }

    pub(super) fn invalidate(&mut self, mark: Mark, prefixes: Vec<String>) {
        let Queries { entries, invalidations, .. } = &mut self.queries;
        for (key, entry) in entries.iter_mut() {
            if prefixes.iter().any(|prefix| key.has_prefix(prefix)) {
                entry.record.mark(mark);
                if self.leading.is_some() {
                    self.persister.changed(self.cx.now(), key);
                }
            }
        }
        invalidations.truncate(MAX_REMEMBERED_INVALIDATIONS - 1);
        if !is_among(invalidations, mark) {
            self.cx.emit(Effect::Tell(News::Invalidated(prefixes.clone())));
        }
        invalidations.push_front((self.cx.now(), mark, prefixes));
    }

    /// Runs this tab's jobs, whether they are everyone's or its own.
    pub(super) fn poll(&mut self) {
        let Queries { wants, entries, poller, to_revalidate, .. } = &mut self.queries;
        let sessions = &self.sessions;
        let keys = wants.keys().chain(poller.jobs.keys());
        // What is cached for a source with a sign-in cannot be judged until that is known.
        let keys = keys.filter(|key| sessions.is_read() || sessions.account_for(key).is_none());
        self.persister.read(&mut self.cx, entries, keys);
        for (key, stale_time) in to_revalidate.drain(..) {
            if let Some(entry) = entries.get(&key) {
                poller.revalidate(self.cx.now(), &key, &entry.record, stale_time);
            }
        }
        for (key, failure) in poller.time_out(&mut self.cx) {
            self.finish(&key, Err(failure));
        }
        while self.election.may_poll(&mut self.cx) {
            let Queries { entries, poller, sources, .. } = &mut self.queries;
            let local = poller.start_due(&mut self.cx, entries, sources, &self.sessions);
            if local.is_empty() {
                break;
            }
            let presence = self.presence();
            for key in local {
                let body = match self.queries.poller.jobs.get(&key) {
                    Some(job) if job.want.query.is_moment() => json!(self.cx.clock.wall()),
                    _ => json!({ "tabs": presence.open(), "visible": presence.visible() }),
                };
                self.finish(&key, Ok(Response::ok(body.to_string())));
            }
        }
    }

    /// Applies the outcome of this tab's request, and shares it if this tab leads.
    pub(super) fn finish(&mut self, key: &Key, outcome: Result<Response, Failure>) {
        let Queries { entries, poller, sources, .. } = &mut self.queries;
        let Some(job) = poller.jobs.get(key) else { return };
        let query = &job.want.query;
        let is_request = query.source(sources).is_some_and(|source| !query.is_local(source));
        let served = if is_request { job.pace.watchers } else { 0 };
        let entry = entry::touch(entries, key, self.cx.now());
        let stamp = self.leading.as_mut().map(|leading| leading.next_stamp());
        let after = entry.record.stamp();
        let Some(record) = poller.land(&mut self.cx, key, outcome, &entry.record, stamp) else {
            return;
        };
        self.cx.journal.counters.request_served(served);
        entry.record.absorb(record.clone());
        if let Some(stamp) = stamp {
            self.persister.changed(self.cx.now(), key);
            let share = Share { epoch: stamp.epoch, key: key.clone(), after, record, served };
            self.cx.broadcast(Message::Result(share.into()));
        }
    }
}
