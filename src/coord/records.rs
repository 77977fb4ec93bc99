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
use crate::{config::fingerprint, model::Millis};

const PACE: (Millis, Millis) = (50, 30_000);
const GONE: &str = "It is no longer saved in this browser.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordEntry {
    pub name: String,
    /// What a list needs to know of it.
    pub label: String,
    /// A hash of the body. A count would start again after a delete, and name two bodies alike.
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
                let revision = body.as_deref().map(|body| fingerprint(body) as u32);
                match (list.iter_mut().find(|entry| entry.name == name), revision) {
                    (Some(entry), _) => {
                        (entry.label, entry.revision) = (label, revision.unwrap_or(entry.revision))
                    }
                    (None, None) => return (writes, Outcome::Records(list, None)),
                    (None, Some(revision)) => {
                        list.push(RecordEntry { name: name.clone(), label, revision })
                    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn after(list: Vec<RecordEntry>, command: RecordCommand) -> Vec<RecordEntry> {
        let (_, Outcome::Records(list, _)) = command.decide(list, None) else { unreachable!() };
        list
    }

    fn save(label: &str, body: Option<&str>) -> RecordCommand {
        RecordCommand::Put { name: "a".into(), label: label.into(), body: body.map(Into::into) }
    }

    #[test]
    fn a_revision_changes_with_the_body_alone_also_across_a_delete() {
        // As the first release stored it.
        let counted = serde_json::from_str(r#"[{"name":"a","label":"A","revision":0}]"#).unwrap();
        let mut list = after(counted, save("Renamed", None));
        assert_eq!((list[0].label.as_str(), list[0].revision), ("Renamed", 0));

        for body in ["first", "second"] {
            let before = list[0].revision;
            list = after(after(list, RecordCommand::Delete("a".into())), save("A", Some(body)));
            assert_ne!(list[0].revision, before);
        }
    }
}
