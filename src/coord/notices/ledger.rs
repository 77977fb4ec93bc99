//! The stored record of what the user has been told, which is what makes each notice happen once.

use serde::{Deserialize, Serialize};

use crate::{config::fingerprint, model::Millis};

const MAX_TOPICS: usize = 500;
const MAX_PENDING: usize = 100;
/// A notice that no tab was there to show within this time is no news any more.
const SHELF_LIFE: Millis = 10 * 60_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// The same for as long as the condition lasts.
    pub id: String,
    pub title: String,
    pub body: String,
    /// The page of the app that shows it.
    pub link: String,
    pub is_critical: bool,
    /// The ids of the sources whose data it tells of.
    pub sources: Vec<String>,
}

/// All that is wrong under one topic, such as the alerts of one source.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    pub topic: String,
    /// When the data was fetched, by the wall clock.
    pub as_of: Millis,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub is_enabled: bool,
    /// The least recently observed first.
    topics: Vec<Topic>,
    /// Raised and not yet shown, each with its wall time.
    pub pending: Vec<(Millis, Notice)>,
}

/// Names are hashed, so that nothing of a user's data stays behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Topic {
    name: u64,
    as_of: Millis,
    known: Vec<u64>,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Enable(bool),
    Observe(Observation),
    /// Drops what is pending about the source with this id.
    Forget(String),
    /// Takes what is pending, to show it.
    Take,
}

impl Ledger {
    /// Returns what was taken.
    pub fn apply(&mut self, edits: Vec<Edit>, wall: Millis) -> Vec<Notice> {
        let mut taken = Vec::new();
        for edit in edits {
            match edit {
                Edit::Enable(is_enabled) if is_enabled != self.is_enabled => {
                    *self = Self { is_enabled, ..Self::default() }
                }
                Edit::Observe(observation) if self.is_enabled => self.observe(observation, wall),
                Edit::Forget(source) => {
                    self.pending.retain(|(_, notice)| !notice.sources.contains(&source))
                }
                Edit::Take => {
                    let pending = self.pending.drain(..);
                    let news = pending.filter(|(at, _)| wall.saturating_sub(*at) < SHELF_LIFE);
                    taken.extend(news.map(|(_, notice)| notice));
                }
                _ => {}
            }
        }
        taken
    }

    /// The first observation of a topic raises nothing: what it finds is not new.
    fn observe(&mut self, Observation { topic, as_of, notices }: Observation, wall: Millis) {
        let name = fingerprint(&topic);
        // To become critical is news, and to stop being so is not.
        let mark = |notice: &Notice, is_critical| fingerprint(&notice.id) ^ u64::from(is_critical);
        let marks = notices
            .iter()
            .map(|notice| [false, notice.is_critical].map(|level| mark(notice, level)));
        let known = marks.flatten().collect();
        if let Some(place) = self.topics.iter().position(|topic| topic.name == name) {
            // A tab that lags must not take back what another has seen since.
            if (as_of..=wall).contains(&self.topics[place].as_of) {
                return;
            }
            let before = self.topics.remove(place).known;
            for notice in notices
                .into_iter()
                .filter(|notice| !before.contains(&mark(notice, notice.is_critical)))
            {
                self.raise(notice, wall);
            }
        } else if self.topics.len() >= MAX_TOPICS {
            self.topics.remove(0);
        }
        self.topics.push(Topic { name, as_of, known });
    }

    fn raise(&mut self, notice: Notice, wall: Millis) {
        self.pending.push((wall, notice));
        if self.pending.len() > MAX_PENDING {
            let least = self.pending.iter().position(|(_, notice)| !notice.is_critical);
            self.pending.remove(least.unwrap_or(0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_turn_for_the_worse_is_news() {
        let mut ledger = Ledger { is_enabled: true, ..Ledger::default() };
        let levels =
            [Some(false), None, Some(false), Some(true), Some(true), Some(false), None, Some(true)];
        let raised = (1..).zip(levels).map(|(as_of, level)| {
            let notice = level.map(|is_critical| Notice { is_critical, ..Notice::default() });
            let seen = Observation { topic: "load".into(), as_of, notices: Vec::from_iter(notice) };
            ledger.apply(vec![Edit::Observe(seen), Edit::Take], as_of).len()
        });
        assert_eq!(raised.collect::<Vec<_>>(), [0, 0, 1, 1, 0, 0, 0, 1]);
    }
}
