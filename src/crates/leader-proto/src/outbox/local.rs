//! One tab's replica of the outbox, and the mutations that it submits.

use std::{cell::Cell, rc::Rc};

use super::progress::{ProgressReporter, tell_progress};
use crate::{
    clock::Stopwatch,
    context::Context,
    error::{StorageError, SubmitError},
    id::{Term, Ticket},
    io::{Effect, Event, Progress},
    mutation::AnyMutation,
    replica::Replica,
    sessions::Sessions,
    storage::{
        Admission, MAX_WAITING, Operation, OutboxChanges, OutboxEdit, OutboxItem,
        OutboxTransaction, Outcome, Owner, Queue, sort_by_position,
    },
    time::{Duration, Instant, millis, secs},
    wire::Collection,
};

/// Storage has this long to begin on a new mutation, and the user is told after twice as long.
const ACCEPT_WITHIN: Duration = secs(4);
/// While changes keep coming, a tab that does not send them reads ever more seldom, within these.
const READ_GAPS: (Duration, Duration) = (millis(50), millis(800));
const RESYNC_EVERY: Duration = secs(10);

/// A mutation of this tab's that storage has yet to answer.
struct Submission {
    caller: Ticket,
    key: String,
    title: String,
    /// Shared with its edit.
    admission: Rc<Cell<Admission>>,
    /// Unset once the user has been told of the delay.
    began: Option<Stopwatch>,
    /// The page has stopped since it was submitted, and may have missed an answer.
    was_interrupted: bool,
}

impl Submission {
    /// A refusal of the latest transaction then says nothing of what an earlier one did.
    fn may_be_stored(&self) -> bool {
        self.was_interrupted && self.admission.get() == Admission::Committing
    }
}

pub(crate) struct Outbox {
    /// As last read.
    pub queue: Rc<Queue>,
    /// When this tab last saw it change.
    pub changed_at: Instant,
    /// The rows that have changed since this list was last taken.
    pub changed_keys: Vec<String>,
    /// A newer build has written it, and this one must keep out.
    pub is_newer: bool,
    pub replica: Replica<OutboxEdit>,
    pub progress: ProgressReporter,
    submissions: Vec<Submission>,
    read_gap: Duration,
}

impl Default for Outbox {
    fn default() -> Self {
        Self {
            queue: Rc::default(),
            changed_at: Instant::START,
            changed_keys: Vec::new(),
            is_newer: false,
            replica: Replica::new(Collection::Outbox),
            progress: ProgressReporter::default(),
            submissions: Vec::new(),
            read_gap: READ_GAPS.0,
        }
    }
}

impl Outbox {
    pub(crate) fn submit(
        &mut self,
        cx: &mut Context,
        caller: Ticket,
        mutation: AnyMutation,
        owner: Option<Owner>,
    ) {
        let (key, title, wall) = (new_key(cx), mutation.title.clone(), cx.clock.wall());
        let item = OutboxItem::new(key.clone(), mutation, owner, wall);
        let admission = Rc::new(Cell::new(Admission::Until(wall + ACCEPT_WITHIN)));
        self.replica.edit(OutboxEdit::Add(item.into(), admission.clone()));
        self.submissions.push(Submission {
            caller,
            key,
            title,
            admission,
            began: Some(cx.stopwatch()),
            was_interrupted: false,
        });
    }

    pub(crate) fn interrupt(&mut self) {
        self.replica.interrupt();
        self.submissions.iter_mut().for_each(|submission| submission.was_interrupted = true);
    }

