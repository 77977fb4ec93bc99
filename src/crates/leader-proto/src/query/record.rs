//! What tabs know of one query, and the rules by which newer knowledge replaces older.

use serde::{Deserialize, Serialize};

use super::{
    data::Data,
    options::{QueryOptions, Schedule},
};
use crate::{
    error::FetchError,
    http::Response,
    id::{Epoch, InvalidationId, SessionId, Stamp},
    time::{Duration, Instant, WallTime, millis, minutes, secs},
};

const MAX_INVALIDATIONS: usize = 32;
/// The longest pause after failures, unless the interval itself is longer.
const MAX_BACKOFF: Duration = secs(30);
/// The first pause of a query that has no interval to go by.
const FIRST_BACKOFF: Duration = secs(1);
/// A final result is fetched again this seldom, in case its past has been filled in.
const FINAL_INTERVAL: Duration = minutes(30);

/// When something became known. What a tab fetched for itself or read from the cache has no stamp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recency {
    pub stamp: Option<Stamp>,
    pub at: Instant,
}

impl Recency {
    fn is_after(self, other: Self) -> bool {
        match self.stamp.zip(other.stamp) {
            Some((own, other)) => own > other,
            None => self.at > other.at,
        }
    }
}

/// The latest request that ended, well or not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LastFetch {
    pub recency: Recency,
    /// When it was due. The next is due one interval later, whoever leads by then.
    pub due_at: Instant,
    pub backoff: Option<Backoff>,
    /// Whose credentials it went with.
    pub session_id: SessionId,
    /// When its endpoint's data was last purged, as far as its sender knew.
    pub purged_at: WallTime,
    /// How long the server needed.
    pub took: Duration,
}

/// A run of failures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Backoff {
    pub error: FetchError,
    pub failures: u32,
    /// So many percent of the pause are kept.
    pub jitter: u8,
    /// From `Retry-After`. Not even an invalidation goes before it.
    pub not_before: Instant,
}

impl Backoff {
    /// Worked out from the schedule in force, so that a query which comes into view does not sit
    /// out a pause made for the background.
    fn pause(&self, Schedule { interval, retry, .. }: Schedule) -> Duration {
        let Some(doublings) = self.failures.checked_sub(1) else { return Duration::ZERO };
        if !retry.allows(self.failures) {
            return interval;
        }
        let usual = if interval < Duration::FOREVER { interval } else { FIRST_BACKOFF };
        let first = retry.delay.unwrap_or(usual.min(MAX_BACKOFF)).max(millis(1));
        first.doubled(doublings).min(usual.max(first).max(MAX_BACKOFF)).percent(self.jitter)
    }
}

/// The latest data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub recency: Recency,
    /// When it left the server.
    pub fetched_at: WallTime,
    /// When it was asked for.
    pub requested_at: WallTime,
    /// How long a cache on the way had held it.
    pub cache_age: Duration,
    /// How far the server's clock is ahead of the wall clock, where the reply shows that.
    pub clock_offset: Option<Duration>,
    /// It is about a past that has settled.
    pub is_final: bool,
    pub data: Data,
}

impl Reply {
    /// When its request left the tab, whatever a cache then answered with.
    fn sent_at(&self) -> WallTime {
        self.requested_at + self.cache_age
    }
}

/// All that is shared and stored about one query.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub last_fetch: Option<LastFetch>,
    pub reply: Option<Reply>,
    /// Invalidations that no request has answered yet.
    pub invalidations: Vec<InvalidationId>,
    /// Recent ones that a request has.
    pub settled: Vec<InvalidationId>,
}

