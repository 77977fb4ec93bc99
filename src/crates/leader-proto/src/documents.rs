//! A tab's list of the shared documents, and its commands to storage.
//!
//! Every tab keeps the list, and reads a body only when it is asked for one.

use std::rc::Rc;

use crate::{
    context::Context,
    error::{DocumentError, StorageError},
    id::Ticket,
    io::Effect,
    replica::Replica,
    storage::{DocumentCommand, DocumentEntry, Operation, Outcome},
    time::{Duration, millis, secs},
    wire::{Collection, Message},
};

const READ_INTERVALS: (Duration, Duration) = (millis(50), secs(30));

pub(crate) struct Documents {
    /// Unset until storage has answered.
    pub list: Option<Rc<Vec<DocumentEntry>>>,
    pub replica: Replica<()>,
    /// The commands under way: the transaction's ticket, the caller's, and whether it writes.
    commands: Vec<(Ticket, Ticket, bool)>,
}

impl Default for Documents {
    fn default() -> Self {
        Self { list: None, replica: Replica::new(Collection::Documents), commands: Vec::new() }
    }
}

impl Documents {
    pub(crate) fn command(&mut self, cx: &mut Context, caller: Ticket, command: DocumentCommand) {
        let writes = command.writes();
        self.commands.push((cx.store(Operation::Documents(Some(command))), caller, writes));
    }

    pub(crate) fn advance(&mut self, cx: &mut Context) {
        self.replica.advance(cx, READ_INTERVALS, |_| Operation::Documents(None));
    }

    pub(crate) fn interrupt(&mut self, cx: &mut Context) {
        self.replica.interrupt();
        for (_, caller, _) in self.commands.drain(..) {
            cx.emit(Effect::DocumentDone(caller, Err(DocumentError::Interrupted)));
        }
    }

    pub(crate) fn stored(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, StorageError>,
    ) {
        if self.replica.answered(cx, ticket, answer.is_ok()).is_some() {
            self.list.get_or_insert_default();
        }
        let result = match answer {
            Ok(Outcome::Documents(list, body)) => {
                if self.list.as_deref() != Some(list) {
                    self.list = Some(list.clone().into());
                }
                body.clone()
            }
            Ok(_) => return,
            Err(error) => Err(DocumentError::Storage(error.clone())),
        };
        if let Some(place) = self.commands.iter().position(|(own, ..)| *own == ticket) {
            let (_, caller, writes) = self.commands.remove(place);
            if writes && result.is_ok() {
                cx.broadcast(Message::Changed(Collection::Documents));
            }
            cx.emit(Effect::DocumentDone(caller, result));
        }
    }
}
