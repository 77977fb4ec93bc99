//! The stored record of what the user has been told, which is what makes each notice happen once.

use serde::{Deserialize, Serialize};

use crate::{
    id::fingerprint,
    time::{Duration, WallTime, minutes},
};

const MAX_TOPICS: usize = 500;
const MAX_PENDING: usize = 100;
/// A notice that no tab was there to show within this time is no news any more.
const MAX_PENDING_AGE: Duration = minutes(10);

/// Something that has gone wrong, which one tab tells the user once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// The same for as long as the condition lasts.
    pub id: String,
    /// Its heading.
    pub title: String,
    /// Its text.
    pub body: String,
    /// The page of the app that shows it.
    pub link: String,
    /// One that becomes critical is told again.
    pub is_critical: bool,
    /// The names of the endpoints whose data it tells of. It is dropped if their user changes.
    #[serde(default, rename = "sources")]
    pub endpoints: Vec<String>,
}

/// All that a tab sees wrong under one topic, such as the alerts of one server.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// What was looked at.
    pub topic: String,
    /// When the data was fetched.
    pub as_of: WallTime,
    /// What is wrong.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct NotificationLog {
    pub is_enabled: bool,
    /// The least recently observed first.
    topics: Vec<Topic>,
    /// Raised and not yet shown.
    pub pending: Vec<(WallTime, Notice)>,
}

/// Names are hashed, so that nothing of a user's data stays behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Topic {
    name: u64,
    as_of: WallTime,
    known: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(crate) enum NoticeEdit {
    Enable(bool),
    Observe(Observation),
    /// Drops what is pending about the endpoint with this id.
    Forget(String),
    /// Takes what is pending, to show it.
    Take,
}

impl NotificationLog {
    /// Returns what was taken.
    pub(crate) fn apply(&mut self, edits: Vec<NoticeEdit>, wall: WallTime) -> Vec<Notice> {
        let mut taken = Vec::new();
        for edit in edits {
            match edit {
                NoticeEdit::Enable(is_enabled) if is_enabled != self.is_enabled => {
                    *self = Self { is_enabled, ..Self::default() }
                }
                NoticeEdit::Observe(observation) if self.is_enabled => {
                    self.observe(observation, wall)
                }
                NoticeEdit::Forget(endpoint) => {
                    self.pending.retain(|(_, notice)| !notice.endpoints.contains(&endpoint))
                }
                NoticeEdit::Take => {
                    let pending = self.pending.drain(..);
                    let news = pending.filter(|(at, _)| wall - *at < MAX_PENDING_AGE);
                    taken.extend(news.map(|(_, notice)| notice));
                }
                _ => {}
            }
        }
        taken
    }

    /// The first observation of a topic raises nothing: what it finds is not new.
    fn observe(&mut self, Observation { topic, as_of, notices }: Observation, wall: WallTime) {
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

    fn raise(&mut self, notice: Notice, wall: WallTime) {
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
        let mut log = NotificationLog { is_enabled: true, ..NotificationLog::default() };
        let levels =
            [Some(false), None, Some(false), Some(true), Some(true), Some(false), None, Some(true)];
        let raised = (1..).map(WallTime::from_millis).zip(levels).map(|(as_of, level)| {
            let notice = level.map(|is_critical| Notice { is_critical, ..Notice::default() });
            let seen = Observation { topic: "load".into(), as_of, notices: Vec::from_iter(notice) };
            log.apply(vec![NoticeEdit::Observe(seen), NoticeEdit::Take], as_of).len()
        });
        assert_eq!(raised.collect::<Vec<_>>(), [0, 0, 1, 1, 0, 0, 0, 1]);
    }
}