impl Record {
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        self.last_fetch.as_ref()?.recency.stamp
    }

    pub(crate) fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.stamp().into_iter().chain(self.reply.as_ref().and_then(|reply| reply.recency.stamp))
    }

    /// Whether a leader of `epoch` may pass it on. One that has just woken may hold a later leader's.
    pub(crate) fn is_within(&self, epoch: Epoch) -> bool {
        self.stamps().all(|stamp| stamp.epoch <= epoch)
    }

    pub(crate) fn set_stamp(&mut self, stamp: Option<Stamp>) {
        self.last_fetch.iter_mut().for_each(|fetch| fetch.recency.stamp = stamp);
        self.reply.iter_mut().for_each(|reply| reply.recency.stamp = stamp);
    }

    pub(crate) fn session_id(&self) -> SessionId {
        self.last_fetch.as_ref().map_or(0, |fetch| fetch.session_id)
    }

    pub(crate) fn backoff(&self) -> Option<&Backoff> {
        self.last_fetch.as_ref()?.backoff.as_ref()
    }

    pub(crate) fn lacks_a_piece(&self) -> bool {
        self.reply.as_ref().is_some_and(|reply| !reply.data.is_whole())
    }

    /// Keeps the data, but as too old to be fresh, to be continued, or to outrank any other.
    pub(crate) fn expire(&mut self) {
        if let (Some(fetch), Some(reply)) = (&mut self.last_fetch, &mut self.reply) {
            [fetch.recency.at, fetch.due_at, reply.recency.at] = [Instant::LONG_AGO; 3];
        }
    }

    /// How often it is fetched, where tabs have `asked` for so often.
    fn interval(&self, asked: Duration) -> Duration {
        let is_final = self.reply.as_ref().is_some_and(|reply| reply.is_final);
        if is_final { asked.max(FINAL_INTERVAL) } else { asked }
    }

    /// The moment after which its data counts as stale: two intervals after it left the server, or
    /// the stale time for a query that is not polled.
    pub(crate) fn fresh_until(&self, options: &QueryOptions) -> Instant {
        let Some(reply) = &self.reply else { return Instant::LONG_AGO };
        let cached_for = (reply.cache_age - Response::ORDINARY_AGE).max(Duration::ZERO);
        let lifetime = match options.interval {
            Some(interval) => self.interval(interval.max(QueryOptions::SHORTEST_INTERVAL)) * 2,
            None => options.stale_time,
        };
        reply.recency.at - cached_for + lifetime.min(Duration::FOREVER)
    }

    /// Whether a focus, a reconnect or a new subscriber at `now` needs no request.
    pub(crate) fn is_recent(&self, now: Instant, stale_time: Duration) -> bool {
        let is_recent = |reply: &Reply| {
            let limit = if reply.is_final { FINAL_INTERVAL * 2 } else { stale_time };
            now - reply.recency.at <= limit
        };
        self.backoff().is_none() && self.reply.as_ref().is_some_and(is_recent)
    }

    pub(crate) fn invalidate(&mut self, id: InvalidationId) {
        if !self.settled.contains(&id) {
            remember(&mut self.invalidations, id);
        }
    }

    /// When the next request is due. Every tab computes the same, which is what lets a new leader
    /// keep the schedule and a follower see that it is not being kept.
    pub(crate) fn due(&self, schedule: Schedule) -> Instant {
        match (&self.last_fetch, self.backoff()) {
            (None, _) => Instant::LONG_AGO,
            _ if schedule.visible && !self.invalidations.is_empty() => self.earliest(),
            (Some(fetch), Some(backoff)) => {
                backoff.not_before.max(fetch.recency.at + backoff.pause(schedule))
            }
            _ if self.lacks_a_piece() => Instant::LONG_AGO,
            (Some(fetch), None) => fetch.due_at + self.interval(schedule.interval),
        }
    }

    /// The soonest that the server may be asked again.
    pub(crate) fn earliest(&self) -> Instant {
        self.backoff().map_or(Instant::LONG_AGO, |backoff| backoff.not_before)
    }

    /// Moves the times from another tab's clock onto this one's, and into a sane range.
    pub(crate) fn shifted(mut self, by: Duration, now: Instant) -> Self {
        let shift = |time: &mut Instant, last| *time = (*time + by).clamp(Instant::LONG_AGO, last);
        if let Some(LastFetch { recency, due_at, backoff, .. }) = &mut self.last_fetch {
            shift(&mut recency.at, now);
            shift(due_at, now);
            if let Some(backoff) = backoff {
                shift(&mut backoff.not_before, now + Duration::FOREVER);
            }
        }
        if let Some(reply) = &mut self.reply {
            shift(&mut reply.recency.at, now);
            reply.cache_age = reply.cache_age.clamp(Duration::ZERO, Duration::FOREVER);
            reply.clock_offset.take_if(|offset| offset.abs() >= Duration::FOREVER);
        }
        self
    }

    /// The cache fills a blank. To anything that came live, it adds only the past.
    pub(crate) fn merge_cached(&mut self, cached: Self) {
        match (&mut self.reply, cached.reply) {
            (Some(own), Some(old)) => own.data = own.data.merge(&old.data),
            (None, reply) if self.last_fetch.is_none() => _ = self.merge(Self { reply, ..cached }),
            (own, reply) => *own = own.take().or(reply),
        }
    }

    /// Takes whatever is newer in `other`, and of what is older, only the past. Returns whether
    /// its last fetch was the newer.
    pub(crate) fn merge(&mut self, other: Self) -> bool {
        let is_newer = match (&other.last_fetch, &self.last_fetch) {
            (Some(theirs), Some(own)) => theirs.recency.is_after(own.recency),
            (theirs, _) => theirs.is_some(),
        };
        let is_current = is_newer || (other.stamp().is_some() && other.stamp() == self.stamp());
        // A slow reply may end later than one that was asked for after an invalidation.
        let is_overtaken =
            other.reply.as_ref().zip(self.reply.as_ref()).is_some_and(|(theirs, own)| {
                theirs.recency.is_after(own.recency)
                    && (theirs.sent_at() < own.sent_at()
                        || other.invalidations.iter().any(|id| self.settled.contains(id)))
            });
        if is_overtaken {
            let reopened = std::mem::take(&mut self.settled);
            reopened.into_iter().for_each(|id| self.invalidate(id));
        }
        self.reply = match (other.reply, self.reply.take()) {
            (Some(theirs), Some(own)) => {
                // Of two copies of one result, the one that comes later may be the whole of it.
                let is_own_newer = own.recency.is_after(theirs.recency);
                let (newer, older) = if is_own_newer { (own, theirs) } else { (theirs, own) };
                Some(Reply { data: newer.data.merge(&older.data), ..newer })
            }
            (theirs, own) => theirs.or(own),
        };
        if is_newer {
            self.last_fetch = other.last_fetch;
        }
        if is_current {
            self.invalidations.retain(|id| !other.settled.contains(id));
            other.settled.into_iter().for_each(|id| remember(&mut self.settled, id));
            other.invalidations.into_iter().for_each(|id| self.invalidate(id));
        }
        is_newer
    }
}

fn remember(ids: &mut Vec<InvalidationId>, id: InvalidationId) {
    if !ids.contains(&id) {
        ids.drain(..(ids.len() + 1).saturating_sub(MAX_INVALIDATIONS));
        ids.push(id);
    }
}
