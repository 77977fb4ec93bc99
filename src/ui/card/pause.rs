//! What a paused dashboard goes on showing. It outlives a card, which full screen mounts anew.

use std::cell::RefCell;

use crate::{coord::QueryState, model::Map, source::Key};

#[derive(Default)]
pub struct Pause(RefCell<Map<Key, QueryState>>);

impl Pause {
    /// Nothing, unless it holds them all.
    pub(super) fn held(&self, keys: &[Key]) -> Option<Vec<QueryState>> {
        let held = self.0.borrow();
        keys.iter()
            .map(|key| held.get(key).cloned())
            .collect::<Option<_>>()
            .filter(|_| !keys.is_empty())
    }

    pub(super) fn hold(&self, keys: &[Key], results: &[QueryState]) {
        for (key, result) in keys.iter().zip(results) {
            if self.0.borrow().get(key).is_none() {
                self.0.borrow_mut().insert(key.clone(), result.clone());
            }
        }
    }
}
