//! Where data comes from.

use super::{Millis, keyword};

keyword! {
    pub enum SourceKind {
        Json = "json",
        /// The number of open tabs, which the leader knows without a request.
        Tabs = "tabs",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: String,
    pub kind: SourceKind,
    /// Absolute.
    pub url: String,
    pub timeout: Millis,
}

impl Source {
    pub const DEFAULT_TIMEOUT: Millis = 15_000;

    pub fn json(id: &str, url: &str) -> Self {
        Self {
            id: id.into(),
            kind: SourceKind::Json,
            url: url.into(),
            timeout: Self::DEFAULT_TIMEOUT,
        }
    }
}
