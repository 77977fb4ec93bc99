//! Keeps unsaved work in a shared document, whose key is in the address.

use std::{cell::RefCell, rc::Rc};

use lookout_dashboard::saved::DocumentKind;
use lookout_editor::Draft;
use yew_leader::{DocumentEntry, DocumentError};

use crate::app::{
    route::{Address, Route},
    saved::Repository,
};

#[derive(Clone)]
pub struct DraftStore {
    id: String,
    /// The document's name, and its entry once all writes so far have been made. They keep their order.
    place: Rc<RefCell<(String, Option<DocumentEntry>)>>,
}

impl PartialEq for DraftStore {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.place, &other.place)
    }
}

fn name_of(id: &str, address: &Address) -> String {
    let key = address.params.get("draft").unwrap_or_default();
    DocumentKind::Draft.name(&format!("{id}/{}", key.replace('/', "")))
}

impl DraftStore {
    pub fn at(id: &str, address: &Address) -> Self {
        Self { id: id.into(), place: Rc::new((name_of(id, address), None).into()) }
    }

    pub fn is_at(&self, id: &str, address: &Address) -> bool {
        self.place.borrow().0 == name_of(id, address)
    }

    pub async fn load(&self, repository: &Repository) -> Option<Draft> {
        let name = self.place.borrow().0.clone();
        let body = repository.load(&name).await.ok()??;
        self.place.borrow_mut().1 = repository.entry(&name);
        serde_json::from_str(&body).ok()
    }

    /// Without a draft, it deletes the document.
    pub async fn keep(
        &self,
        repository: &Repository,
        draft: Option<&Draft>,
    ) -> Result<(), DocumentError> {
        let with = draft.map(|draft| {
            let title = draft.dashboard["title"].as_str().unwrap_or(&self.id);
            (title.to_owned(), serde_json::json!(draft).to_string())
        });
        loop {
            let (name, expected) = self.place.borrow().clone();
            let entry = with.as_ref().map(|(label, body)| DocumentEntry::of(&name, label, body));
            if entry == expected {
                return Ok(());
            }
            self.place.borrow_mut().1.clone_from(&entry);
            match repository.replace(&name, expected, with.clone()).await {
                // A later write has taken over.
                Err(DocumentError::Conflict)
                    if *self.place.borrow() != (name, entry) || with.is_none() =>
                {
                    return Ok(());
                }
                Err(DocumentError::Conflict) => self.fork(),
                written => return written,
            }
        }
    }

    /// Another tab has the same address, and keeps that draft.
    fn fork(&self) {
        let here = Address::current();
        let is_open = here.route == Route::Edit(self.id.clone()) && self.is_at(&self.id, &here);
        let address = Address::editing(&self.id, here.params);
        self.place.replace((name_of(&self.id, &address), None));
        if is_open {
            address.replace();
        }
    }
}
