//! What a panel or a variable wants of a JSON source, a stream or a health check.

use lookout_data::{Selection, Selector};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::template::{references, texts_in};

/// A document's path, and the part of it that is wanted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lookup {
    pub path: String,
    pub is_post: bool,
    /// Its texts may hold variables.
    pub body: Option<Json>,
    pub paging: Paging,
    /// Of a stream, only the events of this name.
    pub event: Option<String>,
    pub selection: Selection,
}

/// Where a reply says that its next page is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Paging {
    #[default]
    Off,
    LinkHeader,
    Selected(Selector),
}

impl Lookup {
    /// The texts of its request, which may hold variables.
    pub fn templates(&self) -> impl Iterator<Item = &str> {
        self.body.iter().flat_map(texts_in).chain([self.path.as_str()])
    }

    /// Whether its request tells the server the time range.
    pub fn holds_range(&self) -> bool {
        self.templates().flat_map(references).any(|used| matches!(used.name, "__from" | "__to"))
    }
}
