//! Every change that can be made to the outbox.

use std::{cell::Cell, rc::Rc};

use super::{
    header::OutboxVersion,
    item::{MutationState, OutboxItem, Receipt, Row},
    queue::Queue,
    table::Table,
};
use crate::{
    id::TabId,
    mutation::{AnyMutation, Verdict},
    storage::session::Owner,
    time::{Duration, WallTime, millis, secs},
};

/// How many mutations may wait in the outbox.
pub const MAX_WAITING: usize = 2_000;
const MAX_SUMMARY: usize = 300;
const FIRST_BACKOFF: Duration = millis(500);
const MAX_BACKOFF: Duration = secs(30);
const SENDER_GONE: &str = "The tab that was sending it stopped before a reply came.";
const STOPPED_WHILE_STORED: &str =
    "Its tab was stopped while it was stored, and no record of it is left.";
const STORAGE_CLEARED: &str = "This browser's storage was cleared before it was known to be sent.";

#[derive(Clone, Debug)]
pub(crate) enum OutboxEdit {
    /// The tab and its transactions share the admission, so that neither decides on old news.
    Add(Box<OutboxItem>, Rc<Cell<Admission>>),
    /// Sends an item that needs the user, or is backing off, now and as this owner.
    Retry(Seen, Option<Owner>),
    Discard(Seen),
    UndoDiscard(String),
    DiscardUnreadable,
    /// Drops the receipts and discarded mutations of an endpoint, which tell what its last user did.
    ForgetHistory(String),
    /// The mutations for this endpoint that were asked for by then wait for a person.
    Hold(String, WallTime),
    /// The connection is back, so backoffs end.
    Hurry,
    /// Does nothing of its own. Any write puts back what storage has lost, and sets aside the rows
    /// that cannot be read.
    Repair,
    Begin(Claim),
    /// Prolongs the claim of a sender that no election fences.
    Renew(Claim),
    Deliver(Claim, Delivery),
    /// With the percentage of the backoff to keep.
    Fail(Claim, Verdict, u8),
}

/// Whether storage may take a new mutation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Admission {
    Until(WallTime),
    /// The user has been told that it was not stored, which holds whatever the clock does.
    Withdrawn,
    /// A transaction has begun to commit it. If a tab that wakes offers it again, it may have been
    /// sent meanwhile, and its receipt be gone.
    Committing,
}

/// A mutation as the user saw it. Their decision does not extend to an attempt made since.
#[derive(Clone, Debug)]
pub(crate) struct Seen {
    pub key: String,
    pub attempts: u32,
}

/// One tab's right to make one attempt.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Claim {
    pub key: String,
    pub sender: TabId,
    pub attempt: u32,
    /// That of its endpoint. A claim lasts twice as long.
    pub timeout: Duration,
    /// Sending it twice does no harm.
    pub is_idempotent: bool,
}

/// What only the tab that has sent a mutation can say of it.
#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    /// When the server answered.
    pub at: WallTime,
    pub summary: String,
    /// Its arguments.
    pub follow_up: Option<String>,
}

impl OutboxEdit {
    /// The attempt that it ends.
    pub(crate) fn settles(&self) -> Option<&Claim> {
        if let Self::Deliver(claim, _) | Self::Fail(claim, ..) = self { Some(claim) } else { None }
    }

    /// Whether only the leader may make it. The verdict on a request that cannot be repeated is
    /// known to its sender alone, so it is taken from any tab, for that one attempt.
    pub(crate) fn is_fenced(&self) -> bool {
        matches!(self, Self::Begin(_)) || self.settles().is_some_and(|claim| claim.is_idempotent)
    }

    /// Whether losing it in a power cut would lose a mutation, or send one twice.
    pub(crate) fn must_reach_disk(&self) -> bool {
        matches!(self, Self::Add(..) | Self::Begin(Claim { is_idempotent: false, .. }))
    }

    /// The one row that it is about.
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Add(item, _) => Some(&item.key),
            Self::Retry(Seen { key, .. }, _) | Self::Discard(Seen { key, .. }) => Some(key),
            Self::UndoDiscard(key) => Some(key),
            Self::Begin(claim) | Self::Renew(claim) => Some(&claim.key),
            _ => Some(&self.settles()?.key),
        }
    }

    pub(crate) fn needs_all_rows(&self) -> bool {
        matches!(self, Self::ForgetHistory(_) | Self::Hold(..) | Self::Hurry | Self::Repair)
            || matches!(self, Self::DiscardUnreadable)
    }
}

