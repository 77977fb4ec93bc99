//! What the page needs to know of data, whichever source it is from.

use leader_proto::Data;

use crate::{
    json::Document,
    prometheus::{Matrix, Reply},
};

pub trait Output {
    /// The reply, unless it is that of a range.
    fn document(&self) -> Option<&Document>;

    fn matrix(&self) -> Option<&Matrix>;

    /// The server's words on what it may lack.
    fn warnings(&self) -> Vec<String>;

    /// Whether a panel would show the same for both, so that a poll which brings nothing new draws
    /// nothing.
    fn looks_like(&self, other: &Self) -> bool;
}

impl Output for Data {
    fn document(&self) -> Option<&Document> {
        self.downcast_ref().or_else(|| self.downcast_ref::<Reply>()?.document())
    }

    fn matrix(&self) -> Option<&Matrix> {
        self.downcast_ref::<Reply>()?.matrix()
    }

    fn warnings(&self) -> Vec<String> {
        let notes = self.downcast_ref().map(|document: &Document| document.notes.clone());
        notes.or_else(|| self.downcast_ref().map(Reply::warnings)).unwrap_or_default()
    }

    fn looks_like(&self, other: &Self) -> bool {
        let reply = (self.document(), self.matrix());
        self == other || (reply != (None, None) && reply == (other.document(), other.matrix()))
    }
}
