//! What a tab knows of one query, and the rules by which newer knowledge replaces older.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Epoch, clock::LONG_AGO, demand::Pace, sessions::Era};
use crate::{
    model::{Duration, Map, Millis},
    source::{Data, Failure, Key, Response},
};

const MAX_MARKS: usize = 32;
/// The longest pause after failures, unless the interval itself is longer.
const MAX_BACKOFF: Millis = 30_000;
/// A final result is fetched again this seldom, in case its past has been filled in.
const FINAL_INTERVAL: Millis = 30 * 60_000;

/// Orders the results of all leaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    pub epoch: Epoch,
    pub seq: u64,
}

/// Names one invalidation. A result says which ones its request had seen, which is exact however
/// messages cross and whatever the clocks say.
pub type Mark = u32;

/// When something became known. What a tab fetched for itself or read from the cache has no stamp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub stamp: Option<Stamp>,
    pub at: Millis,
}

impl Origin {
    fn is_after(self, other: Self) -> bool {
        match self.stamp.zip(other.stamp) {
            Some((own, other)) => own > other,
            None => self.at > other.at,
        }
    }
}

/// The latest request that ended, well or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub origin: Origin,
    /// When it was due. The next is due one interval later, whoever leads by then.
    pub anchor: Millis,
    pub setback: Option<Setback>,
    /// Whose credentials it went with.
    pub era: Era,
    /// When its source's data was last purged, as far as its sender knew.
    pub purged_at: Millis,
    /// How long the server needed.
    pub took: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setback {
    pub failure: Failure,
    pub in_a_row: u32,
    /// The jitter: this many percent of the pause are kept.
    pub stretch: u8,
    /// From `Retry-After`. Not even the refresh button goes before it.
    pub not_before: Millis,
}

impl Setback {
    /// Worked out from the interval in force, so that a query which comes into view does not sit
    /// out a pause made for the background.
    fn pause(&self, interval: Millis) -> Millis {
        let Some(doublings) = self.in_a_row.checked_sub(1) else { return 0 };
        let doubled = interval.min(MAX_BACKOFF) << doublings.min(20);
        doubled.min(interval.max(MAX_BACKOFF)) * Millis::from(self.stretch) / 100
    }
}

/// The latest data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub origin: Origin,
    /// When it left the server, by the wall clock.
    pub fetched_at: Millis,
    /// How long a cache on the way had held it.
    pub cache_age: Millis,
    /// How far the server's clock is ahead of the wall clock, where the reply shows that.
    pub clock_offset: Option<Millis>,
    /// It is about a past that has settled.
    pub is_final: bool,
    pub data: Rc<Data>,
}

/// The part of an entry that is shared and stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub attempt: Option<Attempt>,
    pub reply: Option<Reply>,
    /// Invalidations that no request has answered yet.
    pub marks: Vec<Mark>,
    /// Recent ones that a request has.
    pub settled: Vec<Mark>,
}

impl Record {
    pub fn stamp(&self) -> Option<Stamp> {
        self.attempt.as_ref()?.origin.stamp
    }

