//! What tabs show, and the union of it that the leader polls.

use serde::{Deserialize, Serialize};

use super::{Release, Stamp, entry::Mark, presence::Beat};
use crate::{
    model::{Cadence, Duration, Map, Millis, Selection},
    source::{Key, Query},
};

const MAX_WANTS: usize = 5_000;

/// A query that a tab shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Want {
    pub query: Query,
    pub cadence: Cadence,
    /// The parts of the reply to keep a history of.
    pub track: Vec<Selection>,
    /// It is about to scroll into view, and lets what is in view go first.
    pub off_screen: bool,
}

impl Want {
    pub fn new(query: Query, cadence: Cadence) -> Self {
        Self { query, cadence, track: Vec::new(), off_screen: false }
    }

    /// Widens this want to cover another of the same query.
    fn cover(&mut self, other: &Self) {
        let (own, more) = (self.cadence, other.cadence);
        self.cadence = Cadence {
            refresh: own.refresh.min(more.refresh),
            background: own.background.into_iter().chain(more.background).min(),
            stale_time: own.stale_time.min(more.stale_time),
        };
        self.off_screen &= other.off_screen;
        for selection in &other.track {
            if !self.track.contains(selection) {
                self.track.push(selection.clone());
            }
        }
    }
}

pub(super) type Wants = Map<Key, Want>;

/// One want for each query, however many panels show it.
pub(super) fn by_key(wants: Vec<Want>) -> Wants {
    let mut merged = Wants::default();
    for want in wants {
        merged.get_or_insert_with(want.query.key(), || want.clone()).cover(&want);
    }
    merged
}

/// All that the leader needs to know of a follower. Each one replaces the last, and so repairs
/// whatever went missing before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    /// Orders the demands of one tab, and says whether it is visible.
    pub beat: Beat,
    pub release: Release,
    pub wants: Vec<Want>,
    /// The results that the tab has whole.
    pub has: Vec<(Key, Stamp)>,
    /// The invalidations that it is waiting on.
    pub marks: Vec<(Key, Mark)>,
    /// When it knows each source's data to have been purged.
    pub purges: Vec<((String, String), Millis)>,
    /// It was just focused or reconnected.
    pub revalidate: bool,
    pub joining: bool,
}

impl Demand {
    pub(super) fn is_valid(&self) -> bool {
        let is_valid = |Want { cadence, .. }: &Want| {
            is_interval(cadence.refresh) && cadence.background.is_none_or(is_interval)
        };
        self.wants.len() <= MAX_WANTS && self.wants.iter().all(is_valid)
    }
}

fn is_interval(millis: Millis) -> bool {
    (Cadence::SHORTEST..=Duration::MAX.0).contains(&millis)
}

/// How one query is being polled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    pub interval: Millis,
    pub watchers: u32,
    /// Someone is looking at it.
    pub visible: bool,
}

/// A line of the plan that the leader announces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Planned {
    pub key: Key,
    pub pace: Pace,
    /// The leader is waiting for the server, so lateness is not its fault.
    pub busy: bool,
}

impl Planned {
    pub(super) fn is_valid(&self) -> bool {
        is_interval(self.pace.interval)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Job {
    pub want: Want,
    pub pace: Pace,
}

pub(super) type Jobs = Map<Key, Job>;

/// Each query at the shortest interval that any tab asks for, given whether that tab is visible.
pub(super) fn union<'a>(wanted: impl Iterator<Item = (&'a Key, &'a Want, bool)>) -> Jobs {
    let mut jobs = Jobs::default();
    for (key, want, visible) in wanted {
        let Some(interval) = want.cadence.interval(visible) else { continue };
        let Job { want: covered, pace } = jobs.get_or_insert_with(key.clone(), || Job {
            want: want.clone(),
            pace: Pace { interval, watchers: 0, visible },
        });
        covered.cover(want);
        pace.interval = pace.interval.min(interval);
        pace.watchers += 1;
        pace.visible |= visible;
    }
    jobs
}
