//! Tells a stalled leader from a slow server, by asking it.

use super::{clock::LONG_AGO, context::Context};
use crate::model::Millis;

/// How late a result may be before the leader is asked, and how often it is asked again.
const GRACE: Millis = 400;
/// How long it then has to answer.
const PATIENCE: Millis = 1_300;
/// Tabs act this far apart, so that the first one's success calls the others off.
pub(super) const STAGGER: Millis = 150;
/// No tab waits for more turns than this to ask, since the answer is what excuses a slow server.
const MAX_TURNS_TO_ASK: Millis = 8;
/// Within this time, takeovers after the second each double the patience.
const STORM: Millis = 60_000;
/// A timer later than this may have run ahead of an answer that is already in the queue.
const PUNCTUAL: Millis = 200;

#[derive(Debug, PartialEq)]
pub(super) enum Alarm {
    Nudge,
    TakeOver,
}

struct Unanswered {
    take_over_at: Millis,
    postponed: bool,
}

pub(super) struct Watchdog {
    /// The latest nudge or answer.
    exchanged_at: Millis,
    unanswered: Option<Unanswered>,
    takeovers: Vec<Millis>,
}

impl Default for Watchdog {
    fn default() -> Self {
        Self { exchanged_at: LONG_AGO, unanswered: None, takeovers: Vec::new() }
    }
}

impl Watchdog {
    /// The leader showed that it works, or this tab cannot yet know otherwise.
    pub fn reassure(&mut self, now: Millis) {
        self.exchanged_at = now;
        self.unanswered = None;
    }

    /// The leader did something, though perhaps not what is overdue.
    pub fn hear_progress(&mut self) {
        self.unanswered = None;
    }

    pub fn inherit(&mut self, before: &mut Self) {
        self.takeovers = std::mem::take(&mut before.takeovers);
    }

    pub fn note_takeover(&mut self, now: Millis) {
        self.takeovers.retain(|at| now - at < STORM);
        self.takeovers.push(now);
    }

    /// `expected` is when the next result is due, and `rank` this tab's turn.
    pub fn advance(
        &mut self,
        cx: &mut Context,
        expected: Option<Millis>,
        rank: usize,
    ) -> Option<Alarm> {
        let (now, rank) = (cx.now(), rank as Millis);
        let turns = rank.min(MAX_TURNS_TO_ASK);
        let Some(unanswered) = &mut self.unanswered else {
            if !cx.reached(expected?.max(self.exchanged_at) + GRACE + turns * STAGGER) {
                return None;
            }
            let recent = self.takeovers.iter().filter(|at| now - **at < STORM).count();
            let patience = PATIENCE << recent.saturating_sub(1).min(4);
            let take_over_at = now + patience + (rank - turns) * STAGGER;
            self.unanswered = Some(Unanswered { take_over_at, postponed: false });
            return self.nudge(cx);
        };
        if !cx.reached(unanswered.take_over_at) {
            let again = cx.reached(self.exchanged_at + GRACE + turns * STAGGER);
            return if again { self.nudge(cx) } else { None };
        }
        if now - unanswered.take_over_at > PUNCTUAL && !unanswered.postponed {
            *unanswered = Unanswered { take_over_at: now + GRACE, postponed: true };
            return self.nudge(cx);
        }
        self.reassure(now);
        cx.reached(now + GRACE);
        Some(Alarm::TakeOver)
    }

    fn nudge(&mut self, cx: &mut Context) -> Option<Alarm> {
        self.exchanged_at = cx.now();
        cx.reached(cx.now() + GRACE);
        cx.reached(self.unanswered.as_ref()?.take_over_at);
        Some(Alarm::Nudge)
    }
}
