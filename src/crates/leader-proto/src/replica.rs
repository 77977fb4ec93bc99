//! One tab's replica of a collection that all tabs share through storage.
//!
//! A tab never writes its own copy back. It sends edits, a transaction applies them to whatever is
//! stored, and the answer is the new copy. A message only tells the others to read again.

use crate::{
    context::Context,
    id::Ticket,
    storage::Operation,
    time::{Duration, Instant, secs},
    wire::{Collection, Message},
};

const RETRY_AFTER: Duration = secs(2);
/// Without a channel, reading is the only way to hear of other tabs' edits.
const RESYNC_ALONE: Duration = secs(1);

pub(crate) struct Replica<Edit> {
    collection: Collection,
    /// Those that storage has yet to take, oldest first.
    pub edits: Vec<Edit>,
    /// The one transaction under way, and how many of the edits it carries.
    under_way: Option<(Ticket, usize)>,
    write_at: Instant,
    /// When the last transaction began.
    synced_at: Instant,
    is_dirty: bool,
}

impl<Edit: Clone> Replica<Edit> {
    pub(crate) fn new(collection: Collection) -> Self {
        Self {
            collection,
            edits: Vec::new(),
            under_way: None,
            write_at: Instant::LONG_AGO,
            synced_at: Instant::LONG_AGO,
            is_dirty: true,
        }
    }

    pub(crate) fn edit(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.write_at = Instant::LONG_AGO;
    }

    /// The stored collection may have changed.
    pub(crate) fn mark_dirty(&mut self) {
        self.is_dirty = true;
    }

    /// The page stops, and will not hear the answer. Its edits are sent again when it wakes, so
    /// each must do no harm if it is applied twice.
    pub(crate) fn interrupt(&mut self) {
        (self.under_way, self.is_dirty) = (None, true);
    }

    /// Writes the edits, or reads: `gap` after the last transaction if it is dirty, and
    /// otherwise after `resync`, since a tab can die between its commit and its message.
    pub(crate) fn advance(
        &mut self,
        cx: &mut Context,
        (gap, resync): (Duration, Duration),
        transaction: impl FnOnce(Vec<Edit>) -> Operation,
    ) {
        if self.under_way.is_some() {
            return;
        }
        let resync = if cx.has_channel { resync } else { RESYNC_ALONE };
        let edits = if !self.edits.is_empty() && cx.reached(self.write_at) {
            self.edits.clone()
        } else if cx.reached(self.synced_at + if self.is_dirty { gap } else { resync }) {
            Vec::new()
        } else {
            return;
        };
        (self.synced_at, self.is_dirty) = (cx.now(), false);
        let count = edits.len();
        self.under_way = Some((cx.store(transaction(edits)), count));
    }

    /// The edits that the next transaction will carry.
    pub(crate) fn waiting(&self) -> &[Edit] {
        &self.edits[self.under_way.map_or(0, |(_, count)| count)..]
    }

    /// The edits that the transaction carried, if it was this replica's.
    pub(crate) fn answered(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        is_stored: bool,
    ) -> Option<Vec<Edit>> {
        let (_, count) = self.under_way.take_if(|(own, _)| *own == ticket)?;
        if is_stored && count > 0 {
            cx.broadcast(Message::Changed(self.collection));
        }
        Some(self.edits.drain(..count).collect())
    }

    /// All edits so far, while storage is blocked. Those in the blocked transaction may yet be stored.
    pub(crate) fn abandon_if_blocked(&mut self, cx: &mut Context) -> Vec<Edit> {
        let Some((_, count)) = self.under_way.as_mut().filter(|(own, _)| cx.is_blocked(*own))
        else {
            return Vec::new();
        };
        *count = 0;
        std::mem::take(&mut self.edits)
    }

    /// Takes back edits that storage failed to take, to try them again after a pause.
    pub(crate) fn retry(&mut self, cx: &Context, mut edits: Vec<Edit>) {
        if !edits.is_empty() {
            if self.edits.is_empty() {
                self.write_at = cx.now() + RETRY_AFTER;
            }
            edits.append(&mut self.edits);
            self.edits = edits;
        }
    }
}
