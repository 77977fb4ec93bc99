//! Tells the user how actions are getting on, and takes back what is no longer true.

use std::rc::Rc;

use super::{Item, Queue, State, news};
use crate::{
    coord::{context::Context, sessions::Sessions},
    model::{Duration, Map},
};

#[derive(Clone, Debug, PartialEq)]
pub struct ActionNews {
    pub key: String,
    pub title: String,
    pub progress: Progress,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Storage is slow to commit it.
    Saving,
    Accepted,
    /// To the source with this id.
    Delivered(String),
    /// These three wait for a person, and carry their cause.
    Failed(String),
    Unknown(String),
    Overdue(String),
    /// It was discarded, or is not this user's to see.
    Gone,
}

/// The actions that this tab has asked for or retried, and those that every tab must show.
#[derive(Default)]
pub(super) struct Followed {
    /// What was last said of each, and at which attempt.
    told: Map<String, Option<(Progress, u32)>>,
    /// The queue and the revision of the sign-ins that this was worked out from.
    seen: Option<(Rc<Queue>, u64)>,
}

impl Followed {
    pub fn follow(&mut self, key: &str) {
        self.told.get_or_insert_with(key.into(), || None);
        self.seen = None;
    }

    pub fn tell(&mut self, cx: &mut Context, queue: &Rc<Queue>, sessions: &Sessions) {
        let is_seen = |(seen, revision): &(Rc<Queue>, u64)| {
            Rc::ptr_eq(seen, queue) && *revision == sessions.revision
        };
        if self.seen.as_ref().is_some_and(is_seen) {
            return;
        }
        self.seen = Some((queue.clone(), sessions.revision));
        let mut tell = |key: &str, title: &str, progress| cx.emit(news(key, title, progress));
        let mut ended = std::mem::take(&mut self.told);
        let mut changed = Vec::new();
        for item in queue.items.iter().filter(|item| !item.is_sequel) {
            let concerns_all = matches!(item.state, State::Unknown | State::Overdue);
            if (concerns_all || ended.contains_key(&item.key))
                && sessions.may_show(&item.draft.source.0, item.owner.as_ref())
            {
                // A second failure is news, and a second wait is not.
                let now = (progress(item), if item.needs_user() { item.attempts } else { 0 });
                if ended.remove(&item.key).flatten().as_ref() != Some(&now) {
                    changed.push((item, now.0.clone()));
                }
                self.told.insert(item.key.clone(), Some(now));
            }
        }
        for key in ended.keys() {
            let receipt = queue.receipt(key);
            match receipt.filter(|sent| sessions.may_show(&sent.source, sent.owner.as_ref())) {
                Some(receipt) => {
                    tell(key, &receipt.title, Progress::Delivered(receipt.source.clone()))
                }
                None => tell(key, "", Progress::Gone),
            }
        }
        changed
            .into_iter()
            .for_each(|(item, progress)| tell(&item.key, &item.draft.title, progress));
    }
}

fn progress(item: &Item) -> Progress {
    let cause = item.cause.clone().unwrap_or_default();
    match item.state {
        State::Failed => Progress::Failed(cause),
        State::Unknown => Progress::Unknown(cause),
        State::Overdue if item.is_held => Progress::Overdue(
            "It is from before access was denied, and is sent only if you say so.".into(),
        ),
        State::Overdue => Progress::Overdue(format!(
            "It has waited longer than {}, and is sent only if you say so.",
            Duration(item.draft.max_age)
        )),
        _ => Progress::Accepted,
    }
}