impl Claim {
    pub(crate) fn is_under_way(&self, item: &OutboxItem) -> bool {
        item.state == MutationState::Sending && self.is_latest(item)
    }

    fn is_latest(&self, item: &OutboxItem) -> bool {
        (item.sender, item.attempts) == (Some(self.sender), self.attempt)
    }
}

impl Table {
    /// `is_fenced` is whether an election decides who sends.
    pub(super) fn apply(&mut self, edit: OutboxEdit, wall: WallTime, is_fenced: bool) {
        match edit {
            OutboxEdit::Add(item, admission) => self.add(*item, &admission, wall),
            OutboxEdit::Retry(seen, owner) => {
                self.change(&seen.key, |item| retry(item, &seen, owner, wall))
            }
            OutboxEdit::Discard(Seen { key, attempts }) => {
                let has_left = |item: &OutboxItem| {
                    item.state == MutationState::Sending && item.attempts > attempts
                };
                if let Some(item) = self.queued(&key).filter(|item| !has_left(item)) {
                    self.put(Row::Discarded(item));
                }
            }
            OutboxEdit::UndoDiscard(key) => {
                if let Some(Row::Discarded(item)) = self.rows.get(&key) {
                    self.put(Row::Queued(item.clone()));
                }
            }
            OutboxEdit::DiscardUnreadable => self.header.unreadable = None,
            OutboxEdit::ForgetHistory(endpoint) => self.forget_history(&endpoint),
            OutboxEdit::Hold(endpoint, until) => self.change_all(|item| {
                item.is_held |= item.mutation.endpoint() == endpoint
                    && item.requested_at <= until
                    && !item.needs_user();
            }),
            OutboxEdit::Hurry => self.change_all(|item| {
                if item.state == MutationState::BackingOff {
                    item.pause = Duration::ZERO;
                }
            }),
            OutboxEdit::Repair => {}
            OutboxEdit::Begin(claim) => {
                self.change(&claim.key, |item| begin(item, &claim, wall, is_fenced))
            }
            OutboxEdit::Renew(claim) => self.change(&claim.key, |item| {
                if claim.is_under_way(item) {
                    item.since = wall;
                }
            }),
            OutboxEdit::Deliver(claim, delivery) => self.deliver(&claim, delivery, wall),
            OutboxEdit::Fail(claim, verdict, jitter) => {
                self.change(&claim.key, |item| fail(item, &claim, verdict, jitter, wall))
            }
        }
    }

    fn add(&mut self, mut item: OutboxItem, admission: &Cell<Admission>, wall: WallTime) {
        if self.header.length >= MAX_WAITING || self.rows.contains_key(&item.key) {
            return;
        }
        match admission.get() {
            Admission::Until(latest) if wall <= latest => {
                admission.set(Admission::Committing);
                self.push_back(item);
            }
            Admission::Until(_) | Admission::Withdrawn => {}
            Admission::Committing => {
                item.cause = Some(STOPPED_WHILE_STORED.into());
                item.enter(MutationState::Unknown, wall);
                self.push_back(item);
            }
        }
    }

    fn change(&mut self, key: &str, change: impl FnOnce(&mut OutboxItem)) {
        let Some(mut item) = self.queued(key) else { return };
        change(&mut item);
        if self.rows.get(key).and_then(Row::queued) != Some(&item) {
            self.put(Row::Queued(item));
        }
    }

    fn change_all(&mut self, change: impl Fn(&mut OutboxItem)) {
        let keys: Vec<String> = self.rows.keys().cloned().collect();
        keys.iter().for_each(|key| self.change(key, &change));
    }

    fn forget_history(&mut self, endpoint: &str) {
        let past = self.rows.values().filter(|row| match row {
            Row::Queued(_) => false,
            Row::Discarded(item) => item.mutation.endpoint() == endpoint,
            Row::Sent(receipt) => receipt.endpoint == endpoint,
        });
        let keys: Vec<String> = past.map(|row| row.key().into()).collect();
        keys.iter().for_each(|key| self.remove(key));
    }

