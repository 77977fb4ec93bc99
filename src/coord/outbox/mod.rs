//! Actions that are stored before they count as accepted, and kept until a server has answered.
//!
//! Any tab adds to the queue and shows it. The [`Courier`] of one tab sends it.

mod courier;
pub(super) mod format;
mod item;
mod probe;
mod progress;
mod queue;
mod trip;

use std::{cell::Cell, rc::Rc};

pub(super) use courier::{Courier, Licence};
pub use item::{Draft, Item, State};
use progress::Followed;
pub use progress::{ActionNews, Progress};
pub use queue::{Edit, Queue, Receipt, Seen};

use super::{
    Effect, News, Ticket,
    clock::FAR_OFF,
    context::Context,
    mirror::{Document, Mirror},
    sessions::{Owner, Sessions},
    store::{Fault, Outcome, Term, Transaction},
};
use crate::{
    model::Millis,
    source::{Errand, Verdict},
};

/// Storage has this long to begin on a new action, and the user is told after twice as long.
const ACCEPT_WITHIN: Millis = 4_000;
const MAX_BODY_BYTES: usize = 64 << 10;
const NO_ANSWER: &str = "This browser's storage did not answer in time.";
const READ_GAP: Millis = 50;
const RESYNC: Millis = 10_000;

/// An action of this tab's that storage has yet to answer.
struct Submission {
    /// The caller's name for it.
    id: u32,
    key: String,
    title: String,
    /// Shared with its edit.
    void_after: Rc<Cell<Millis>>,
    /// When the user is told of the delay.
    deadline: Millis,
    /// Storage has begun to commit it, so it is too late to call it off.
    is_committing: bool,
}

pub(super) struct Outbox {
    /// As last read.
    pub queue: Rc<Queue>,
    /// When this tab last saw it change.
    pub changed_at: Millis,
    /// A newer build has written it, and this one must keep out.
    pub is_newer: bool,
    pub mirror: Mirror<Edit>,
    submissions: Vec<Submission>,
    followed: Followed,
}

impl Default for Outbox {
    fn default() -> Self {
        Self {
            queue: Rc::default(),
            changed_at: 0,
            is_newer: false,
            mirror: Mirror::new(Document::Outbox),
            submissions: Vec::new(),
            followed: Followed::default(),
        }
    }
}

impl Outbox {
    pub fn submit(&mut self, cx: &mut Context, id: u32, draft: Draft, owner: Option<Owner>) {
        if matches!(&draft.errand, Errand::Request { body: Some(body), .. } if body.len() > MAX_BODY_BYTES)
        {
            let cause =
                format!("Its body is larger than the limit of {} KB.", MAX_BODY_BYTES >> 10);
            return cx.emit(Effect::Answer(id, Err(cause)));
        }
        let (key, wall) = (new_key(cx), cx.clock.wall());
        let (title, deadline) = (draft.title.clone(), cx.now() + 2 * ACCEPT_WITHIN);
        let item = Item::new(key.clone(), draft, owner, wall);
        let void_after = Rc::new(Cell::new(wall + ACCEPT_WITHIN));
        self.mirror.edit(Edit::Add(item.into(), void_after.clone()));
        self.submissions.push(Submission {
            id,
            key,
            title,
            void_after,
            deadline,
            is_committing: false,
        });
    }

    pub fn retry(&mut self, seen: Seen, owner: Option<Owner>) {
        self.followed.follow(&seen.key);
        self.mirror.edit(Edit::Retry(seen, owner));
    }

    pub fn committing(&mut self, ticket: Ticket) {
        for submission in &mut self.submissions {
            submission.is_committing |= adds(self.mirror.carried_by(ticket), &submission.key);
        }
    }

    /// After a stall or a sleep, storage gets the time to say what became of new actions.
    pub fn forgive(&mut self, cx: &Context) {
        let deadline = cx.now() + 2 * ACCEPT_WITHIN;
        self.submissions.iter_mut().for_each(|submission| submission.deadline = deadline);
    }