    pub fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.stamp().into_iter().chain(self.reply.as_ref().and_then(|reply| reply.origin.stamp))
    }

    pub fn era(&self) -> Era {
        self.attempt.as_ref().map_or(0, |attempt| attempt.era)
    }

    pub fn setback(&self) -> Option<&Setback> {
        self.attempt.as_ref()?.setback.as_ref()
    }

    pub fn lacks_a_piece(&self) -> bool {
        self.reply.as_ref().is_some_and(|reply| !reply.data.is_whole())
    }

    /// Keeps the data, but as too old to be fresh, to be continued, or to outrank any other.
    pub fn expire(&mut self) {
        if let (Some(attempt), Some(reply)) = (&mut self.attempt, &mut self.reply) {
            (attempt.origin.at, attempt.anchor, reply.origin.at) = (LONG_AGO, LONG_AGO, LONG_AGO);
        }
    }

    /// How often it is fetched, where `asked` is what tabs ask for.
    fn interval(&self, asked: Millis) -> Millis {
        let is_final = self.reply.as_ref().is_some_and(|reply| reply.is_final);
        if is_final { asked.max(FINAL_INTERVAL) } else { asked }
    }

    /// The moment after which its data counts as stale: two intervals after it left the server.
    pub fn fresh_until(&self, interval: Millis) -> Millis {
        let left_at =
            |reply: &Reply| reply.origin.at - (reply.cache_age - Response::ORDINARY_AGE).max(0);
        self.reply.as_ref().map_or(LONG_AGO, |reply| left_at(reply) + 2 * self.interval(interval))
    }

    pub fn mark(&mut self, mark: Mark) {
        if !self.settled.contains(&mark) {
            remember(&mut self.marks, mark);
        }
    }

    /// When the next request is due. Every tab computes the same, which is what lets a new leader
    /// keep the schedule and a follower see that it is not being kept.
    pub fn due(&self, pace: Pace) -> Millis {
        match (&self.attempt, self.setback()) {
            (None, _) => LONG_AGO,
            _ if pace.visible && !self.marks.is_empty() => self.earliest(),
            (Some(attempt), Some(setback)) => {
                setback.not_before.max(attempt.origin.at + setback.pause(pace.interval))
            }
            _ if self.lacks_a_piece() => LONG_AGO,
            (Some(attempt), None) => attempt.anchor + self.interval(pace.interval),
        }
    }

    /// The soonest that the server may be asked again.
    pub fn earliest(&self) -> Millis {
        self.setback().map_or(LONG_AGO, |setback| setback.not_before)
    }

    /// Moves the times from another tab's clock onto this one's, and into a sane range.
    pub fn shifted(mut self, by: Millis, now: Millis) -> Self {
        let shift =
            |time: &mut Millis, latest| *time = time.saturating_add(by).clamp(LONG_AGO, latest);
        if let Some(Attempt { origin, anchor, setback, .. }) = &mut self.attempt {
            shift(&mut origin.at, now);
            shift(anchor, now);
            if let Some(setback) = setback {
                shift(&mut setback.not_before, now + Duration::MAX.0);
            }
        }
        if let Some(reply) = &mut self.reply {
            shift(&mut reply.origin.at, now);
            reply.cache_age = reply.cache_age.clamp(0, Duration::MAX.0);
            reply.clock_offset.take_if(|offset| !(LONG_AGO..-LONG_AGO).contains(offset));
        }
        self
    }

    /// The cache fills a blank. To anything that came live, it adds only the past.
    pub fn absorb_cached(&mut self, cached: Self) {
        match (&mut self.reply, cached.reply) {
            (Some(own), Some(old)) => own.data = own.data.upon(&old.data).into(),
            (None, reply) if self.attempt.is_none() => _ = self.absorb(Self { reply, ..cached }),
            (own, reply) => *own = own.take().or(reply),
        }
    }

    /// Takes whatever is newer in `other`, and of what is older, only the past. Returns whether
    /// its attempt was the newer.
    pub fn absorb(&mut self, other: Self) -> bool {
        let is_newer = match (&other.attempt, &self.attempt) {
            (Some(theirs), Some(own)) => theirs.origin.is_after(own.origin),
            (theirs, _) => theirs.is_some(),
        };
        let is_current = is_newer || (other.stamp().is_some() && other.stamp() == self.stamp());
        self.reply = match (other.reply, self.reply.take()) {
            (Some(theirs), Some(own)) => {
                // Of two copies of one result, the one that comes later may be the whole of it.
                let (newer, older) =
                    if own.origin.is_after(theirs.origin) { (own, theirs) } else { (theirs, own) };
                Some(Reply { data: newer.data.upon(&older.data).into(), ..newer })
            }
            (theirs, own) => theirs.or(own),
        };
        if is_newer {
            self.attempt = other.attempt;
        }
        if is_current {
            self.marks.retain(|mark| !other.settled.contains(mark));
            other.settled.into_iter().for_each(|mark| remember(&mut self.settled, mark));
            other.marks.into_iter().for_each(|mark| self.mark(mark));
        }
        is_newer
    }
}

fn remember(marks: &mut Vec<Mark>, mark: Mark) {
    if !marks.contains(&mark) {
        marks.drain(..(marks.len() + 1).saturating_sub(MAX_MARKS));
        marks.push(mark);
    }
}

pub(super) struct Entry {
    pub record: Record,
    /// This tab missed a result, so its copy may lack a piece.
    pub has_hole: bool,
    /// Until when a first request waits for the cache; unset until the cache is asked.
    pub cache_wait: Option<Millis>,
    /// When someone last wanted it.
    pub used_at: Millis,
}

pub(super) type Entries = Map<Key, Entry>;

/// The entry for `key`, which counts as used now.
pub(super) fn touch<'a>(entries: &'a mut Entries, key: &Key, now: Millis) -> &'a mut Entry {
    let blank =
        || Entry { record: Record::default(), has_hole: false, cache_wait: None, used_at: now };
    let entry = entries.get_or_insert_with(key.clone(), blank);
    entry.used_at = now;
    entry
}
