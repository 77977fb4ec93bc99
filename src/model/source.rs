//! Where data comes from.

use super::{Auth, Millis, SourceKind};

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub id: String,
    pub kind: SourceKind,
    /// Absolute.
    pub url: String,
    pub timeout: Millis,
    /// Sent with every request. None holds a credential.
    pub headers: Vec<(String, String)>,
    pub auth: Option<Auth>,
    /// The server honours `Idempotency-Key`, so an action of unknown outcome may be repeated.
    pub is_idempotent: bool,
    /// How often Prometheus takes a sample, and so the shortest step worth asking for.
    pub scrape_interval: Millis,
    /// How much of a range is fetched again with each tail, for samples that come late.
    pub overlap: Millis,
}

impl Source {
    pub const DEFAULT_TIMEOUT: Millis = 15_000;
    pub const DEFAULT_SCRAPE_INTERVAL: Millis = 15_000;

    pub fn new(kind: SourceKind, id: &str, url: &str) -> Self {
        Self {
            id: id.into(),
            kind,
            url: url.into(),
            timeout: Self::DEFAULT_TIMEOUT,
            headers: Vec::new(),
            auth: None,
            is_idempotent: false,
            scrape_interval: Self::DEFAULT_SCRAPE_INTERVAL,
            overlap: 300_000,
        }
    }

    pub fn json(id: &str, url: &str) -> Self {
        Self::new(SourceKind::Json, id, url)
    }

    /// The host and port. Sources that share them share the browser's connections.
    pub fn host(&self) -> &str {
        self.url.split('/').nth(2).unwrap_or_default()
    }
}
