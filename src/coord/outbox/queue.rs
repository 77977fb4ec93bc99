//! The stored outbox, and every change that can be made to it.

use std::{cell::Cell, rc::Rc};

use serde::{Deserialize, Serialize};

use super::{Draft, Item, State};
use crate::{
    coord::{TabId, sessions::Owner},
    model::Millis,
    source::Verdict,
};

pub const MAX_ITEMS: usize = 2_000;
/// Of deliveries, and of discarded actions.
const MAX_REMEMBERED: usize = 20;
const MAX_SUMMARY: usize = 300;
const FIRST_BACKOFF: Millis = 500;
const MAX_BACKOFF: Millis = 30_000;
const SENDER_GONE: &str = "The tab that was sending it stopped before a reply came.";
const STORAGE_CLEARED: &str = "This browser's storage was cleared before it was known to be sent.";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    /// In the order of their acceptance.
    pub items: Vec<Item>,
    /// The latest deliveries, newest first.
    pub sent: Vec<Receipt>,
    /// The latest that were discarded, newest first, so that this can be undone.
    pub discarded: Vec<Item>,
    /// What was once found in place of a queue. It is kept until the user discards it.
    pub unreadable: Option<String>,
    /// Unset until it is first written.
    pub(super) version: Option<Version>,
    /// The newest copy of a lost queue that it has taken actions from.
    restored: Option<Version>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Version {
    /// Tells a queue from the one that storage held before it was cleared.
    pub created_at: Millis,
    /// One more with each write.
    pub revision: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub key: String,
    /// The id of the source that took it.
    pub source: String,
    pub title: String,
    /// The start of what was sent.
    pub summary: Option<String>,
    pub owner: Option<Owner>,
    pub at: Millis,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Void after the wall time given. The tab takes that back when it tells its user that the action
    /// was not stored, which holds whatever the clock does until the transaction runs.
    Add(Box<Item>, Rc<Cell<Millis>>),
    /// Sends an item that needs the user, or is backing off, now and as this owner.
    Retry(Seen, Option<Owner>),
    Discard(Seen),
    UndoDiscard(String),
    DiscardUnreadable,
    /// Drops the receipts and discarded actions of a source, which tell what its last user did.
    ForgetHistory(String),
    /// The actions of this source that were asked for by then wait for a person.
    Hold(String, Millis),
    /// The connection is back, so backoffs end.
    Hurry,
    /// A tab's copy. If storage has lost that queue, its actions are put back.
    Restore(Rc<Queue>),
    Begin(Leg),
    /// Prolongs the claim of a sender that no election fences.
    Renew(Leg),
    /// With the percentage of the backoff to keep.
    Settle(Leg, Verdict, u8),
}

/// An action as the user saw it. Their decision does not extend to an attempt made since.
#[derive(Clone, Debug)]
pub struct Seen {
    pub key: String,
    pub attempts: u32,
}

/// Names one attempt.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub key: String,
    pub carrier: TabId,
    pub attempt: u32,
    /// That of its source. A claim lasts twice as long.
    pub timeout: Millis,
    /// Sending it twice does no harm.
    pub may_repeat: bool,
}

impl Edit {
    /// Whether only the leader may make it. The verdict on a request that cannot be repeated is
    /// known to its sender alone, so it is taken from any tab, for that one attempt.
    pub fn is_fenced(&self) -> bool {
        matches!(self, Self::Begin(_) | Self::Settle(Leg { may_repeat: true, .. }, ..))
    }

    /// Whether losing it in a power cut would lose an action, or send one twice.
    pub fn must_reach_disk(&self) -> bool {
        matches!(self, Self::Add(..) | Self::Begin(Leg { may_repeat: false, .. }))
    }
}

impl Leg {
    pub fn is_under_way(&self, item: &Item) -> bool {
        item.state == State::Sending && self.is_latest(item)
    }

    fn is_latest(&self, item: &Item) -> bool {
        (item.carrier, item.attempts) == (Some(self.carrier), self.attempt)
    }
}

