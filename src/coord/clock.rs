//! A clock that never runs backwards and counts sleep, made from two that each fail at one.
//!
//! Every time within `coord` is a reading of this clock. A message that holds any carries a
//! [`Reading`] as well, by which the receiver moves them onto its own.

use serde::{Deserialize, Serialize};

use crate::model::{Duration, Millis};

/// Less drift than this between the two clocks is noise.
const JUMP: Millis = 1_000;
/// A tab this late for its timer was asleep or blocked, and cannot judge who else was.
const STALL: Millis = 1_000;
/// A message takes no longer to reach a running tab; more means that wall clocks disagree.
const LONGEST_TRANSIT: Millis = 500;
/// For this long after a stall, a message may be as old as it says.
const BACKLOG: Millis = 3_000;

/// Earlier than anything, and safe to add to.
pub(super) const LONG_AGO: Millis = -Duration::MAX.0;
/// Later than anything, and safe to add to.
pub(super) const FAR_OFF: Millis = 2 * Duration::MAX.0;

#[derive(Clone, Copy, Debug)]
pub struct Now {
    /// Since 1970. May jump either way.
    pub wall: Millis,
    /// Since any origin. May stand still while the machine sleeps.
    pub monotonic: Millis,
}

/// One moment, on a tab's own clock and on the wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    steady: Millis,
    wall: Millis,
}

#[derive(Debug)]
pub(super) struct Clock {
    last: Now,
    steady: Millis,
    stall_ended: Millis,
}

impl Clock {
    pub fn new(now: Now) -> Self {
        Self { last: now, steady: 0, stall_ended: LONG_AGO }
    }

    /// Returns how long the tab overslept `deadline`, if that makes a stall.
    pub fn advance(&mut self, now: Now, deadline: Millis) -> Option<Millis> {
        let ticked = (now.monotonic - self.last.monotonic).max(0);
        let walled = now.wall - self.last.wall;
        let before = self.steady;
        self.steady += if walled - ticked > JUMP { walled } else { ticked };
        self.last = now;
        let overslept = self.steady.saturating_sub(deadline.max(before));
        (overslept > STALL).then(|| {
            self.stall_ended = self.steady;
            overslept
        })
    }

    pub fn now(&self) -> Millis {
        self.steady
    }

    pub fn wall(&self) -> Millis {
        self.last.wall
    }

    pub fn reading(&self) -> Reading {
        Reading { steady: self.steady, wall: self.wall() }
    }

    /// What to add to the times in a message that was `sent` then.
    pub fn shift_for_message(&self, sent: Reading) -> Millis {
        let transit = self.wall().saturating_sub(sent.wall).max(0);
        let is_plausible = transit <= LONGEST_TRANSIT || self.steady - self.stall_ended <= BACKLOG;
        self.shift(sent, if is_plausible { transit } else { 0 })
    }

    /// What to add to the times in a record that was `saved` then. One from the future is of
    /// unknown age, and so counts as old.
    pub fn shift_for_record(&self, saved: Reading) -> Millis {
        let age = self.wall().saturating_sub(saved.wall);
        self.shift(saved, if age < -JUMP { Duration::MAX.0 } else { age.max(0) })
    }

    fn shift(&self, then: Reading, age: Millis) -> Millis {
        self.steady.saturating_sub(age).saturating_sub(then.steady)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(wall: Millis, monotonic: Millis) -> Now {
        Now { wall, monotonic }
    }

    #[test]
    fn sleep_counts_and_a_clock_set_back_does_not() {
        let mut clock = Clock::new(at(5_000_000, 0));
        assert_eq!(clock.advance(at(5_060_100, 100), 100), Some(60_000));
        assert_eq!(clock.advance(at(1_000, 200), 70_000), None);
        assert_eq!(clock.now(), 60_200);
    }

    #[test]
    fn a_message_is_old_only_if_this_tab_could_have_kept_it_waiting() {
        let sent = Reading { steady: 0, wall: 1_000 };
        let mut skewed = Clock::new(at(3_600_000, 0));
        skewed.advance(at(3_600_010, 10), 1_000);
        assert_eq!(skewed.shift_for_message(sent), 10);
        let mut hung = Clock::new(at(0, 0));
        hung.advance(at(9_000, 9_000), 500);
        assert_eq!(hung.shift_for_message(sent), 1_000);
    }
}
