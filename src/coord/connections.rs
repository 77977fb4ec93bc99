//! Shares out a host's connections, so that slow queries never take them all.

use crate::model::Millis;

/// A browser allows as many to a host; more requests would spend their timeout in its queue.
const PER_HOST: usize = 6;
/// That leaves one for quick queries, and one for an action.
const FOR_SLOW: usize = PER_HOST - 2;
/// A query that took longer last time counts as slow.
pub(super) const QUICK: Millis = 1_000;
/// So does a request that has run this long. It may then have to start again, so this is longer.
pub(super) const PATIENCE: Millis = 3_000;

/// The open requests of each host, by whether each is slow.
#[derive(Default)]
pub(super) struct Connections<'a>(Vec<(&'a str, bool)>);

impl<'a> Connections<'a> {
    /// Counts a request that is open already, unless it is a slow one too many.
    pub fn keep(&mut self, host: &'a str, is_slow: bool) -> bool {
        let slow = self.0.iter().filter(|open| **open == (host, true)).count();
        let has_room = !is_slow || slow < FOR_SLOW;
        self.0.extend(has_room.then_some((host, is_slow)));
        has_room
    }

    /// Counts a new request, if there is room for it.
    pub fn open(&mut self, host: &'a str, is_slow: bool) -> bool {
        self.0.iter().filter(|(other, _)| *other == host).count() < PER_HOST
            && self.keep(host, is_slow)
    }
}
