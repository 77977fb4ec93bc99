//! Tells a stalled leader from a slow server, by asking it.

use crate::{
    context::Context,
    time::{Duration, Instant, millis, minutes},
};

/// How late a result may be before the leader is asked, and how often it is asked again.
const GRACE: Duration = millis(400);
/// How long it then has to answer.
const PATIENCE: Duration = millis(1_300);
/// Where those two would cost a second poll, a leader that has been punctual is asked this soon.
const SHORT_GRACE: Duration = millis(200);
/// It is then replaced in time for that poll, unless its result would be less late than this.
const MIN_LATENESS: Duration = millis(930);
/// What a successor needs to get the lock and send its request.
const HANDOVER: Duration = millis(70);
/// Tabs act this far apart, so that the first one's success calls the others off.
pub(crate) const STAGGER: Duration = millis(150);
/// No tab waits for more turns than this to ask, since the answer is what excuses a slow server.
const MAX_TURNS_TO_ASK: i64 = 8;
/// Within this time, takeovers after the second each double the patience.
const TAKEOVER_WINDOW: Duration = minutes(1);
/// A timer later than this may have run ahead of an answer that is already in the queue. Such a
/// timer, or such an answer, also shows that the machine is under load.
const PUNCTUAL: Duration = millis(200);

#[derive(Debug, PartialEq)]
pub(crate) enum Escalation {
    Probe,
    TakeOver,
}

/// What the leader should do next.
#[derive(Clone, Copy)]
pub(crate) struct Expectation {
    /// When its next result is due.
    pub at: Instant,
    /// The shortest at which it polls.
    pub interval: Duration,
}

struct Unanswered {
    take_over_at: Instant,
    postponed: bool,
}

pub(crate) struct Watchdog {
    /// The latest probe or answer.
    exchanged_at: Instant,
    unanswered: Option<Unanswered>,
    /// When any tab first asked, since the leader was last heard.
    probed_at: Option<Instant>,
    takeovers: Vec<Instant>,
    /// The latest late timer, late answer or takeover.
    overloaded_at: Instant,
}

impl Default for Watchdog {
    fn default() -> Self {
        Self {
            exchanged_at: Instant::LONG_AGO,
            unanswered: None,
            probed_at: None,
            takeovers: Vec::new(),
            overloaded_at: Instant::LONG_AGO,
        }
    }
}

impl Watchdog {
    /// The leader showed that it works, or this tab cannot yet know otherwise.
    pub(crate) fn reassure(&mut self, now: Instant) {
        self.exchanged_at = now;
        self.hear_progress(now);
    }

    /// The leader did something, though perhaps not what is overdue.
    pub(crate) fn hear_progress(&mut self, now: Instant) {
        self.unanswered = None;
        if self.probed_at.take().is_some_and(|at| now - at > PUNCTUAL) {
            self.overloaded_at = now;
        }
    }

    /// Another tab's counts too, so that all followers judge the answer alike.
    pub(crate) fn note_probe(&mut self, now: Instant) {
        self.probed_at.get_or_insert(now);
    }

    pub(crate) fn inherit(&mut self, before: &mut Self) {
        self.takeovers = std::mem::take(&mut before.takeovers);
        self.overloaded_at = before.overloaded_at;
    }

    pub(crate) fn note_takeover(&mut self, now: Instant) {
        self.takeovers.retain(|at| now - *at < TAKEOVER_WINDOW);
        self.takeovers.push(now);
        self.overloaded_at = now;
    }

    /// A leader that has answered since its result was due is waiting for a slow server.
    fn is_silent(&self, expected: Expectation) -> bool {
        self.exchanged_at < expected.at
    }

    /// How long to wait before asking, and how long for the answer.
    fn limits(&self, now: Instant, expected: Expectation) -> (Duration, Duration) {
        let lateness = expected.interval - HANDOVER;
        let saves_a_poll = (MIN_LATENESS..GRACE + PATIENCE).contains(&lateness);
        if saves_a_poll && self.is_silent(expected) && now - self.overloaded_at > TAKEOVER_WINDOW {
            return (SHORT_GRACE, lateness - SHORT_GRACE);
        }
        let recent = self.takeovers.iter().filter(|at| now - **at < TAKEOVER_WINDOW).count();
        (GRACE, PATIENCE.doubled(recent.saturating_sub(1).min(4) as u32))
    }

    /// `rank` is this tab's turn.
    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        expected: Option<Expectation>,
        rank: i64,
    ) -> Option<Escalation> {
        let now = cx.now();
        let turns = rank.min(MAX_TURNS_TO_ASK);
        let Some(unanswered) = &mut self.unanswered else {
            let expected = expected?;
            let (grace, _) = self.limits(now, expected);
            let ask_at = expected.at.max(self.exchanged_at) + grace + STAGGER * turns;
            if !cx.reached(ask_at) {
                return None;
            }
            // What has only just been asked for has always been due, and shows no late timer.
            if now - ask_at > PUNCTUAL && self.is_silent(expected) {
                self.overloaded_at = now;
            }
            // Anew, since this very timer may have shown load.
            let (_, patience) = self.limits(now, expected);
            let take_over_at = now + patience + STAGGER * (rank - turns);
            self.unanswered = Some(Unanswered { take_over_at, postponed: false });
            return self.probe(cx);
        };
        if !cx.reached(unanswered.take_over_at) {
            let again = cx.reached(self.exchanged_at + GRACE + STAGGER * turns);
            return if again { self.probe(cx) } else { None };
        }
        if now - unanswered.take_over_at > PUNCTUAL && !unanswered.postponed {
            (unanswered.take_over_at, unanswered.postponed) = (now + GRACE, true);
            return self.probe(cx);
        }
        self.reassure(now);
        cx.reached(now + GRACE);
        Some(Escalation::TakeOver)
    }

    fn probe(&mut self, cx: &mut Context) -> Option<Escalation> {
        self.exchanged_at = cx.now();
        self.note_probe(cx.now());
        cx.reached(cx.now() + GRACE);
        cx.reached(self.unanswered.as_ref()?.take_over_at);
        Some(Escalation::Probe)
    }
}
