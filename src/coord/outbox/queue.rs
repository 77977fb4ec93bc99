//! The stored outbox, and every change that can be made to it.

use serde::{Deserialize, Serialize};

use super::{Draft, Item, State};
use crate::{
    coord::{TabId, sessions::Owner},
    model::Millis,
    source::Verdict,
};

pub const MAX_ITEMS: usize = 2_000;
const MAX_RECEIPTS: usize = 20;
const FIRST_BACKOFF: Millis = 500;
const MAX_BACKOFF: Millis = 30_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    /// In the order of their acceptance.
    pub items: Vec<Item>,
    /// The latest deliveries, newest first.
    pub sent: Vec<Receipt>,
    /// What was once found in place of a queue. It is kept until the user discards it.
    pub unreadable: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub key: String,
    /// The id of the source that took it.
    pub source: String,
    pub title: String,
    pub at: Millis,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Void after the wall time given, when the user is told that it was not stored.
    Add(Box<Item>, Millis),
    /// Sends an item that needs the user, or is backing off, now and as this owner.
    Retry(String, Option<Owner>),
    Discard(String),
    DiscardUnreadable,
    /// Drops the receipts of a source, whose titles tell what its last user did.
    ForgetSent(String),
    /// The connection is back, so backoffs end.
    Hurry,
    Begin(Leg),
    /// With the percentage of the backoff to keep.
    Settle(Leg, Verdict, u8),
}

/// Names one attempt.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub key: String,
    pub carrier: TabId,
    pub attempt: u32,
    /// How long a request of it may take.
    pub timeout: Millis,
}

impl Edit {
    /// Only the tab that sends the queue makes these, and they are fenced.
    pub fn is_couriers(&self) -> bool {
        matches!(self, Self::Begin(_) | Self::Settle(..))
    }
}

impl Leg {
    pub fn is_under_way(&self, item: &Item) -> bool {
        (item.state, item.carrier, item.attempts)
            == (State::Sending, Some(self.carrier), self.attempt)
    }
}

impl Queue {
    pub fn item(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.key == key)
    }

    pub fn was_sent(&self, key: &str) -> bool {
        self.sent.iter().any(|receipt| receipt.key == key)
    }

    pub(in crate::coord) fn apply(&mut self, edit: Edit, wall: Millis, is_fenced: bool) {
        match edit {
            Edit::Add(item, deadline) => {
                let is_known = self.item(&item.key).is_some() || self.was_sent(&item.key);
                if !is_known && wall <= deadline && self.items.len() < MAX_ITEMS {
                    self.items.push(*item);
                }
            }
            Edit::Retry(key, owner) => {
                if let Some(item) = self.item_mut(&key)
                    && !matches!(item.state, State::Sending | State::Limited)
                    && item.owner.as_ref().is_none_or(|own| own.may_pass_to(owner.as_ref()))
                {
                    (item.asked_at, item.owner) = (wall, owner);
                    item.enter(State::Waiting, wall, 0);
                }
            }
            Edit::Discard(key) => self.items.retain(|item| item.key != key),
            Edit::DiscardUnreadable => self.unreadable = None,
            Edit::ForgetSent(source) => self.sent.retain(|receipt| receipt.source != source),
            Edit::Hurry => {
                let backing_off =
                    self.items.iter_mut().filter(|item| item.state == State::BackingOff);
                backing_off.for_each(|item| item.pause = 0);
            }
            Edit::Begin(leg) => self.begin(&leg, wall, is_fenced),
            Edit::Settle(leg, verdict, stretch) => self.settle(&leg, verdict, stretch, wall),
        }
        self.items.retain(|item| !(item.is_sequel && item.needs_user()));
    }

    fn item_mut(&mut self, key: &str) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.key == key)
    }

    fn begin(&mut self, leg: &Leg, wall: Millis, is_fenced: bool) {
        let Some(item) = self.item_mut(&leg.key) else { return };
        // The courier chose it from a copy, which may be old.
        if item.needs_user() || item.attempts >= leg.attempt || item.wait(wall, is_fenced) > 0 {
            return;
        }
        if wall.abs_diff(item.asked_at) > item.draft.max_age.unsigned_abs() {
            return item.enter(State::Overdue, wall, 0);
        }
        (item.attempts, item.carrier) = (leg.attempt, Some(leg.carrier));
        item.enter(State::Sending, wall, 2 * leg.timeout);
    }

    fn settle(&mut self, leg: &Leg, verdict: Verdict, stretch: u8, wall: Millis) {
        let Some(item) = self.item_mut(&leg.key) else { return };
        match verdict {
            Verdict::Done => {
                let item = item.clone();
                self.items.retain(|other| other.key != item.key);
                self.delivered(item, leg, wall);
            }
            _ if !leg.is_under_way(item) => {}
            Verdict::Refused(cause) => {
                item.cause = Some(cause);
                item.enter(State::Failed, wall, 0);
            }
            Verdict::Again(cause, asked) => {
                let doubled = FIRST_BACKOFF << item.attempts.saturating_sub(1).min(20);
                let backoff = doubled.min(MAX_BACKOFF) * Millis::from(stretch) / 100;
                item.cause = Some(cause);
                match asked {
                    Some(pause) => item.enter(State::Limited, wall, pause.max(backoff)),
                    None => item.enter(State::BackingOff, wall, backoff),
                }
            }
        }
    }

    fn delivered(&mut self, item: Item, leg: &Leg, wall: Millis) {
        if item.is_sequel {
            return;
        }
        let Item { key, draft, owner, attempts, .. } = item;
        self.sent.truncate(MAX_RECEIPTS - 1);
        let (source, title) = (draft.source.0.clone(), draft.title.clone());
        self.sent.insert(0, Receipt { key: key.clone(), source, title, at: wall });
        if let Some(errand) = draft.errand.sequel().filter(|_| attempts > 1) {
            let sequel = Item::new(key, Draft { errand, ..draft }, owner, wall);
            self.items.push(Item { is_sequel: true, pause: leg.timeout, ..sequel });
        }
    }
}
