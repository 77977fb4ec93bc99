//! Tells the user once, in one tab, of what has newly gone wrong.
//!
//! Any tab reports what it sees, and storage works out what is new. The tab that takes a notice
//! from there shows it. Hidden tabs give visible ones a head start and then take it themselves, so
//! presence can delay a notice and never suppress it.

use crate::{
    context::Context,
    error::StorageError,
    id::Ticket,
    io::Event,
    replica::Replica,
    storage::{Notice, NoticeEdit, NotificationLog, Operation, Outcome},
    time::{Duration, Instant, millis, secs},
    wire::Collection,
};

const HEAD_START: Duration = millis(1_500);
const READ_INTERVALS: (Duration, Duration) = (millis(50), secs(30));

pub(crate) struct Notices {
    pub replica: Replica<NoticeEdit>,
    log: NotificationLog,
    /// Since when this tab has known of pending notices.
    pending_since: Option<Instant>,
}

impl Default for Notices {
    fn default() -> Self {
        Self {
            replica: Replica::new(Collection::Notices),
            log: NotificationLog::default(),
            pending_since: None,
        }
    }
}

impl Notices {
    pub(crate) fn are_enabled(&self) -> bool {
        self.log.is_enabled
    }

    pub(crate) fn forget(&mut self, endpoint: &String) {
        if self.log.pending.iter().any(|(_, notice)| notice.endpoints.contains(endpoint)) {
            self.replica.edit(NoticeEdit::Forget(endpoint.clone()));
        }
    }

    /// `defers` is whether another tab seems better placed to show a notice.
    pub(crate) fn advance(&mut self, cx: &mut Context, defers: impl FnOnce() -> bool) {
        self.go_alone_if_blocked(cx);
        if self.log.pending.is_empty() {
            self.pending_since = None;
        } else if self.replica.edits.is_empty() {
            let since = *self.pending_since.get_or_insert(cx.now());
            if !defers() || cx.reached(since + HEAD_START) {
                self.replica.edit(NoticeEdit::Take);
                self.go_alone_if_blocked(cx);
            }
        }
        self.replica.advance(cx, READ_INTERVALS, Operation::Notices);
    }

    pub(crate) fn stored(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, StorageError>,
    ) {
        let Some(edits) = self.replica.answered(cx, ticket, answer.is_ok()) else { return };
        match answer {
            Ok(Outcome::Notices(log, taken)) => {
                self.log.clone_from(log);
                tell(cx, taken.clone());
            }
            _ => self.go_alone(cx, edits),
        }
    }

    fn go_alone_if_blocked(&mut self, cx: &mut Context) {
        let edits = self.replica.abandon_if_blocked(cx);
        self.go_alone(cx, edits);
    }

    /// Without storage a tab goes by its own copy: twice is a cost, and never is a failure.
    fn go_alone(&mut self, cx: &mut Context, edits: Vec<NoticeEdit>) {
        let taken = self.log.apply(edits, cx.clock.wall());
        tell(cx, taken);
    }
}

fn tell(cx: &mut Context, taken: Vec<Notice>) {
    if !taken.is_empty() {
        cx.tell(Event::Notices(taken));
    }
}
