//! What tabs show, and the union of it that the leader polls.

use std::rc::Rc;

use indexmap::{
    IndexMap,
    map::Entry::{Occupied, Vacant},
};

use crate::{
    query::{CacheKey, QueryOptions, Runnable, Schedule},
    registry::Registry,
    streams::WantedStreams,
};

/// All of one tab's subscriptions to one key.
#[derive(Clone)]
pub(crate) struct Subscribed {
    pub runnable: Runnable,
    pub options: QueryOptions,
    pub count: usize,
}

pub(crate) type Subscriptions = IndexMap<CacheKey, Subscribed>;

/// One for each key, however many components show it. What this tab cannot run is left out.
pub(crate) fn by_key(
    registry: &Registry,
    all: &mut dyn Iterator<Item = (CacheKey, Rc<str>, QueryOptions)>,
) -> Subscriptions {
    let mut merged = Subscriptions::default();
    for (key, args, options) in all {
        let Some(runnable) = registry.runnable(&key, args) else { continue };
        match merged.entry(key) {
            Vacant(entry) => _ = entry.insert(Subscribed { runnable, options, count: 1 }),
            Occupied(mut entry) => {
                let known = entry.get_mut();
                known.count += 1;
                known.runnable.widen(&runnable);
                known.options = known.options.widened(&options);
            }
        }
    }
    merged
}

/// The same for streams.
pub(crate) fn streams_by_key(
    registry: &Registry,
    all: &mut dyn Iterator<Item = (CacheKey, Rc<str>)>,
) -> WantedStreams {
    all.filter_map(|(key, args)| registry.runnable_stream(&key, args).map(|it| (key, it))).collect()
}

/// One query that a tab polls.
pub(crate) struct Job {
    pub runnable: Runnable,
    pub schedule: Schedule,
    pub is_low_priority: bool,
}

pub(crate) type Jobs = IndexMap<CacheKey, Job>;

/// Each query at the shortest interval that any tab asks for, given whether that tab is visible.
pub(crate) fn union(all: &mut dyn Iterator<Item = (&CacheKey, &Subscribed, bool)>) -> Jobs {
    let mut jobs = Jobs::default();
    for (key, Subscribed { runnable, options, .. }, visible) in all {
        let Some(schedule) = options.schedule(visible) else { continue };
        let is_low_priority = options.is_low_priority;
        match jobs.entry(key.clone()) {
            Vacant(entry) => {
                entry.insert(Job { runnable: runnable.clone(), schedule, is_low_priority });
            }
            Occupied(mut entry) => {
                let job = entry.get_mut();
                job.runnable.widen(runnable);
                job.schedule.add(schedule);
                job.is_low_priority &= is_low_priority;
            }
        }
    }
    jobs
}