    /// The next item of each source. Those that wait for a person let the others by.
    pub fn heads<'a>(&'a self, sessions: &Sessions) -> Vec<&'a Item> {
        let mut heads: Vec<&Item> = Vec::new();
        for item in self.queue.items.iter().filter(|item| !item.needs_user()) {
            let is_behind = |head: &&Item| {
                head.draft.source == item.draft.source && head.is_sequel == item.is_sequel
            };
            if !heads.iter().any(is_behind)
                && sessions.is_current(&item.draft.source, item.owner.as_ref())
                && !self.is_delivered(item)
            {
                heads.push(item);
            }
        }
        heads
    }

    /// Storage has yet to hear of it, and can be told in the transaction that begins the next.
    fn is_delivered(&self, item: &Item) -> bool {
        let ends_it = |edit: &Edit| matches!(edit, Edit::Settle(leg, Verdict::Done, _) if leg.key == item.key);
        self.mirror.edits.iter().any(ends_it)
    }

    /// `term` fences the courier's edits.
    pub fn advance(&mut self, cx: &mut Context, term: Option<Term>, sessions: &Sessions) {
        self.submissions.retain_mut(
            |Submission { id, key, title, void_after, deadline, is_committing }| {
                if !cx.reached(*deadline) {
                    return true;
                }
                *deadline = FAR_OFF;
                void_after.set(Millis::MIN);
                cx.emit(match is_committing {
                    true => news(key, title, Progress::Saving),
                    false => Effect::Answer(*id, Err(NO_ANSWER.into())),
                });
                *is_committing
            },
        );
        self.followed.tell(cx, &self.queue, sessions);
        // A long queue takes a while to read, and every tab reads it.
        let gap = READ_GAP + 2 * self.queue.items.len() as Millis;
        self.mirror.advance(cx, (gap, RESYNC), |mut edits| {
            // Storage may have been cleared since it was read, and the edits may be about lost actions.
            if !edits.is_empty() {
                edits.insert(0, Edit::Restore(self.queue.clone()));
            }
            Transaction::Outbox(term, edits)
        });
    }

    /// Returns the edits that storage has answered.
    pub fn stored(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, Fault>,
    ) -> Vec<Edit> {
        let Some(edits) = self.mirror.answered(cx, ticket, answer.is_ok()) else {
            return Vec::new();
        };
        let refusal = match answer {
            Ok(Outcome::Outbox { queue: Some(queue), .. })
                if edits.is_empty() && queue.has_replaced(&self.queue) =>
            {
                cx.log("storage has lost the outbox, and this tab puts it back");
                self.mirror.edit(Edit::Restore(self.queue.clone()));
                return edits;
            }
            Ok(Outcome::Outbox { queue, .. }) => {
                self.is_newer = queue.is_none();
                let queue = queue.clone().unwrap_or_default();
                if queue != self.queue {
                    (self.queue, self.changed_at) = (queue, cx.now());
                }
                match self.queue.items.len() {
                    _ if self.is_newer => {
                        "A newer version keeps the outbox. Reload this tab.".into()
                    }
                    queue::MAX_ITEMS.. => "The outbox is full.".into(),
                    _ => NO_ANSWER.into(),
                }
            }
            Ok(_) => return edits,
            Err(fault) => {
                let cause = format!("This browser's {fault}.");
                let is_kept = |edit: &&Edit| matches!(edit, Edit::Settle(..) | Edit::Restore(_));
                self.mirror.retry(cx, edits.iter().filter(is_kept).cloned().collect());
                let is_decision = |edit: &Edit| {
                    matches!(edit, Edit::Retry(..) | Edit::Discard(_) | Edit::UndoDiscard(_))
                };
                if edits.iter().any(is_decision) {
                    cx.emit(Effect::Tell(News::Failed(
                        "The outbox is unchanged".into(),
                        cause.clone(),
                    )));
                }
                cause
            }
        };
        self.answer_submissions(cx, &edits, &refusal);
        edits
    }

    fn answer_submissions(&mut self, cx: &mut Context, answered: &[Edit], refusal: &str) {
        for Submission { id, key, deadline, .. } in
            self.submissions.extract_if(.., |submission| adds(answered, &submission.key))
        {
            if self.queue.knows(&key) {
                self.followed.follow(&key);
                cx.emit(Effect::Answer(id, Ok(key)));
                continue;
            }
            if deadline == FAR_OFF {
                cx.emit(news(&key, "", Progress::Gone));
            }
            cx.emit(Effect::Answer(id, Err(refusal.into())));
        }
    }
}

fn adds(edits: &[Edit], key: &str) -> bool {
    edits.iter().any(|edit| matches!(edit, Edit::Add(item, _) if item.key == key))
}

fn news(key: &str, title: &str, progress: Progress) -> Effect {
    Effect::Tell(News::Action(ActionNews { key: key.into(), title: title.into(), progress }))
}

/// A version 4 UUID, which is what servers expect. The tab's id widens the generator's one seed.
fn new_key(cx: &mut Context) -> String {
    let (high, low) = (cx.rng.u64(..), cx.rng.u64(..) ^ cx.me.0);
    format!(
        "{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}",
        high >> 32,
        high >> 16 & 0xffff,
        high & 0xfff,
        low >> 50 | 0x8000,
        low & 0xffff_ffff_ffff
    )
}