    /// The next item for each endpoint. Those that wait for a person let the others by.
    pub(crate) fn heads<'a>(&'a self, sessions: &Sessions) -> Vec<&'a OutboxItem> {
        let firsts = self.queue.lanes().iter().filter_map(|lane| {
            let item = &**lane.iter().find(|item| !self.is_delivered(item))?;
            let is_current = sessions.is_current(&item.mutation.endpoint, item.owner.as_ref());
            (is_current && !item.needs_user()).then_some(item)
        });
        let (mut firsts, mut heads) = (Vec::from_iter(firsts), Vec::<&OutboxItem>::new());
        sort_by_position(&mut firsts);
        for item in firsts {
            let is_behind = |head: &&OutboxItem| {
                head.mutation.endpoint == item.mutation.endpoint
                    && head.is_follow_up() == item.is_follow_up()
            };
            heads.extend((!heads.iter().any(is_behind)).then_some(item));
        }
        heads
    }

    /// Storage has yet to hear of it, and can be told in the transaction that begins the next. One
    /// that is already under way may be refused, and this item would then be repeated after the next.
    fn is_delivered(&self, item: &OutboxItem) -> bool {
        let mut edits = self.replica.waiting().iter();
        edits.any(|edit| matches!(edit, OutboxEdit::Deliver(claim, _) if claim.key == item.key))
    }

    /// `term` fences the sender's edits.
    pub(crate) fn advance(&mut self, cx: &mut Context, term: Option<Term>, sends: bool) {
        self.submissions.retain_mut(|submission| {
            if submission.began.take_if(|began| cx.has_waited(*began, ACCEPT_WITHIN * 2)).is_none()
            {
                return true;
            }
            let Submission { caller, key, title, admission, .. } = submission;
            // It is then too late to call it off.
            let is_committing = admission.get() == Admission::Committing;
            if is_committing {
                tell_progress(cx, key, title, Progress::Saving);
            } else {
                admission.set(Admission::Withdrawn);
                cx.emit(Effect::Submitted(*caller, Err(SubmitError::TimedOut)));
            }
            is_committing
        });
        let gap = if sends { READ_GAPS.0 } else { self.read_gap };
        self.replica.advance(cx, (gap, RESYNC_EVERY), |edits| {
            Operation::Outbox(OutboxTransaction { term, edits, copy: self.queue.clone() })
        });
    }

    /// Returns the edits that storage has answered.
    pub(crate) fn stored(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, StorageError>,
    ) -> Vec<OutboxEdit> {
        let Some(edits) = self.replica.answered(cx, ticket, answer.is_ok()) else {
            return Vec::new();
        };
        let refusal = match answer {
            Ok(Outcome::Outbox { changes: Some(changes), .. }) => {
                let is_lost = edits.is_empty() && self.queue.is_lost_from(&changes.header);
                if is_lost || changes.needs_repair {
                    cx.log("storage has lost some of the outbox, and this tab repairs it");
                    self.replica.edit(OutboxEdit::Repair);
                    return edits;
                }
                self.is_newer = false;
                self.apply(cx, changes);
                let is_full = changes.header.length >= MAX_WAITING;
                if is_full { SubmitError::OutboxFull } else { SubmitError::TimedOut }
            }
            Ok(Outcome::Outbox { changes: None, .. }) => {
                self.is_newer = true;
                let (header, rows) = Default::default();
                self.apply(
                    cx,
                    &OutboxChanges { header, rows, is_whole: true, needs_repair: false },
                );
                SubmitError::NewerFormat
            }
            Ok(_) => return edits,
            Err(error) => {
                self.failed(cx, &edits, error);
                SubmitError::Storage(error.clone())
            }
        };
        self.answer_submissions(cx, &edits, &refusal);
        edits
    }

    fn apply(&mut self, cx: &Context, changes: &OutboxChanges) {
        let news = self.queue.news(changes);
        if news.is_empty() && changes.header == self.queue.header {
            return;
        }
        let is_busy = cx.now() - self.changed_at <= self.read_gap * 2 + millis(100);
        self.read_gap =
            if is_busy { (self.read_gap * 3 / 2).min(READ_GAPS.1) } else { READ_GAPS.0 };
        let queue = Rc::make_mut(&mut self.queue);
        (queue.header, self.changed_at) = (changes.header.clone(), cx.now());
        for (key, row) in news {
            self.changed_keys.push(key.clone());
            queue.set(key, row);
        }
    }

    fn failed(&mut self, cx: &mut Context, edits: &[OutboxEdit], error: &StorageError) {
        use OutboxEdit::{Add, Discard, Repair, Retry, UndoDiscard};
        let is_in_doubt = |key: &String| {
            !self.queue.knows(key)
                && self.submissions.iter().any(|it| it.key == *key && it.may_be_stored())
        };
        let is_kept = |edit: &&OutboxEdit| match edit {
            Add(item, _) => is_in_doubt(&item.key),
            edit => edit.settles().is_some() || matches!(edit, Repair),
        };
        self.replica.retry(cx, edits.iter().filter(is_kept).cloned().collect());
        if edits.iter().any(|edit| matches!(edit, Retry(..) | Discard(_) | UndoDiscard(_))) {
            cx.tell(Event::OutboxUnchanged(error.clone()));
        }
    }

    fn answer_submissions(
        &mut self,
        cx: &mut Context,
        answered: &[OutboxEdit],
        refusal: &SubmitError,
    ) {
        let is_answered = |submission: &mut Submission| {
            adds(answered, &submission.key) && !adds(&self.replica.edits, &submission.key)
        };
        for submission in self.submissions.extract_if(.., is_answered) {
            let may_be_stored = submission.may_be_stored();
            let Submission { caller, key, admission, began, .. } = submission;
            if self.queue.knows(&key) {
                self.progress.follow(&key);
                cx.emit(Effect::Submitted(caller, Ok(key)));
                continue;
            }
            admission.set(Admission::Withdrawn);
            if began.is_none() {
                tell_progress(cx, &key, "", Progress::Gone);
            }
            let error = if may_be_stored { SubmitError::Interrupted } else { refusal.clone() };
            cx.emit(Effect::Submitted(caller, Err(error)));
        }
    }
}

fn adds(edits: &[OutboxEdit], key: &str) -> bool {
    edits.iter().any(|edit| matches!(edit, OutboxEdit::Add(item, _) if item.key == key))
}

/// A version 4 UUID, which is what servers expect. The tab's id widens the generator's one seed.
fn new_key(cx: &mut Context) -> String {
    let bits = cx.rng.u128(..) ^ u128::from(cx.me.0);
    uuid::Builder::from_random_bytes(bits.to_be_bytes()).into_uuid().to_string()
}
