//! One tab's hold on a document that all tabs share through storage.
//!
//! A tab never writes its own copy back. It sends edits, a transaction applies them to whatever is
//! stored, and the answer is the new copy. A message only tells the others to read again.

use super::{Message, Ticket, clock::LONG_AGO, context::Context, store::Transaction};
use crate::model::{Millis, keyword};

const RETRY_AFTER: Millis = 2_000;
/// Without a channel, reading is the only way to hear of other tabs' edits.
const RESYNC_ALONE: Millis = 1_000;

keyword! {
    pub enum Document {
        Outbox = "outbox",
        Sessions = "sessions",
        Notices = "notices",
        Records = "records",
    }
}

pub(super) struct Mirror<Edit> {
    document: Document,
    /// Those that storage has yet to take, oldest first.
    pub edits: Vec<Edit>,
    /// The one transaction under way, and how many of the edits it carries.
    under_way: Option<(Ticket, usize)>,
    write_at: Millis,
    /// When the last transaction began.
    synced_at: Millis,
    is_doubted: bool,
}

impl<Edit: Clone> Mirror<Edit> {
    pub fn new(document: Document) -> Self {
        Self {
            document,
            edits: Vec::new(),
            under_way: None,
            write_at: LONG_AGO,
            synced_at: LONG_AGO,
            is_doubted: true,
        }
    }

    pub fn edit(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.write_at = LONG_AGO;
    }

    /// The stored document may have changed.
    pub fn doubt(&mut self) {
        self.is_doubted = true;
    }

    /// The page stops, and will not hear the answer. Its edits are sent again when it wakes, so
    /// each must do no harm if it is applied twice.
    pub fn interrupt(&mut self) {
        (self.under_way, self.is_doubted) = (None, true);
    }

    /// Writes the edits, or reads: `gap` after the last transaction if there is a doubt, and
    /// otherwise after `resync`, since a tab can die between its commit and its message.
    pub fn advance(
        &mut self,
        cx: &mut Context,
        (gap, resync): (Millis, Millis),
        transaction: impl FnOnce(Vec<Edit>) -> Transaction,
    ) {
        if self.under_way.is_some() {
            return;
        }
        let resync = if cx.has_channel { resync } else { RESYNC_ALONE };
        let edits = if !self.edits.is_empty() && cx.reached(self.write_at) {
            self.edits.clone()
        } else if cx.reached(self.synced_at + if self.is_doubted { gap } else { resync }) {
            Vec::new()
        } else {
            return;
        };
        (self.synced_at, self.is_doubted) = (cx.now(), false);
        let count = edits.len();
        self.under_way = Some((cx.store(transaction(edits)), count));
    }

    /// The edits in the transaction that is under way, if that is the one.
    pub fn carried_by(&self, ticket: Ticket) -> &[Edit] {
        let count = self.under_way.filter(|(own, _)| *own == ticket).map_or(0, |(_, count)| count);
        &self.edits[..count]
    }

    /// The edits that the transaction carried, if it was this mirror's.
    pub fn answered(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        is_stored: bool,
    ) -> Option<Vec<Edit>> {
        let (_, count) = self.under_way.take_if(|(own, _)| *own == ticket)?;
        if is_stored && count > 0 {
            cx.broadcast(Message::Changed(self.document));
        }
        Some(self.edits.drain(..count).collect())
    }

    /// All edits so far, while storage is blocked. Those in the blocked transaction may yet be stored.
    pub fn abandon_if_blocked(&mut self, cx: &mut Context) -> Vec<Edit> {
        let Some((_, count)) = self.under_way.as_mut().filter(|(own, _)| cx.is_blocked(*own))
        else {
            return Vec::new();
        };
        *count = 0;
        std::mem::take(&mut self.edits)
    }

    /// Takes back edits that storage failed to take, to try them again after a pause.
    pub fn retry(&mut self, cx: &Context, mut edits: Vec<Edit>) {
        if !edits.is_empty() {
            if self.edits.is_empty() {
                self.write_at = cx.now() + RETRY_AFTER;
            }
            edits.append(&mut self.edits);
            self.edits = edits;
        }
    }
}
