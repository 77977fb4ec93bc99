//! Named texts that users save. Unlike the cache they are never dropped, and any tab may write them.

use serde::{Deserialize, Serialize};

use super::slot::{Found, Slot, Write};
use crate::{error::DocumentError, id::fingerprint};

/// What the list of shared documents says of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DocumentEntry {
    /// Its key.
    pub name: String,
    /// What a list needs to know of it, such as its title.
    pub label: String,
    /// A hash of the body. A count would start again after a delete, and name two bodies alike.
    pub revision: u32,
}

impl DocumentEntry {
    /// The entry that a document has once it is saved with this body.
    pub fn of(name: &str, label: &str, body: &str) -> Self {
        Self { name: name.into(), label: label.into(), revision: fingerprint(body) as u32 }
    }
}

/// What a tab can do with a shared document.
#[derive(Clone, Debug)]
pub enum DocumentCommand {
    /// Saves it.
    Put {
        /// Its key.
        name: String,
        /// As in [`DocumentEntry`].
        label: String,
        /// Without one, this changes the label of a document that exists.
        body: Option<String>,
    },
    /// Saves or deletes it, unless some tab has changed it since the caller read it. The error is
    /// then [`DocumentError::Conflict`].
    Replace {
        /// Its key.
        name: String,
        /// Its entry as the caller knows it, which is unset if there should be none.
        expected: Option<DocumentEntry>,
        /// The new label and body. Without them it is deleted.
        with: Option<(String, String)>,
    },
    /// Deletes the one of this name.
    Delete(String),
    /// Reads the body of the one of this name.
    Load(String),
}

impl DocumentCommand {
    pub(crate) fn writes(&self) -> bool {
        !matches!(self, Self::Load(_))
    }

    /// The writes and the answer.
    pub(crate) fn decide(
        self,
        list: &mut Vec<DocumentEntry>,
        found: &Found,
    ) -> (Vec<Write>, Result<String, DocumentError>) {
        let mut writes = Vec::new();
        match self {
            Self::Load(name) => {
                let body = found.text(&Slot::document(&name)).map(Into::into);
                return (writes, body.ok_or(DocumentError::NotFound));
            }
            Self::Replace { name, expected, with } => {
                if list.iter().find(|entry| entry.name == name) != expected.as_ref() {
                    return (writes, Err(DocumentError::Conflict));
                }
                let command = match with {
                    Some((label, body)) => Self::Put { name, label, body: Some(body) },
                    None => Self::Delete(name),
                };
                return command.decide(list, found);
            }
            Self::Delete(name) => {
                list.retain(|entry| entry.name != name);
                writes.push(Write::Delete(Slot::document(&name)));
            }
            Self::Put { name, label, body } => {
                let revision = body.as_deref().map(|body| fingerprint(body) as u32);
                writes.extend(body.map(|body| Write::Put(Slot::document(&name), body)));
                match (list.iter_mut().find(|entry| entry.name == name), revision) {
                    (Some(entry), _) => {
                        (entry.label, entry.revision) = (label, revision.unwrap_or(entry.revision))
                    }
                    (None, None) => return (writes, Err(DocumentError::NotFound)),
                    (None, Some(revision)) => list.push(DocumentEntry { name, label, revision }),
                }
            }
        }
        writes.push(Write::json(Slot::DOCUMENT_LIST, list));
        (writes, Ok(String::new()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(mut list: Vec<DocumentEntry>, command: DocumentCommand) -> Vec<DocumentEntry> {
        _ = command.decide(&mut list, &Found::default());
        list
    }

    fn save(label: &str, body: Option<&str>) -> DocumentCommand {
        DocumentCommand::Put { name: "a".into(), label: label.into(), body: body.map(Into::into) }
    }

    #[test]
    fn a_replacement_writes_nothing_unless_its_caller_knows_the_document_as_it_is() {
        let known = DocumentEntry::of("a", "A", "first");
        let outcome = |mut list: Vec<DocumentEntry>, expected: Option<&DocumentEntry>| {
            let (expected, with) = (expected.cloned(), Some(("A".into(), "mine".into())));
            let command = DocumentCommand::Replace { name: "a".into(), expected, with };
            let (writes, answer) = command.decide(&mut list, &Found::default());
            assert_eq!(writes.is_empty(), answer.is_err());
            answer.map(|_| list)
        };
        let saved = after(Vec::new(), save("A", Some("first")));
        let mine = Ok(vec![DocumentEntry::of("a", "A", "mine")]);
        assert_eq!(outcome(saved.clone(), Some(&known)), mine);
        assert_eq!(outcome(Vec::new(), None), mine);

        assert_eq!(outcome(saved.clone(), None), Err(DocumentError::Conflict));
        for change in
            [save("A", Some("theirs")), save("B", None), DocumentCommand::Delete("a".into())]
        {
            assert_eq!(
                outcome(after(saved.clone(), change), Some(&known)),
                Err(DocumentError::Conflict)
            );
        }
    }

    #[test]
    fn a_revision_changes_with_the_body_alone_also_across_a_delete() {
        // As the first release stored it.
        let counted = serde_json::from_str(r#"[{"name":"a","label":"A","revision":0}]"#).unwrap();
        let mut list = after(counted, save("Renamed", None));
        assert_eq!((list[0].label.as_str(), list[0].revision), ("Renamed", 0));

        for body in ["first", "second"] {
            let before = list[0].revision;
            list = after(after(list, DocumentCommand::Delete("a".into())), save("A", Some(body)));
            assert_ne!(list[0].revision, before);
        }
    }
}
