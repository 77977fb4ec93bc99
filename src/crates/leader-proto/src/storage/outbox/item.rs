//! One mutation in the outbox, and what is left of it afterwards.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::{
    id::TabId,
    mutation::AnyMutation,
    storage::session::Owner,
    time::{Duration, WallTime},
};

const FOLLOW_UP: &str = "/follow-up";

/// How far a mutation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum MutationState {
    /// It waits for its turn.
    Waiting,
    /// An attempt is under way.
    Sending,
    /// An attempt has failed, and another will follow.
    BackingOff,
    /// The same, but the server asked for the pause, so nothing cuts it short.
    Limited,
    /// The server has refused it.
    Failed,
    /// It may or may not have had its effect, and only a person may send it again.
    Unknown,
    /// It waited past its age or is held, and a person must say whether it is still wanted.
    Overdue,
}

/// A mutation that has been accepted, and not yet delivered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutboxItem {
    /// Its name, and its `Idempotency-Key` for life.
    pub key: String,
    /// Its place in the order.
    pub(crate) position: i64,
    /// What is to be sent.
    pub mutation: AnyMutation,
    /// Unset if its endpoint has no sign-in.
    pub(crate) owner: Option<Owner>,
    /// When a person last asked for it.
    pub requested_at: WallTime,
    /// How many attempts have begun.
    pub attempts: u32,
    /// How far it has come.
    pub state: MutationState,
    /// When the state began, and for how long it holds the next attempt back.
    pub(crate) since: WallTime,
    pub(crate) pause: Duration,
    /// The tab that made the latest attempt.
    pub(crate) sender: Option<TabId>,
    /// Why that did not succeed.
    pub cause: Option<String>,
    /// Some attempt may have had its effect.
    pub is_in_doubt: bool,
    /// A person wants the next attempt made even if the server seems to be down.
    pub(crate) skips_health_check: bool,
    /// Its endpoint has denied access since, so it might be sent as somebody else.
    pub is_held: bool,
}

impl OutboxItem {
    pub(crate) fn new(
        key: String,
        mutation: AnyMutation,
        owner: Option<Owner>,
        wall: WallTime,
    ) -> Self {
        Self {
            key,
            position: 0,
            mutation,
            owner,
            requested_at: wall,
            attempts: 0,
            state: MutationState::Waiting,
            since: wall,
            pause: Duration::ZERO,
            sender: None,
            cause: None,
            is_in_doubt: false,
            skips_health_check: false,
            is_held: false,
        }
    }

    /// Whether it waits for a person's decision.
    pub fn needs_user(&self) -> bool {
        use MutationState::{Failed, Overdue, Unknown};
        matches!(self.state, Failed | Unknown | Overdue)
    }

    /// When its pause ends.
    pub fn next_attempt_at(&self) -> WallTime {
        self.since + self.pause
    }

    pub(crate) fn follow_up_key(key: &str) -> String {
        format!("{key}{FOLLOW_UP}")
    }

    /// It cleans up after another mutation. Nobody sees it, and nothing waits behind it.
    pub(crate) fn is_follow_up(&self) -> bool {
        self.key.ends_with(FOLLOW_UP)
    }

    pub(crate) fn idempotency_key(&self) -> &str {
        self.key.trim_end_matches(FOLLOW_UP)
    }

    /// Whether an attempt that begins now would be a repeat. One that is still marked as sending
    /// has lost its sender.
    pub(crate) fn may_have_acted(&self) -> bool {
        self.is_in_doubt || self.state == MutationState::Sending
    }

    pub(crate) fn needs_confirmation(&self, wall: WallTime) -> bool {
        self.is_held || (wall - self.requested_at).abs() > self.mutation.max_age.abs()
    }

    /// How long until the next attempt. A leader does not wait for an attempt that another tab
    /// began, since that tab is fenced out.
    pub(crate) fn wait(&self, wall: WallTime, is_fenced: bool) -> Duration {
        // After the clock is set back, how long it has waited cannot be known.
        if wall < self.since || (is_fenced && self.state == MutationState::Sending) {
            return Duration::ZERO;
        }
        (self.next_attempt_at() - wall).clamp(Duration::ZERO, Duration::FOREVER)
    }

    pub(crate) fn enter(&mut self, state: MutationState, wall: WallTime) {
        (self.state, self.since, self.pause) = (state, wall, Duration::ZERO);
    }
}

/// A mutation that a server has taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The key that it had in the outbox.
    pub key: String,
    /// The name of the endpoint that took it.
    pub endpoint: String,
    /// Its title.
    pub title: String,
    /// The start of its summary.
    pub summary: String,
    pub(crate) owner: Option<Owner>,
    /// When it was delivered.
    pub at: WallTime,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Row {
    Queued(OutboxItem),
    /// It is kept for a while, so that this can be undone.
    Discarded(OutboxItem),
    Sent(Receipt),
}

impl Row {
    pub(crate) fn key(&self) -> &str {
        match self {
            Self::Queued(item) | Self::Discarded(item) => &item.key,
            Self::Sent(receipt) => &receipt.key,
        }
    }

    pub(crate) fn queued(&self) -> Option<&OutboxItem> {
        if let Self::Queued(item) = self { Some(item) } else { None }
    }
}
