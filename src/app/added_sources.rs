//! The sources that the user has added in the page.
//!
//! A client must know its endpoints before it starts, and so before it can read a shared document.
//! They are therefore in `localStorage`, one key for each, whose event carries a change to all tabs.

use std::{collections::BTreeMap, rc::Rc};

use lookout_dashboard::{Source, parse_source};
use serde_json::Value as Json;
use yew::prelude::*;

use super::{
    browser::{preference, resolve_url},
    window_event::use_window_event,
};

/// A context.
#[derive(Clone, PartialEq)]
pub struct Sources {
    /// The config's, and then the added ones.
    pub all: Rc<Vec<Source>>,
    deployed: usize,
    prefix: Rc<str>,
    stored: UseStateSetter<BTreeMap<String, String>>,
}

impl Sources {
    pub fn added(&self) -> &[Source] {
        &self.all[self.deployed..]
    }

    pub fn get(&self, id: &str) -> Option<&Source> {
        self.all.iter().find(|source| source.id == id)
    }

    /// Adds or changes one, or without `written` removes it.
    pub fn set(&self, id: &str, written: Option<&Json>) -> Result<(), String> {
        let key = format!("{}{id}", self.prefix);
        match written {
            Some(written) if !preference::set(&key, &written.to_string()) => {
                return Err("This browser's storage did not take it.".into());
            }
            Some(_) => {}
            None => preference::remove(&key),
        }
        self.stored.set(preference::all_under(&self.prefix));
        Ok(())
    }
}

/// An id that the config has taken stays the config's.
#[hook]
pub fn use_stored_sources(client_name: &str, deployed: &[Source]) -> Sources {
    let prefix: Rc<str> = format!("{client_name}:source:").into();
    let stored = use_state_eq(|| preference::all_under(&prefix));
    let (heard, keys) = (stored.setter(), prefix.clone());
    use_window_event("storage", move |_: Event| heard.set(preference::all_under(&keys)));
    let all = use_memo((*stored).clone(), |stored| {
        let free = stored.iter().filter(|(id, _)| deployed.iter().all(|source| source.id != **id));
        let added =
            free.filter_map(|(id, text)| parse_source(id, &text.parse().ok()?, &resolve_url).ok());
        deployed
            .iter()
            .cloned()
            .chain(added.map(|source| Source { is_added: true, ..source }))
            .collect()
    });
    Sources { all, deployed: deployed.len(), prefix, stored: stored.setter() }
}

#[hook]
pub fn use_sources() -> Sources {
    use_context().expect("the shell provides them")
}
