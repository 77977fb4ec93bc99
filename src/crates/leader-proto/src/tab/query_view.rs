//! What a tab's queries look like from outside.

use super::Tab;
use crate::{
    error::FetchError,
    query::{CacheKey, Data, QueryOptions, Subscription},
    registry::Registry,
    stream::{Gap, RunnableStream},
    streams::Replica,
    time::{Duration, WallTime},
    wire::{Link, Planned},
};

/// What a tab has for one query or stream.
#[derive(Clone, Debug, Default)]
pub struct QueryState {
    /// The last good data. It stays when a later request fails.
    pub data: Option<Data>,
    /// When it left the server.
    pub fetched_at: Option<WallTime>,
    /// How long a cache on the way had held it.
    pub cache_age: Duration,
    /// How far the server's clock is ahead of the wall clock, where its reply shows that.
    pub clock_offset: Option<Duration>,
    /// How long the latest request took.
    pub took: Option<Duration>,
    /// Why the latest request failed, if it did.
    pub error: Option<FetchError>,
    /// That request is to be made again, and the retries have a limit.
    pub is_retrying: bool,
    /// A request is due or under way, since it has never been fetched or has been invalidated.
    pub is_fetching: bool,
    /// The data was invalidated, or followed by a failure, or is old.
    pub is_stale: bool,
    /// The data is two intervals old, or past its stale time where it is not polled.
    pub is_old: bool,
    /// The data has the optimistic update of a mutation that the server has yet to confirm.
    pub is_optimistic: bool,
    /// The latest time from which a stream may lack events.
    pub gap: Option<Gap>,
    /// Unset for data from the cache, or that this tab fetched for itself.
    #[cfg(test)]
    pub(crate) stamp: Option<crate::id::Stamp>,
}

impl QueryState {
    /// With no data, and this error.
    pub fn failed(error: FetchError) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

impl PartialEq for QueryState {
    fn eq(&self, other: &Self) -> bool {
        let flags = |it: &Self| {
            (
                it.fetched_at,
                it.is_retrying,
                it.is_fetching,
                it.is_stale,
                it.is_old,
                it.is_optimistic,
            )
        };
        (&self.data, &self.error, flags(self)) == (&other.data, &other.error, flags(other))
    }
}

/// One query or stream that is being fetched for some tab.
#[derive(Clone, Debug, PartialEq)]
pub struct QuerySummary {
    /// Its key.
    pub key: CacheKey,
    /// Whether it is a stream.
    pub is_stream: bool,
    /// How often it is polled, if it is.
    pub interval: Option<Duration>,
    /// How many tabs show it.
    pub watchers: u32,
    /// How old its data is.
    pub age: Option<Duration>,
    /// Why its latest request failed, if it did.
    pub error: Option<FetchError>,
}

impl Tab {
    /// The endpoints and the kinds that it started with.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// What it has for a subscription. To ask again and again, [`reader`](Self::reader) is quicker.
    pub fn state_of(&self, Subscription { query, options }: &Subscription) -> QueryState {
        match self.registry.key_of(query) {
            Ok(key) => self.query(&key, options),
            Err(error) => QueryState::failed(error.into()),
        }
    }

    /// A function that gives what a tab has for each of `subscriptions`, and is quick to call often.
    pub fn reader(
        &self,
        subscriptions: &[Subscription],
    ) -> impl Fn(&Self) -> Vec<QueryState> + use<> {
        let keyed = |it: &Subscription| (self.registry.checked_key_of(&it.query), it.options);
        let keys: Vec<_> = subscriptions.iter().map(keyed).collect();
        move |tab| {
            let states = keys.iter().map(|(key, options)| match key {
                Ok(key) => tab.query(key, options),
                Err(error) => QueryState::failed(error.clone().into()),
            });
            states.collect()
        }
    }

