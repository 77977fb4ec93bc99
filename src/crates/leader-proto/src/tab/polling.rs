//! How a tab's data comes and goes: subscriptions, polls, the cache, invalidations and data set by hand.

use super::Tab;
use crate::{
    demand::{by_key, streams_by_key},
    entries::touch,
    error::FetchError,
    http::Response,
    id::{InvalidationId, Stamp},
    io::Event,
    persister::Persister,
    poller::Completion,
    queries::Queries,
    query::{AnyQuery, CacheKey, Data, LastFetch, QueryKey, Recency, Record, Reply, Subscription},
    roles::Leading,
    sessions::Account,
    time::{Duration, millis},
    wire::{Message, SharedResult},
};

/// A larger result is not sent while no tab is there to hear it.
const LARGE_BYTES: usize = 1 << 20;

impl Tab {
    pub(super) fn subscribe(&mut self, mut subscriptions: Vec<Subscription>) {
        let identities = self.sessions.accounts.iter().filter_map(|it| it.identity.as_ref());
        subscriptions.extend(identities.map(|(_, subscription)| subscription.clone()));
        subscriptions.retain(|subscription| subscription.options.enabled);
        let keyed = |query: AnyQuery| Some((self.registry.key_of(&query).ok()?, query.args));
        let (all, options): (Vec<_>, Vec<_>) =
            subscriptions.into_iter().filter_map(|it| Some((keyed(it.query)?, it.options))).unzip();
        let mut with_options =
            all.iter().cloned().zip(options).map(|((key, args), it)| (key, args, it));
        let merged = by_key(&self.registry, &mut with_options);
        let invalidators =
            self.registry.invalidators_of(merged.keys()).into_iter().filter_map(keyed);
        let streams = streams_by_key(&self.registry, &mut all.into_iter().chain(invalidators));
        self.streams.subscribe(&self.cx, streams);
        self.queries.touch_used(self.cx.now(), self.following.plan());
        self.queries.subscribe(self.cx.now(), merged);
        self.demand_changed();
    }

    /// A tab that polls nothing would have no result to tell it what it has missed.
    pub(super) fn catch_up(
        &mut self,
        invalidations: Vec<(Duration, InvalidationId, Vec<QueryKey>)>,
    ) {
        let Some(since) = self.queries.deaf_since.take() else { return };
        for (age, id, prefixes) in invalidations {
            if age <= self.cx.now() - since && !self.queries.has_heard(id) {
                self.invalidate(id, prefixes);
                self.demand_changed();
            }
        }
    }

    pub(super) fn invalidate_everywhere(&mut self, prefixes: Vec<QueryKey>) {
        let id = self.cx.rng.u32(..);
        self.cx.broadcast(Message::Invalidate(id, prefixes.clone()));
        self.invalidate(id, prefixes);
    }

    pub(super) fn invalidate(&mut self, id: InvalidationId, prefixes: Vec<QueryKey>) {
        for (key, entry) in &mut self.queries.entries {
            if key.is_under_any(&prefixes) {
                entry.record.invalidate(id);
                if self.leading.is_some() {
                    self.persister.changed(self.cx.now(), key);
                }
            }
        }
        if !self.queries.has_heard(id) {
            self.cx.tell(Event::Invalidated(prefixes.clone()));
        }
        self.queries.remember_invalidation(self.cx.now(), id, prefixes);
    }

    /// Runs this tab's jobs, whether they are everyone's or its own.
    pub(super) fn poll(&mut self) {
        if self.queries.refetch_newly_shown(&mut self.cx) {
            self.following.announce_demand();
        }
        let Queries { subscriptions, entries, poller, to_revalidate, .. } = &mut self.queries;
        let sessions = &self.sessions;
        let keys = subscriptions.keys().chain(poller.jobs.keys());
        // What is cached for an endpoint with a sign-in cannot be judged until that is known.
        let keys = keys.filter(|key| sessions.is_read() || sessions.account_for(key).is_none());
        self.persister.read(&mut self.cx, entries, keys);
        for (key, stale_time) in to_revalidate.drain(..) {
            if let Some(entry) = entries.get(&key) {
                poller.revalidate(self.cx.now(), &key, &entry.record, stale_time);
            }
        }
        for (key, error) in poller.time_out(&mut self.cx) {
            self.finish(&key, Err(error));
        }
        while self.election.may_poll(&mut self.cx) {
            let Queries { entries, poller, .. } = &mut self.queries;
            let ended = poller.start_due(
                &mut self.cx,
                entries,
                &self.registry,
                &self.sessions,
                &self.streams,
            );
            if ended.is_empty() {
                break;
            }
            ended.into_iter().for_each(|(key, outcome)| self.finish(&key, outcome));
        }
    }

