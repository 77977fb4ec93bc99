//! A clock that never runs backwards and counts sleep, made from two that each fail at one.
//!
//! Every [`Instant`] within a tab is a reading of this clock. A message that holds any carries a
//! [`Reading`] as well, by which the receiver moves them onto its own.

use serde::{Deserialize, Serialize};

use crate::time::{Duration, Instant, Now, WallTime, millis, secs};

/// Less drift than this between the two clocks is noise.
const JUMP: Duration = secs(1);
/// A tab this late for its timer was asleep or blocked, and cannot judge who else was.
const STALL: Duration = secs(1);
/// A message takes no longer to reach a running tab; more means that wall clocks disagree.
const LONGEST_TRANSIT: Duration = millis(500);
/// For this long after a stall, a message may be as old as it says.
const BACKLOG: Duration = secs(3);

/// One moment, on a tab's own clock and on the wall clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub steady: Instant,
    wall: WallTime,
}

/// Measures a wait for a server, for storage or for another tab. Time that this tab slept through
/// is not held against them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stopwatch {
    pub started: Instant,
    slept_before: Duration,
}

#[derive(Debug)]
pub(crate) struct Clock {
    last: Now,
    steady: Instant,
    /// All the time that the tab has been stalled or frozen.
    slept: Duration,
    stall_ended: Instant,
}

impl Clock {
    pub(crate) fn new(now: Now) -> Self {
        let (steady, stall_ended) = (Instant::START, Instant::LONG_AGO);
        Self { last: now, steady, slept: Duration::ZERO, stall_ended }
    }

    /// Returns whether the tab has overslept `deadline` by enough to call it a stall.
    pub(crate) fn advance(&mut self, now: Now, deadline: Instant) -> bool {
        let before = self.steady;
        self.tick(now);
        let overslept = self.steady - deadline.max(before);
        if overslept > STALL {
            (self.slept, self.stall_ended) = (self.slept + overslept, self.steady);
        }
        overslept > STALL
    }

    /// The tab has been frozen since the last reading.
    pub(crate) fn advance_asleep(&mut self, now: Now) {
        self.slept = self.slept + self.tick(now);
        self.stall_ended = self.steady;
    }

    fn tick(&mut self, now: Now) -> Duration {
        let ticked = (now.monotonic - self.last.monotonic).max(Duration::ZERO);
        let walled = now.wall - self.last.wall;
        let passed = if walled - ticked > JUMP { walled } else { ticked };
        (self.steady, self.last) = (self.steady + passed, now);
        passed
    }

    pub(crate) fn now(&self) -> Instant {
        self.steady
    }

    pub(crate) fn wall(&self) -> WallTime {
        self.last.wall
    }

    pub(crate) fn stopwatch_from(&self, started: Instant) -> Stopwatch {
        Stopwatch { started, slept_before: self.slept }
    }

    /// How long the tab has slept since the stopwatch was started.
    pub(crate) fn slept(&self, stopwatch: Stopwatch) -> Duration {
        self.slept - stopwatch.slept_before
    }

    /// What the stopwatch shows.
    pub(crate) fn waited(&self, stopwatch: Stopwatch) -> Duration {
        self.steady - stopwatch.started - self.slept(stopwatch)
    }

    pub(crate) fn reading(&self) -> Reading {
        Reading { steady: self.steady, wall: self.wall() }
    }

    /// What to add to the times in a message that was `sent` then.
    pub(crate) fn shift_for_message(&self, sent: Reading) -> Duration {
        let transit = (self.wall() - sent.wall).max(Duration::ZERO);
        let is_plausible = transit <= LONGEST_TRANSIT || self.steady - self.stall_ended <= BACKLOG;
        self.shift(sent, if is_plausible { transit } else { Duration::ZERO })
    }

    /// What to add to the times in a record that was `saved` then. One from the future is of
    /// unknown age, and so counts as old.
    pub(crate) fn shift_for_record(&self, saved: Reading) -> Duration {
        let age = self.wall() - saved.wall;
        self.shift(saved, if age < -JUMP { Duration::FOREVER } else { age.max(Duration::ZERO) })
    }

    fn shift(&self, then: Reading, age: Duration) -> Duration {
        self.steady - age - then.steady
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(wall: i64, monotonic: i64) -> Now {
        Now { wall: WallTime::from_millis(wall), monotonic: Instant::from_millis(monotonic) }
    }

    #[test]
    fn sleep_counts_and_a_clock_set_back_does_not() {
        let mut clock = Clock::new(at(5_000_000, 0));
        let stopwatch = clock.stopwatch_from(clock.now());
        assert!(clock.advance(at(5_060_100, 100), Instant::from_millis(100)));
        assert!(!clock.advance(at(1_000, 200), Instant::from_millis(70_000)));
        assert_eq!(clock.now(), Instant::from_millis(60_200));
        assert_eq!((clock.slept(stopwatch), clock.waited(stopwatch)), (secs(60), millis(200)));
    }

    #[test]
    fn a_message_is_old_only_if_this_tab_could_have_kept_it_waiting() {
        let sent = Reading { steady: Instant::START, wall: WallTime::from_millis(1_000) };
        let mut skewed = Clock::new(at(3_600_000, 0));
        skewed.advance(at(3_600_010, 10), Instant::from_millis(1_000));
        assert_eq!(skewed.shift_for_message(sent), millis(10));
        let mut hung = Clock::new(at(0, 0));
        hung.advance(at(9_000, 9_000), Instant::from_millis(500));
        assert_eq!(hung.shift_for_message(sent), secs(1));
    }
}