impl Queue {
    pub fn item(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.key == key)
    }

    pub fn receipt(&self, key: &str) -> Option<&Receipt> {
        self.sent.iter().find(|receipt| receipt.key == key)
    }

    pub(super) fn knows(&self, key: &str) -> bool {
        self.receipt(key).is_some()
            || self.items.iter().chain(&self.discarded).any(|item| item.key == key)
    }

    /// Whether `copy` has actions, and is of a queue that storage no longer holds.
    pub(super) fn has_replaced(&self, copy: &Self) -> bool {
        let created_at = |queue: &Self| queue.version.map(|version| version.created_at);
        !copy.items.is_empty() && created_at(self) != created_at(copy)
    }

    /// `is_fenced` is whether an election decides who sends.
    pub(in crate::coord) fn apply_all(
        &mut self,
        edits: impl Iterator<Item = Edit>,
        wall: Millis,
        is_fenced: bool,
    ) {
        let version = self.version.get_or_insert(Version { created_at: wall, revision: 0 });
        version.revision = version.revision.wrapping_add(1);
        edits.for_each(|edit| self.apply(edit, wall, is_fenced));
        self.items.retain(|item| !(item.is_sequel && item.needs_user()));
    }

    fn apply(&mut self, edit: Edit, wall: Millis, is_fenced: bool) {
        match edit {
            Edit::Add(item, deadline) => {
                let is_timely = wall <= deadline.get();
                if is_timely && !self.knows(&item.key) && self.items.len() < MAX_ITEMS {
                    self.items.push(*item);
                }
            }
            Edit::Retry(seen, owner) => self.retry(&seen, owner, wall),
            Edit::Discard(Seen { key, attempts }) => {
                let has_left =
                    |item: &Item| item.state == State::Sending && item.attempts > attempts;
                if let Some(item) = take(&mut self.items, |item| item.key == key && !has_left(item))
                {
                    remember(&mut self.discarded, item);
                }
            }
            Edit::UndoDiscard(key) => {
                if let Some(item) = take(&mut self.discarded, |item| item.key == key) {
                    let later = self.items.iter().position(|other| other.asked_at > item.asked_at);
                    self.items.insert(later.unwrap_or(self.items.len()), item);
                }
            }
            Edit::DiscardUnreadable => self.unreadable = None,
            Edit::ForgetHistory(source) => {
                self.sent.retain(|receipt| receipt.source != source);
                self.discarded.retain(|item| item.draft.source.0 != source);
            }
            Edit::Hold(source, until) => {
                for item in self.items.iter_mut().filter(|item| item.draft.source.0 == source) {
                    item.is_held |= item.asked_at <= until && !item.needs_user();
                }
            }
            Edit::Hurry => {
                let backing_off =
                    self.items.iter_mut().filter(|item| item.state == State::BackingOff);
                backing_off.for_each(|item| item.pause = 0);
            }
            Edit::Restore(copy) => self.restore(&copy, wall),
            Edit::Begin(leg) => self.begin(&leg, wall, is_fenced),
            Edit::Renew(leg) => {
                if let Some(item) = self.item_mut(&leg.key).filter(|item| leg.is_under_way(item)) {
                    item.since = wall;
                }
            }
            Edit::Settle(leg, verdict, stretch) => self.settle(&leg, verdict, stretch, wall),
        }
    }

    fn item_mut(&mut self, key: &str) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.key == key)
    }

    fn retry(&mut self, seen: &Seen, owner: Option<Owner>, wall: Millis) {
        if let Some(item) = self.item_mut(&seen.key)
            && item.attempts == seen.attempts
            && !matches!(item.state, State::Sending | State::Limited)
            && item.owner.as_ref().is_none_or(|own| own.may_pass_to(owner.as_ref()))
        {
            item.is_in_doubt &= item.state != State::Unknown;
            item.skips_probe = item.state == State::BackingOff;
            (item.asked_at, item.owner, item.is_held) = (wall, owner, false);
            item.enter(State::Waiting, wall, 0);
        }
    }

    /// A copy may lag behind what was sent or discarded, so nothing in it goes by itself.
    fn restore(&mut self, copy: &Self, wall: Millis) {
        let Some(version) = copy.version.filter(|_| self.has_replaced(copy)) else { return };
        let is_older = |restored: Version| {
            restored.created_at != version.created_at || restored.revision < version.revision
        };
        if !self.restored.is_none_or(is_older) {
            return;
        }
        let mut lost: Vec<Item> =
            copy.items.iter().filter(|item| !self.knows(&item.key)).cloned().collect();
        for item in lost.iter_mut().filter(|item| !item.needs_user()) {
            item.cause = Some(STORAGE_CLEARED.into());
            item.enter(State::Unknown, wall, 0);
        }
        self.items.splice(..0, lost);
        self.restored = Some(version);
    }

    fn begin(&mut self, leg: &Leg, wall: Millis, is_fenced: bool) {
        let Some(item) = self.item_mut(&leg.key) else { return };
        // The courier chose it from a copy, which may be old.
        if item.needs_user() || item.attempts >= leg.attempt || item.wait(wall, is_fenced) > 0 {
            return;
        }
        if item.may_have_acted() && !leg.may_repeat {
            if item.state == State::Sending {
                item.cause = Some(SENDER_GONE.into());
            }
            return item.enter(State::Unknown, wall, 0);
        }
        item.is_in_doubt = item.may_have_acted();
        if item.must_ask(wall) {
            return item.enter(State::Overdue, wall, 0);
        }
        (item.attempts, item.carrier, item.skips_probe) = (leg.attempt, Some(leg.carrier), false);
        item.enter(State::Sending, wall, 2 * leg.timeout);
    }

    fn settle(&mut self, leg: &Leg, verdict: Verdict, stretch: u8, wall: Millis) {
        if verdict == Verdict::Done {
            let is_it = |item: &Item| item.key == leg.key;
            let item = take(&mut self.items, is_it).or_else(|| take(&mut self.discarded, is_it));
            return item.into_iter().for_each(|item| self.delivered(item, leg, wall));
        }
        // A sender that was given up for dead may yet say what happened.
        let is_open = |item: &&mut Item| matches!(item.state, State::Sending | State::Unknown);
        let item = self.item_mut(&leg.key).filter(is_open).filter(|item| leg.is_latest(item));
        let Some(item) = item else { return };
        item.cause = verdict.cause().map(Into::into);
        item.is_in_doubt |= matches!(verdict, Verdict::Unknown(..) | Verdict::Unconfirmed(_));
        let asked = match verdict {
            // Later actions have gone ahead of it meanwhile, so it may no longer be wanted.
            Verdict::Again(..) if item.state == State::Unknown => {
                return item.enter(State::Failed, wall, 0);
            }
            Verdict::Again(_, asked) => asked,
            Verdict::Unknown(_, asked) if leg.may_repeat => asked,
            Verdict::Refused(_) => return item.enter(State::Failed, wall, 0),
            _ => return item.enter(State::Unknown, wall, 0),
        };
        let doubled = FIRST_BACKOFF << item.attempts.saturating_sub(1).min(20);
        let backoff = doubled.min(MAX_BACKOFF) * Millis::from(stretch) / 100;
        match asked {
            Some(pause) => item.enter(State::Limited, wall, pause.max(backoff)),
            None => item.enter(State::BackingOff, wall, backoff),
        }
    }

    fn delivered(&mut self, item: Item, leg: &Leg, wall: Millis) {
        if item.is_sequel {
            return;
        }
        let Item { key, draft, owner, attempts, .. } = item;
        let receipt = Receipt {
            key: key.clone(),
            source: draft.source.0.clone(),
            title: draft.title.clone(),
            summary: Some(
                draft.errand.summary(&draft.source.0).chars().take(MAX_SUMMARY).collect(),
            ),
            owner: owner.clone(),
            at: wall,
        };
        remember(&mut self.sent, receipt);
        if let Some(errand) = draft.errand.sequel().filter(|_| attempts > 1) {
            let sequel = Item::new(key, Draft { errand, ..draft }, owner, wall);
            self.items.push(Item { is_sequel: true, pause: leg.timeout, ..sequel });
        }
    }
}

fn take(items: &mut Vec<Item>, is_it: impl Fn(&Item) -> bool) -> Option<Item> {
    items.iter().position(is_it).map(|place| items.remove(place))
}

fn remember<T>(latest: &mut Vec<T>, newest: T) {
    latest.truncate(MAX_REMEMBERED - 1);
    latest.insert(0, newest);
}
