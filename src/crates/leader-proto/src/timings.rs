//! How often tabs signal, and how long a silent one is believed.

use thiserror::Error;

use crate::time::{Duration, millis, minutes, secs};

/// The pauses between a tab's heartbeats, and how others judge its silence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PresenceTimings {
    /// The pause while the tab is visible.
    pub beat_visible: Duration,
    /// The pause while it is hidden.
    pub beat_hidden: Duration,
    /// After this silence its queries are polled as if it were hidden.
    pub suspect_after: Duration,
    /// After this silence its queries stop.
    pub expire_after: Duration,
    /// After this silence it is forgotten.
    pub remove_after: Duration,
    /// Each pause is longer or shorter by up to this fraction.
    pub jitter: f64,
}

/// Timings under which a healthy tab would be doubted.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum TimingsError {
    /// The jitter is out of range.
    #[error("jitter must be from 0 to 0.5")]
    Jitter,
    /// Visible tabs would beat too often.
    #[error("beat_visible must be 100ms or more")]
    BeatVisible,
    /// Hidden tabs would beat more often than visible ones.
    #[error("beat_hidden must not be shorter than beat_visible")]
    BeatHidden,
    /// A tab would be suspected within this pause, which is a normal one.
    #[error("suspect_after must be longer than beat_hidden with its jitter, {0}")]
    SuspectAfter(Duration),
    /// A tab would expire before it is suspected.
    #[error("expire_after must be longer than suspect_after")]
    ExpireAfter,
    /// A tab would be forgotten before it expires.
    #[error("remove_after must be longer than expire_after")]
    RemoveAfter,
}

impl Default for PresenceTimings {
    fn default() -> Self {
        Self {
            beat_visible: secs(5),
            beat_hidden: secs(15),
            suspect_after: secs(20),
            expire_after: minutes(1),
            remove_after: minutes(5),
            jitter: 0.2,
        }
    }
}

impl PresenceTimings {
    /// The longest that a healthy tab stays silent.
    pub(crate) fn longest_pause(&self) -> Duration {
        self.beat_hidden.scaled(1.0 + self.jitter)
    }

    /// Checks timings that come from a config.
    pub fn check(&self) -> Result<(), TimingsError> {
        let longest = self.longest_pause();
        let rules = [
            ((0.0..=0.5).contains(&self.jitter), TimingsError::Jitter),
            (self.beat_visible >= millis(100), TimingsError::BeatVisible),
            (self.beat_hidden >= self.beat_visible, TimingsError::BeatHidden),
            (self.suspect_after > longest, TimingsError::SuspectAfter(longest)),
            (self.expire_after > self.suspect_after, TimingsError::ExpireAfter),
            (self.remove_after > self.expire_after, TimingsError::RemoveAfter),
        ];
        rules.into_iter().try_for_each(|(holds, error)| holds.then_some(()).ok_or(error))
    }
}
