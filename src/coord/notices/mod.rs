//! Tells the user once, in one tab, of what has newly gone wrong.
//!
//! Any tab reports what it sees, and storage works out what is new. The tab that takes a notice
//! from there shows it. Hidden tabs give visible ones a head start and then take it themselves, so
//! presence can delay a notice and never suppress it.

pub(super) mod ledger;

pub use ledger::{Notice, Observation};

use super::{
    Effect, News, Ticket,
    context::Context,
    mirror::{Document, Mirror},
    store::{Fault, Outcome, Transaction},
};
use crate::model::Millis;
use ledger::{Edit, Ledger};

const HEAD_START: Millis = 1_500;
const PACE: (Millis, Millis) = (50, 30_000);

pub(super) struct Notices {
    pub mirror: Mirror<Edit>,
    ledger: Ledger,
    /// Since when this tab has known of pending notices.
    pending_since: Option<Millis>,
}

impl Default for Notices {
    fn default() -> Self {
        Self {
            mirror: Mirror::new(Document::Notices),
            ledger: Ledger::default(),
            pending_since: None,
        }
    }
}

impl Notices {
    pub fn are_enabled(&self) -> bool {
        self.ledger.is_enabled
    }

    pub fn forget(&mut self, source: &String) {
        if self.ledger.pending.iter().any(|(_, notice)| notice.sources.contains(source)) {
            self.mirror.edit(Edit::Forget(source.clone()));
        }
    }

    /// `defers` is whether another tab seems better placed to show a notice.
    pub fn advance(&mut self, cx: &mut Context, defers: impl FnOnce() -> bool) {
        self.go_alone_if_blocked(cx);
        if self.ledger.pending.is_empty() {
            self.pending_since = None;
        } else if self.mirror.edits.is_empty() {
            let since = *self.pending_since.get_or_insert(cx.now());
            if !defers() || cx.reached(since + HEAD_START) {
                self.mirror.edit(Edit::Take);
                self.go_alone_if_blocked(cx);
            }
        }
        self.mirror.advance(cx, PACE, Transaction::Notices);
    }

    pub fn stored(&mut self, cx: &mut Context, ticket: Ticket, answer: &Result<Outcome, Fault>) {
        let Some(edits) = self.mirror.answered(cx, ticket, answer.is_ok()) else { return };
        match answer {
            Ok(Outcome::Notices(ledger, taken)) => {
                self.ledger.clone_from(ledger);
                tell(cx, taken.clone());
            }
            _ => self.go_alone(cx, edits),
        }
    }

    fn go_alone_if_blocked(&mut self, cx: &mut Context) {
        let edits = self.mirror.abandon_if_blocked(cx);
        self.go_alone(cx, edits);
    }

    /// Without storage a tab goes by its own copy: twice is a cost, and never is a failure.
    fn go_alone(&mut self, cx: &mut Context, edits: Vec<Edit>) {
        let taken = self.ledger.apply(edits, cx.clock.wall());
        tell(cx, taken);
    }
}

fn tell(cx: &mut Context, taken: Vec<Notice>) {
    if !taken.is_empty() {
        cx.emit(Effect::Tell(News::Raised(taken)));
    }
}
