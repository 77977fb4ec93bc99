//! Tells the user how mutations are getting on, and takes back what is no longer true.

use indexmap::IndexMap;

use crate::{
    context::Context,
    io::{Event, Progress},
    sessions::Sessions,
    storage::{MutationState, OutboxItem, Queue, sort_by_position},
};

/// Reports the mutations that this tab has submitted or retried, and those that every tab must show.
#[derive(Default)]
pub(crate) struct ProgressReporter {
    /// What was last said of each, and at which attempt.
    told: IndexMap<String, Option<(Progress, u32)>>,
    /// Those to look at whether or not they have changed.
    newly_followed: Vec<String>,
    /// That of the sessions, which decide whose mutations may be shown.
    revision: u64,
}

impl ProgressReporter {
    pub(crate) fn follow(&mut self, key: &str) {
        self.told.entry(key.into()).or_default();
        self.newly_followed.push(key.into());
    }

    /// `changed` has the keys of the rows that have changed.
    pub(crate) fn tell(
        &mut self,
        cx: &mut Context,
        queue: &Queue,
        changed: &[String],
        sessions: &Sessions,
    ) {
        let mut keys = std::mem::take(&mut self.newly_followed);
        keys.extend_from_slice(changed);
        if std::mem::replace(&mut self.revision, sessions.revision) != sessions.revision {
            keys.extend(self.told.keys().cloned());
            keys.extend(queue.items().into_iter().map(|item| item.key.clone()));
        }
        let mut shown = Vec::new();
        for key in keys {
            let may_show = |item: &&OutboxItem| {
                !item.is_follow_up()
                    && sessions.may_show(item.mutation.endpoint(), item.owner.as_ref())
            };
            match queue.item(&key).filter(may_show) {
                Some(item) => shown.push(item),
                None => self.tell_of_end(cx, queue, &key, sessions),
            }
        }
        sort_by_position(&mut shown);
        for item in shown {
            let concerns_all =
                matches!(item.state, MutationState::Unknown | MutationState::Overdue);
            if !concerns_all && !self.told.contains_key(&item.key) {
                continue;
            }
            // A second failure is news, and a second wait is not.
            let now = Some((progress_of(item), if item.needs_user() { item.attempts } else { 0 }));
            if self.told.insert(item.key.clone(), now.clone()).flatten() != now {
                tell_progress(cx, &item.key, &item.mutation.title, progress_of(item));
            }
        }
    }

    fn tell_of_end(&mut self, cx: &mut Context, queue: &Queue, key: &str, sessions: &Sessions) {
        if self.told.swap_remove(key).is_none() {
            return;
        }
        match queue.receipt(key).filter(|it| sessions.may_show(&it.endpoint, it.owner.as_ref())) {
            Some(sent) => {
                tell_progress(cx, key, &sent.title, Progress::Delivered(sent.endpoint.clone()))
            }
            None => tell_progress(cx, key, "", Progress::Gone),
        }
    }
}

pub(super) fn tell_progress(cx: &mut Context, key: &str, title: &str, progress: Progress) {
    cx.tell(Event::Mutation { key: key.into(), title: title.into(), progress });
}

fn progress_of(item: &OutboxItem) -> Progress {
    let cause = item.cause.clone().unwrap_or_default();
    match item.state {
        MutationState::Failed => Progress::Failed(cause),
        MutationState::Unknown => Progress::Unknown(cause),
        MutationState::Overdue if item.is_held => Progress::Held,
        MutationState::Overdue => Progress::Overdue(item.mutation.max_age),
        _ => Progress::Accepted,
    }
}
