//! What all parts of the editor share.

use std::rc::Rc;

use lookout_editor::{Edit, History, Part};
use serde_json::Value as Json;
use yew::prelude::*;

use crate::app::{added_sources::Sources, same::Same};

#[derive(Clone)]
pub struct Edited(pub History);

impl Reducible for Edited {
    type Action = Edit;

    fn reduce(self: Rc<Self>, edit: Edit) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        next.0.apply(edit);
        next.into()
    }
}

#[derive(Clone, PartialEq)]
pub struct Editing {
    pub dashboard: Same<Json>,
    pub selected: Part,
    pub sources: Sources,
    pub edit: Callback<Edit>,
}

impl Editing {
    /// A handler that makes this edit.
    pub fn on<E: 'static>(&self, edit: Edit) -> Callback<E> {
        self.edit.reform(move |_| edit.clone())
    }
}
