//! Tells a stalled leader from a slow server, by asking it.

use crate::{
    context::Context,
    time::{Duration, Instant, millis, minutes},
};

/// How late a result may be before the leader is asked, and how often it is asked again.
const GRACE: Duration = millis(400);
/// How long it then has to answer.
const PATIENCE: Duration = millis(1_300);
/// Tabs act this far apart, so that the first one's success calls the others off.
pub(crate) const STAGGER: Duration = millis(150);
/// No tab waits for more turns than this to ask, since the answer is what excuses a slow server.
const MAX_TURNS_TO_ASK: i64 = 8;
/// Within this time, takeovers after the second each double the patience.
const TAKEOVER_WINDOW: Duration = minutes(1);
/// A timer later than this may have run ahead of an answer that is already in the queue.
const PUNCTUAL: Duration = millis(200);

#[derive(Debug, PartialEq)]
pub(crate) enum Escalation {
    Probe,
    TakeOver,
}

struct Unanswered {
    take_over_at: Instant,
    postponed: bool,
}

pub(crate) struct Watchdog {
    /// The latest probe or answer.
    exchanged_at: Instant,
    unanswered: Option<Unanswered>,
    takeovers: Vec<Instant>,
}

impl Default for Watchdog {
    fn default() -> Self {
        Self { exchanged_at: Instant::LONG_AGO, unanswered: None, takeovers: Vec::new() }
    }
}

impl Watchdog {
    /// The leader showed that it works, or this tab cannot yet know otherwise.
    pub(crate) fn reassure(&mut self, now: Instant) {
        self.exchanged_at = now;
        self.unanswered = None;
    }

    /// The leader did something, though perhaps not what is overdue.
    pub(crate) fn hear_progress(&mut self) {
        self.unanswered = None;
    }

    pub(crate) fn inherit(&mut self, before: &mut Self) {
        self.takeovers = std::mem::take(&mut before.takeovers);
    }

    pub(crate) fn note_takeover(&mut self, now: Instant) {
        self.takeovers.retain(|at| now - *at < TAKEOVER_WINDOW);
        self.takeovers.push(now);
    }

    /// `expected` is when the next result is due, and `rank` this tab's turn.
    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        expected: Option<Instant>,
        rank: i64,
    ) -> Option<Escalation> {
        let now = cx.now();
        let turns = rank.min(MAX_TURNS_TO_ASK);
        let Some(unanswered) = &mut self.unanswered else {
            if !cx.reached(expected?.max(self.exchanged_at) + GRACE + STAGGER * turns) {
                return None;
            }
            let recent = self.takeovers.iter().filter(|at| now - **at < TAKEOVER_WINDOW).count();
            let patience = PATIENCE.doubled(recent.saturating_sub(1).min(4) as u32);
            let take_over_at = now + patience + STAGGER * (rank - turns);
            self.unanswered = Some(Unanswered { take_over_at, postponed: false });
            return self.probe(cx);
        };
        if !cx.reached(unanswered.take_over_at) {
            let again = cx.reached(self.exchanged_at + GRACE + STAGGER * turns);
            return if again { self.probe(cx) } else { None };
        }
        if now - unanswered.take_over_at > PUNCTUAL && !unanswered.postponed {
            *unanswered = Unanswered { take_over_at: now + GRACE, postponed: true };
            return self.probe(cx);
        }
        self.reassure(now);
        cx.reached(now + GRACE);
        Some(Escalation::TakeOver)
    }

    fn probe(&mut self, cx: &mut Context) -> Option<Escalation> {
        self.exchanged_at = cx.now();
        cx.reached(cx.now() + GRACE);
        cx.reached(self.unanswered.as_ref()?.take_over_at);
        Some(Escalation::Probe)
    }
}
