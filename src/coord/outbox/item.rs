//! One action in the outbox.

use serde::{Deserialize, Serialize};

use crate::{
    coord::{TabId, sessions::Owner},
    model::{Duration, Millis, keyword},
    source::Errand,
};

/// What a user asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    /// As [`Query::origin_of`](crate::source::Query::origin_of) writes it. The request is made from
    /// the sender's config, so a stored action can reach no address that is not in it.
    pub source: (String, String),
    pub errand: Errand,
    pub invalidates: Vec<String>,
    pub max_age: Millis,
    /// How long the server may take, where the config says.
    pub timeout: Option<Millis>,
}

keyword! {
    pub enum State {
        Waiting = "waiting",
        Sending = "sending",
        BackingOff = "backing-off",
        /// The server asked for the pause, so nothing cuts it short.
        Limited = "limited",
        Failed = "failed",
        /// It may or may not have had its effect, and only a person may send it again.
        Unknown = "unknown",
        /// It waited past its age or is held, and the user must say whether it is still wanted.
        Overdue = "overdue",
    }
}

/// Its times are by the wall clock, since it outlives every tab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Its name, and its `Idempotency-Key` for life.
    pub key: String,
    pub draft: Draft,
    /// Unset if its source has no sign-in.
    pub owner: Option<Owner>,
    /// When the user last asked for it.
    pub asked_at: Millis,
    pub attempts: u32,
    pub state: State,
    /// When the state began, and for how long it holds the next attempt back.
    pub since: Millis,
    pub pause: Millis,
    /// The tab that made the latest attempt, and why that did not succeed.
    pub carrier: Option<TabId>,
    pub cause: Option<String>,
    /// It cleans up after another action. Nobody sees it, and nothing waits behind it.
    pub is_sequel: bool,
    /// Some attempt may have had its effect.
    pub is_in_doubt: bool,
    /// The user wants the next attempt made even if the server seems to be down.
    pub skips_probe: bool,
    /// Its source has denied access since, so it might be sent as somebody else.
    pub is_held: bool,
}

impl Item {
    pub fn new(key: String, draft: Draft, owner: Option<Owner>, wall: Millis) -> Self {
        Self {
            key,
            draft,
            owner,
            asked_at: wall,
            attempts: 0,
            state: State::Waiting,
            since: wall,
            pause: 0,
            carrier: None,
            cause: None,
            is_sequel: false,
            is_in_doubt: false,
            skips_probe: false,
            is_held: false,
        }
    }

    pub fn needs_user(&self) -> bool {
        matches!(self.state, State::Failed | State::Unknown | State::Overdue)
    }

    /// Whether an attempt that begins now would be a repeat. One that is still marked as sending
    /// has lost its sender.
    pub(super) fn may_have_acted(&self) -> bool {
        self.is_in_doubt || self.state == State::Sending
    }

    pub(super) fn must_ask(&self, wall: Millis) -> bool {
        self.is_held || wall.abs_diff(self.asked_at) > self.draft.max_age.unsigned_abs()
    }

    /// How long until the next attempt. A leader does not wait for an attempt that another tab
    /// began, since that tab is fenced out.
    pub fn wait(&self, wall: Millis, is_fenced: bool) -> Millis {
        let elapsed = wall.saturating_sub(self.since);
        // After the clock is set back, how long it has waited cannot be known.
        if elapsed < 0 || (is_fenced && self.state == State::Sending) {
            return 0;
        }
        self.pause.saturating_sub(elapsed).clamp(0, Duration::MAX.0)
    }

    pub(super) fn enter(&mut self, state: State, wall: Millis, pause: Millis) {
        (self.state, self.since, self.pause) = (state, wall, pause);
    }
}
