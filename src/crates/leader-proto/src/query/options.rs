//! How fresh a query's data is wanted.

use serde::{Deserialize, Serialize};

use crate::time::{Duration, millis, minutes, secs};

/// How often a request that has failed is made again, and after what pause.
///
/// The pause doubles with each failure, up to 30 s or the query's interval, and varies by 20%.
/// A server's `Retry-After` is always honoured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retry {
    /// After so many retries the query waits for its next interval, focus or invalidation.
    pub limit: Option<u32>,
    /// The first pause. By default it is the query's interval, or 1 s where there is none.
    pub delay: Option<Duration>,
}

impl Retry {
    /// No retry.
    pub const NEVER: Self = Self::times(0);
    /// As many as it takes.
    pub const ALWAYS: Self = Self { limit: None, delay: None };

    /// Up to so many retries.
    pub const fn times(limit: u32) -> Self {
        Self { limit: Some(limit), delay: None }
    }

    /// With this first pause.
    pub fn after(self, delay: impl Into<Duration>) -> Self {
        Self { delay: Some(delay.into()), ..self }
    }

    pub(crate) fn allows(self, failures: u32) -> bool {
        self.limit.is_none_or(|limit| failures <= limit)
    }

    fn widened(self, other: Self) -> Self {
        let limit = self.limit.zip(other.limit).map(|(own, other)| own.max(other));
        Self { limit, delay: least(self.delay, other.delay) }
    }
}

/// How fresh a query's data is wanted. Where components or tabs differ, the most demanding wins.
///
/// ```
/// # use leader_proto::{QueryOptions, Retry, secs};
/// let polled = QueryOptions::every(secs(5));
/// let once = QueryOptions { stale_time: secs(60), retry: Retry::NEVER, ..Default::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QueryOptions {
    /// How often it is polled while a visible tab shows it; at most every 250 ms. By default it is
    /// fetched once, and again when it is invalidated or wanted while stale.
    pub interval: Option<Duration>,
    /// How often a polled query is polled while only hidden tabs show it. Unset, it is not.
    pub background_interval: Option<Duration>,
    /// Older data is fetched again on focus and on reconnect. Without an interval it also counts as
    /// stale, and is fetched again when a tab begins to show it. The default is 10 s.
    pub stale_time: Duration,
    /// How long data is kept once no tab shows it. By default it stays in memory for 5 minutes,
    /// and in storage until its room is needed.
    pub cache_time: Option<Duration>,
    /// The default is three retries. [`every`](Self::every) sets no limit.
    pub retry: Retry,
    /// Whether stale data is fetched again when its tab gets the focus. The default is yes.
    pub refetch_on_focus: bool,
    /// Whether stale data is fetched again when the network returns. The default is yes.
    pub refetch_on_reconnect: bool,
    /// If not, it causes no request, and gives only what the tab has already.
    pub enabled: bool,
    /// Whether a hook goes on giving the data of its last key while that of a new one loads.
    pub keep_previous_data: bool,
    /// Whether other queries go first when connections are short.
    pub is_low_priority: bool,
}

impl Default for QueryOptions {
    fn default() -> Self {
        Self {
            interval: None,
            background_interval: None,
            stale_time: secs(10),
            cache_time: None,
            retry: Retry::times(3),
            refetch_on_focus: true,
            refetch_on_reconnect: true,
            enabled: true,
            keep_previous_data: false,
            is_low_priority: false,
        }
    }
}

impl QueryOptions {
    /// No query is polled more often than this.
    pub const SHORTEST_INTERVAL: Duration = millis(250);

    /// Polled at this interval, and at most once a minute while every tab that shows it is hidden.
    pub fn every(interval: impl Into<Duration>) -> Self {
        let interval = interval.into();
        Self {
            interval: Some(interval),
            background_interval: Some(interval.max(minutes(1))),
            stale_time: interval * 5 / 6,
            retry: Retry::ALWAYS,
            ..Self::default()
        }
    }

    /// The same, but causing requests only if `enabled`.
    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    /// What a tab in this state asks of the leader, if anything.
    pub(crate) fn schedule(&self, visible: bool) -> Option<Schedule> {
        let interval = self.interval_while(visible)?;
        let interval = interval.clamp(Self::SHORTEST_INTERVAL, Duration::FOREVER);
        let Self { retry, cache_time, .. } = *self;
        Some(Schedule { interval, retry, cache_time, watchers: 1, visible })
    }

    fn interval_while(&self, visible: bool) -> Option<Duration> {
        match self.interval {
            None => Some(Duration::FOREVER),
            Some(interval) if visible => Some(interval),
            Some(_) => self.background_interval,
        }
    }

    /// Options that cover both.
    pub(crate) fn widened(&self, other: &Self) -> Self {
        Self {
            interval: least(self.interval, other.interval),
            background_interval: least(self.interval_while(false), other.interval_while(false)),
            stale_time: self.stale_time.min(other.stale_time),
            cache_time: longest(self.cache_time, other.cache_time),
            retry: self.retry.widened(other.retry),
            refetch_on_focus: self.refetch_on_focus || other.refetch_on_focus,
            refetch_on_reconnect: self.refetch_on_reconnect || other.refetch_on_reconnect,
            is_low_priority: self.is_low_priority && other.is_low_priority,
            ..*self
        }
    }
}

/// How one query is being polled, for all the tabs that show it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// [`Duration::FOREVER`] for one that is not polled.
    pub interval: Duration,
    pub retry: Retry,
    pub cache_time: Option<Duration>,
    pub watchers: u32,
    /// Someone is looking at it.
    pub visible: bool,
}

impl Schedule {
    pub(crate) const DEFAULT_CACHE_TIME: Duration = minutes(5);

    pub(crate) fn add(&mut self, other: Self) {
        self.interval = self.interval.min(other.interval);
        self.retry = self.retry.widened(other.retry);
        self.cache_time = longest(self.cache_time, other.cache_time);
        self.watchers += other.watchers;
        self.visible |= other.visible;
    }

    pub(crate) fn is_valid(&self) -> bool {
        (QueryOptions::SHORTEST_INTERVAL..=Duration::FOREVER).contains(&self.interval)
    }
}

fn least(own: Option<Duration>, other: Option<Duration>) -> Option<Duration> {
    own.into_iter().chain(other).min()
}

/// Of two cache times.
fn longest(own: Option<Duration>, other: Option<Duration>) -> Option<Duration> {
    let longest = own.max(other)?;
    let are_both_set = own.is_some() && other.is_some();
    (are_both_set || longest > Schedule::DEFAULT_CACHE_TIME).then_some(longest)
}