    /// What it has for `key`, judged by `options`. [`Registry::key_of`] gives the key.
    pub fn query(&self, key: &CacheKey, options: &QueryOptions) -> QueryState {
        let account = self.sessions.account_for(key);
        let paused = self.sessions.is_paused(key).then_some(FetchError::SignedOut);
        let is_unrenewed = account.is_some_and(|account| account.session.failed_refreshes > 0);
        let unrenewed = is_unrenewed.then_some(FetchError::NotRenewed);
        let is_confirmed = account.is_none_or(|account| account.unconfirmed.is_none());
        if let Some(replica) = self.streams.replicas.get(key).filter(|_| is_confirmed) {
            return self.stream_state(key, replica, paused);
        }
        let Some(record) = self.queries.record(key).filter(|_| is_confirmed) else {
            return QueryState { error: paused.or(unrenewed), ..QueryState::default() };
        };
        let latest = record.reply.as_ref().filter(|reply| reply.data.is_whole());
        let is_old = latest.is_some() && self.cx.now() > record.fresh_until(options);
        // Without storage, a tab does not hear that the leader has renewed the sign-in.
        let is_served = latest.is_some() && !is_old && record.invalidations.is_empty();
        let of_session = paused.or(unrenewed.filter(|_| !is_served));
        let backoff = record.backoff().filter(|_| of_session.is_none());
        let is_fetching = of_session.is_none()
            && (record.last_fetch.is_none() || !record.invalidations.is_empty());
        let error = of_session.or(backoff.map(|backoff| backoff.error.clone()));
        let optimistic = latest.and(self.overlay.get(key));
        let reply = optimistic.map(|(base, _)| base).or(latest);
        let is_held_back = reply.map(|it| it.recency) != latest.map(|it| it.recency);
        QueryState {
            data: optimistic.map(|(_, data)| data).or(latest.map(|reply| &reply.data)).cloned(),
            fetched_at: reply.map(|reply| reply.fetched_at),
            cache_age: reply.map_or(Duration::ZERO, |reply| reply.cache_age),
            clock_offset: reply.and_then(|reply| reply.clock_offset),
            took: record.last_fetch.as_ref().map(|fetch| fetch.took),
            is_retrying: options.retry.limit.is_some()
                && backoff.is_some_and(|backoff| options.retry.allows(backoff.failures)),
            is_stale: latest.is_some() && (!is_served || error.is_some() || is_held_back),
            is_fetching,
            is_old,
            is_optimistic: optimistic.is_some(),
            error,
            gap: None,
            #[cfg(test)]
            stamp: latest.and_then(|reply| reply.recency.stamp),
        }
    }

    fn stream_state(
        &self,
        key: &CacheKey,
        replica: &Replica,
        paused: Option<FetchError>,
    ) -> QueryState {
        let Replica { log, link, alive_at, .. } = replica;
        let is_known =
            self.streams.feeds.contains_key(key) || self.cx.now() < replica.believed_until();
        let is_live = is_known && *link == Link::Open && paused.is_none();
        let error = if let Link::Down(error) = link { Some(error.clone()) } else { None };
        QueryState {
            data: log.state.clone(),
            fetched_at: if is_live { log.updated_at } else { log.updated_at.max(*alive_at) },
            is_fetching: !is_live && error.is_none() && paused.is_none(),
            is_stale: log.state.is_some() && !is_live,
            error: paused.or(error),
            gap: log.last_gap,
            ..QueryState::default()
        }
    }

    /// Each stream that should push invalidations for this tab's queries and is down, with the cause.
    pub fn failing_invalidators(&self) -> Vec<(CacheKey, FetchError)> {
        let failure = |(key, stream): (&CacheKey, &RunnableStream)| {
            let Link::Down(error) = &self.streams.replicas.get(key)?.link else { return None };
            (!stream.stream.may_invalidate().is_empty()).then(|| (key.clone(), error.clone()))
        };
        self.streams.subscriptions.iter().filter_map(failure).collect()
    }

    /// What the leader fetches, and what this tab fetches for itself.
    pub fn polled(&self) -> Vec<QuerySummary> {
        let own = self.own_plan();
        let is_not_own = |key: &CacheKey| own.iter().all(|planned| planned.key != *key);
        let leaders = self.following.plan().iter().filter(|planned| is_not_own(&planned.key));
        let summaries = leaders.chain(&own).map(|Planned { key, schedule, .. }| {
            let record = self.queries.record(key);
            QuerySummary {
                key: key.clone(),
                is_stream: false,
                interval: Some(schedule.interval).filter(|it| *it < Duration::FOREVER),
                watchers: schedule.watchers,
                age: record
                    .and_then(|it| Some(self.cx.clock.wall() - it.reply.as_ref()?.fetched_at)),
                error: record.and_then(|record| Some(record.backoff()?.error.clone())),
            }
        });
        let heard = self.following.heard.iter().flat_map(|heard| heard.status.streams.clone());
        let streams = heard
            .filter(|(key, _)| !self.streams.feeds.contains_key(key))
            .chain(self.held_streams());
        let streams = streams.map(|(key, watchers)| {
            let is_known = self.streams.subscriptions.contains_key(&key)
                || self.streams.feeds.contains_key(&key);
            let state = if is_known {
                self.query(&key, &QueryOptions::default())
            } else {
                QueryState::default()
            };
            let age = state.fetched_at.map(|at| self.cx.clock.wall() - at);
            QuerySummary { key, is_stream: true, interval: None, watchers, age, error: state.error }
        });
        let mut summaries: Vec<_> = summaries.chain(streams).collect();
        summaries.sort_unstable_by(|a, b| a.key.cmp(&b.key));
        summaries
    }

    /// How far the clock of the endpoint with this name is ahead of the wall clock.
    pub fn clock_offset(&self, endpoint: &str) -> Duration {
        let id = self.registry.id_of(endpoint);
        id.map_or(Duration::ZERO, |id| self.queries.poller.endpoint(id).clock_offset)
    }

    /// How often it has had to forget a user's data. Whatever an app has derived from data must go
    /// when this changes.
    pub fn erasures(&self) -> u32 {
        self.queries.erasures
    }
}