    /// Applies the outcome of this tab's request, and shares it if this tab leads.
    pub(super) fn finish(&mut self, key: &CacheKey, outcome: Result<Response, FetchError>) {
        let tabs = self.tab_count();
        let Queries { entries, poller, .. } = &mut self.queries;
        let Some(job) = poller.jobs.get(key) else { return };
        let served = if job.runnable.query.is_local() { 0 } else { job.schedule.watchers };
        let before = &touch(entries, key, self.cx.now()).record;
        let stamp = self.leading.as_mut().map(Leading::next_stamp);
        let end = Completion { outcome, before, stamp, tabs };
        if let Some(record) = poller.complete(&mut self.cx, key, end) {
            self.cx.journal.counters.request_served(served);
            self.publish(key, record, served);
        }
    }

    /// Takes a record of this tab's own making, and shares it if that bears this leader's stamp.
    fn publish(&mut self, key: &CacheKey, record: Record, served: u32) {
        let entry = touch(&mut self.queries.entries, key, self.cx.now());
        let after = entry.record.stamp();
        entry.record.merge(record.clone());
        let (Some(Stamp { epoch, .. }), Some(leading)) = (record.stamp(), &self.leading) else {
            return;
        };
        self.persister.changed(self.cx.now(), key);
        // A tab that joins is sent what it lacks.
        if !(leading.is_alone()
            && record.reply.as_ref().is_some_and(|it| it.data.size() > LARGE_BYTES))
        {
            let result = SharedResult { epoch, key: key.clone(), after, record, served };
            self.cx.broadcast(Message::Result(result.into()));
        }
    }

    /// Takes the text that the cache had for `key`.
    pub(super) fn restore(&mut self, key: CacheKey, text: Option<String>) {
        let knows_user = self.sessions.account_for(&key).is_some_and(Account::knows_user);
        let record = text.and_then(|text| {
            let (record, is_of_another_run) = Persister::record_from(&self.cx, &text)?;
            let mut record = self.registry.typed(&key, record)?;
            // The browser may have quit since, and somebody else may have signed in.
            if is_of_another_run {
                if let Some(reply) = record.reply.as_mut().filter(|_| !knows_user) {
                    reply.data = reply.data.without_private_history();
                }
                record.expire();
            }
            self.sessions.admits(&key, record.session_id()).then_some(record)
        });
        if self.queries.restore(&key, record, self.cx.clock.wall()) {
            self.share_restored(key);
        }
    }

    /// It goes to every tab, so that it holds whichever of them leads next.
    pub(super) fn set_data(&mut self, key: CacheKey, data: Data) {
        let (endpoint, now, wall) = (key.endpoint(), self.cx.now(), self.cx.clock.wall());
        let last = self.queries.record(&key).and_then(|record| record.last_fetch.as_ref());
        let recency =
            Recency { stamp: None, at: last.map_or(now, |it| now.max(it.recency.at + millis(1))) };
        let last_fetch = LastFetch {
            recency,
            due_at: now,
            backoff: None,
            session_id: self.sessions.session_id(&key),
            purged_at: self.queries.poller.endpoint(&endpoint).purged_at,
            took: Duration::ZERO,
        };
        let reply = Reply {
            recency,
            fetched_at: wall,
            requested_at: wall,
            cache_age: Duration::ZERO,
            clock_offset: None,
            is_final: false,
            data,
        };
        let record =
            Record { last_fetch: Some(last_fetch), reply: Some(reply), ..Record::default() };
        if self.leading.is_none() {
            self.cx.broadcast(Message::SetData(key.clone(), record.clone().into()));
        }
        self.take_set_data(&key, record);
    }

    pub(super) fn hear_set_data(&mut self, key: &CacheKey, record: Record, shift: Duration) {
        if let Some(record) = self.registry.typed(key, record.shifted(shift, self.cx.now())) {
            self.take_set_data(key, record);
        }
    }

    fn take_set_data(&mut self, key: &CacheKey, mut record: Record) {
        let own = self.queries.record(key).and_then(|own| own.last_fetch.as_ref());
        let is_overtaken =
            own.zip(record.last_fetch.as_ref()).is_some_and(|(own, set)| own.due_at > set.due_at);
        if !is_overtaken && self.admits(key, &record) {
            // Its reply would be from before.
            self.queries.poller.abort(&mut self.cx, &|other| other == key);
            record.set_stamp(self.leading.as_mut().map(Leading::next_stamp));
            self.publish(key, record, 0);
        }
    }
}
