//! How often tabs signal, and how long a silent one is believed.

use super::{Duration, Millis};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PresenceTimings {
    pub beat_visible: Millis,
    pub beat_hidden: Millis,
    pub suspect_after: Millis,
    pub expire_after: Millis,
    pub remove_after: Millis,
    /// Each pause between beats is longer or shorter by up to this fraction.
    pub jitter: f64,
}

impl Default for PresenceTimings {
    fn default() -> Self {
        Self {
            beat_visible: 5_000,
            beat_hidden: 15_000,
            suspect_after: 20_000,
            expire_after: 60_000,
            remove_after: 300_000,
            jitter: 0.2,
        }
    }
}

impl PresenceTimings {
    /// The longest that a healthy tab stays silent.
    pub fn longest_pause(&self) -> Millis {
        (self.beat_hidden as f64 * (1.0 + self.jitter)) as Millis
    }

    /// Refuses timings under which a healthy tab would be doubted.
    pub fn check(&self) -> Result<(), String> {
        let longest = Duration(self.longest_pause());
        let rules = [
            ((0.0..=0.5).contains(&self.jitter), "jitter must be from 0 to 0.5".into()),
            (self.beat_visible >= 100, "beat_visible must be 100ms or more".into()),
            (
                self.beat_hidden >= self.beat_visible,
                "beat_hidden must not be shorter than beat_visible".into(),
            ),
            (
                self.suspect_after > longest.0,
                format!("suspect_after must be longer than beat_hidden with its jitter, {longest}"),
            ),
            (
                self.expire_after > self.suspect_after,
                "expire_after must be longer than suspect_after".into(),
            ),
            (
                self.remove_after > self.expire_after,
                "remove_after must be longer than expire_after".into(),
            ),
        ];
        rules.into_iter().try_for_each(|(holds, rule)| if holds { Ok(()) } else { Err(rule) })
    }
}