    /// Puts back the mutations of a tab's `copy`, if storage has lost that outbox. A copy may lag
    /// behind what was sent or discarded, so nothing in it goes by itself.
    pub(super) fn restore(&mut self, copy: &Queue, wall: WallTime) {
        let Some(version) = copy.header.version.filter(|_| copy.is_lost_from(&self.header)) else {
            return;
        };
        let is_older = |restored: OutboxVersion| {
            restored.created_at != version.created_at || restored.revision < version.revision
        };
        if !self.header.restored.is_none_or(is_older) {
            return;
        }
        for mut item in copy.items().into_iter().rev().cloned() {
            if !item.needs_user() {
                item.cause = Some(STORAGE_CLEARED.into());
                item.enter(MutationState::Unknown, wall);
            }
            if !self.rows.contains_key(&item.key) {
                self.push_front(item);
            }
        }
        self.header.restored = Some(version);
    }

    fn deliver(&mut self, claim: &Claim, delivery: Delivery, wall: WallTime) {
        let Some(Row::Queued(item) | Row::Discarded(item)) = self.rows.get(&claim.key).cloned()
        else {
            return;
        };
        if item.is_follow_up() {
            return self.remove(&item.key);
        }
        let OutboxItem { key, mutation, owner, attempts, .. } = item;
        self.put(Row::Sent(Receipt {
            key: key.clone(),
            endpoint: mutation.endpoint().into(),
            title: mutation.title.clone(),
            summary: delivery.summary.chars().take(MAX_SUMMARY).collect(),
            owner: owner.clone(),
            at: delivery.at,
        }));
        if let Some(args) = delivery.follow_up.filter(|_| attempts > 1) {
            let (key, mutation) =
                (OutboxItem::follow_up_key(&key), AnyMutation { args, ..mutation });
            let follow_up = OutboxItem::new(key, mutation, owner, wall);
            self.push_back(OutboxItem { pause: claim.timeout, ..follow_up });
        }
    }
}

fn retry(item: &mut OutboxItem, seen: &Seen, owner: Option<Owner>, wall: WallTime) {
    if item.attempts == seen.attempts
        && !matches!(item.state, MutationState::Sending | MutationState::Limited)
        && item.owner.as_ref().is_none_or(|own| own.may_pass_to(owner.as_ref()))
    {
        item.is_in_doubt &= item.state != MutationState::Unknown;
        item.skips_health_check = item.state == MutationState::BackingOff;
        // A tab whose config lacks the sign-in names no owner, but the sender may know of one.
        item.owner = owner.or(item.owner.take());
        (item.requested_at, item.is_held) = (wall, false);
        item.enter(MutationState::Waiting, wall);
    }
}

fn begin(item: &mut OutboxItem, claim: &Claim, wall: WallTime, is_fenced: bool) {
    // The sender chose it from a copy, which may be old.
    let is_due = item.wait(wall, is_fenced) == Duration::ZERO;
    if item.needs_user() || item.attempts >= claim.attempt || !is_due {
        return;
    }
    if item.may_have_acted() && !claim.is_idempotent {
        if item.state == MutationState::Sending {
            item.cause = Some(SENDER_GONE.into());
        }
        return item.enter(MutationState::Unknown, wall);
    }
    item.is_in_doubt = item.may_have_acted();
    if item.needs_confirmation(wall) {
        return item.enter(MutationState::Overdue, wall);
    }
    item.enter(MutationState::Sending, wall);
    (item.attempts, item.sender) = (claim.attempt, Some(claim.sender));
    (item.pause, item.skips_health_check) = (claim.timeout * 2, false);
}

fn fail(item: &mut OutboxItem, claim: &Claim, verdict: Verdict, jitter: u8, wall: WallTime) {
    use MutationState::{BackingOff, Failed, Limited, Sending, Unknown};
    // A sender that was given up for dead may yet say what happened.
    if !(matches!(item.state, Sending | Unknown) && claim.is_latest(item)) {
        return;
    }
    item.cause = verdict.cause().map(Into::into);
    item.is_in_doubt |= matches!(verdict, Verdict::Unknown(..) | Verdict::Unconfirmed(_));
    let asked = match verdict {
        // Later mutations have gone ahead of it meanwhile, so it may no longer be wanted.
        Verdict::Again(..) if item.state == Unknown => return item.enter(Failed, wall),
        Verdict::Again(_, asked) => asked,
        Verdict::Unknown(_, asked) if claim.is_idempotent => asked,
        Verdict::Refused(_) => return item.enter(Failed, wall),
        _ => return item.enter(Unknown, wall),
    };
    let doubled = FIRST_BACKOFF.doubled(item.attempts.saturating_sub(1));
    item.enter(if asked.is_some() { Limited } else { BackingOff }, wall);
    item.pause = doubled.min(MAX_BACKOFF).percent(jitter).max(asked.unwrap_or_default());
}
