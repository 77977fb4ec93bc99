//! Named texts that users save. Unlike the cache they are never dropped, and any tab may write them.
//!
//! Every tab keeps the list, and reads a body only when it is asked for one.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{
    Effect, Message, Ticket,
    context::Context,
    mirror::{Document, Mirror},
    store::{Fault, Outcome, Slot, Transaction, Write, put},
};
use crate::model::Millis;

const PACE: (Millis, Millis) = (50, 30_000);
const GONE: &str = "It is no longer saved in this browser.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordEntry {
    pub name: String,
    /// What a list needs to know of it.
    pub label: String,
    /// One more with each write.
    pub revision: u32,
}

#[derive(Clone, Debug)]
pub enum RecordCommand {
    /// Without a body, it changes the label of a record that exists.
    Put {
        name: String,
        label: String,
        body: Option<String>,
    },
    Delete(String),
    Load(String),
}

impl RecordCommand {
    /// `found` is the body, if this command reads one.
    pub(super) fn decide(
        self,
        mut list: Vec<RecordEntry>,
        found: Option<String>,
    ) -> (Vec<Write>, Outcome) {
        let mut writes = Vec::new();
        match self {
            Self::Load(_) => return (writes, Outcome::Records(list, found)),
            Self::Delete(name) => {
                list.retain(|entry| entry.name != name);
                writes.push(Write::Delete(Slot::Record(name)));
            }
            Self::Put { name, label, body } => {
                match list.iter_mut().find(|entry| entry.name == name) {
                    Some(entry) => {
                        (entry.label, entry.revision) = (label, entry.revision.wrapping_add(1))
                    }
                    None if body.is_none() => return (writes, Outcome::Records(list, None)),
                    None => list.push(RecordEntry { name: name.clone(), label, revision: 0 }),
                }
                writes.extend(body.map(|body| Write::Put(Slot::Record(name), body)));
            }
        }
        writes.push(put(Slot::RecordList, &list));
        (writes, Outcome::Records(list, Some(String::new())))
    }
}

pub(super) struct Records {
    /// Unset until storage has answered.
    pub list: Option<Rc<Vec<RecordEntry>>>,
    pub mirror: Mirror<()>,
    /// The commands under way, each with the caller's number for it and whether it writes.
    commands: Vec<(Ticket, u32, bool)>,
}

impl Default for Records {
    fn default() -> Self {
        Self { list: None, mirror: Mirror::new(Document::Records), commands: Vec::new() }
    }
}

impl Records {
    pub fn command(&mut self, cx: &mut Context, id: u32, command: RecordCommand) {
        let transaction = Transaction::Records(Some(command));
        let writes = !transaction.only_reads();
        self.commands.push((cx.store(transaction), id, writes));
    }

    pub fn advance(&mut self, cx: &mut Context) {
        self.mirror.advance(cx, PACE, |_| Transaction::Records(None));
    }

    pub fn interrupt(&mut self, cx: &mut Context) {
        self.mirror.interrupt();
        for (_, id, _) in self.commands.drain(..) {
            cx.emit(Effect::Answer(
                id,
                Err("This tab was suspended before storage answered.".into()),
            ));
        }
    }

    pub fn stored(&mut self, cx: &mut Context, ticket: Ticket, answer: &Result<Outcome, Fault>) {
        if self.mirror.answered(cx, ticket, answer.is_ok()).is_some() {
            self.list.get_or_insert_default();
        }
        let result = match answer {
            Ok(Outcome::Records(list, body)) => {
                if self.list.as_deref() != Some(list) {
                    self.list = Some(list.clone().into());
                }
                body.clone().ok_or_else(|| GONE.into())
            }
            Ok(_) => return,
            Err(fault) => Err(format!("This browser's {fault}.")),
        };
        if let Some(place) = self.commands.iter().position(|(own, ..)| *own == ticket) {
            let (_, id, writes) = self.commands.remove(place);
            if writes && result.is_ok() {
                cx.broadcast(Message::Changed(Document::Records));
            }
            cx.emit(Effect::Answer(id, result));
        }
    }
}
