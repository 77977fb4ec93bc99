//! Actions that are stored before they count as accepted, and kept until a server has answered.
//!
//! Any tab adds to the queue and shows it. The [`Courier`] of one tab sends it.

mod courier;
pub(super) mod format;
mod item;
mod queue;
mod trip;

use std::rc::Rc;

pub(super) use courier::{Courier, Licence};
pub use item::{Draft, Item, State};
pub use queue::{Edit, Queue, Receipt};

use super::{
    Effect, News, Ticket,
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

/// An action of this tab's, until its user has been told how it ended.
struct Submission {
    key: String,
    /// Until it is accepted: the caller's name for it, and when to give up.
    awaits: Option<(u32, Millis)>,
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
}

impl Default for Outbox {
    fn default() -> Self {
        Self {
            queue: Rc::default(),
            changed_at: 0,
            is_newer: false,
            mirror: Mirror::new(Document::Outbox),
            submissions: Vec::new(),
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
        let item = Item::new(key.clone(), draft, owner, wall);
        self.mirror.edit(Edit::Add(item.into(), wall + ACCEPT_WITHIN));
        self.submissions.push(Submission { key, awaits: Some((id, cx.now() + 2 * ACCEPT_WITHIN)) });
    }

    /// After a stall or a sleep, storage gets the time to say what became of new actions.
    pub fn forgive(&mut self, cx: &Context) {
        let awaited = self.submissions.iter_mut().flat_map(|submission| &mut submission.awaits);
        awaited.for_each(|(_, deadline)| *deadline = cx.now() + 2 * ACCEPT_WITHIN);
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
    pub fn advance(&mut self, cx: &mut Context, term: Option<Term>) {
        self.submissions.retain(|submission| match submission.awaits {
            Some((id, deadline)) if cx.reached(deadline) => {
                cx.emit(Effect::Answer(id, Err(NO_ANSWER.into())));
                false
            }
            _ => true,
        });
        // A long queue takes a while to read, and every tab reads it.
        let gap = READ_GAP + 2 * self.queue.items.len() as Millis;
        self.mirror.advance(cx, (gap, RESYNC), |edits| Transaction::Outbox(term, edits));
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
                // A verdict that is dropped would cost the server another request.
                let verdicts = edits.iter().filter(|edit| matches!(edit, Edit::Settle(..)));
                self.mirror.retry(cx, verdicts.cloned().collect());
                format!("This browser's {fault}.")
            }
        };
        self.tell(cx, &edits, &refusal);
        edits
    }

    fn tell(&mut self, cx: &mut Context, answered: &[Edit], refusal: &str) {
        let queue = &self.queue;
        self.submissions.retain_mut(|Submission { key, awaits }| {
            let item = queue.item(key).filter(|item| !item.is_sequel);
            let receipt = queue.sent.iter().find(|receipt| receipt.key == *key);
            if let Some((id, _)) = *awaits {
                if !answered
                    .iter()
                    .any(|edit| matches!(edit, Edit::Add(item, _) if item.key == *key))
                {
                    return true;
                }
                let is_stored = item.is_some() || receipt.is_some();
                cx.emit(Effect::Answer(
                    id,
                    if is_stored { Ok(key.clone()) } else { Err(refusal.into()) },
                ));
                *awaits = None;
                if let Some(item) = item {
                    cx.emit(Effect::Tell(News::Accepted(item.draft.title.clone())));
                }
            }
            let news = match (item, receipt) {
                (Some(item), _) if item.state != State::Failed => return true,
                (Some(item), _) => {
                    News::Failed(item.draft.title.clone(), item.cause.clone().unwrap_or_default())
                }
                (None, Some(receipt)) => News::Delivered(receipt.title.clone()),
                (None, None) => return false,
            };
            cx.emit(Effect::Tell(news));
            false
        });
    }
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
