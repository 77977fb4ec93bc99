//! One simulated page, and what it is opened with.

use crate::{
    coord::{Capabilities, Input, Lifecycle, PROTOCOL, Role, Tab, Want},
    model::{Auth, Cadence, Millis, Scheme, Selection, Source},
    source::{Key, Query},
};

/// An index into the world's pages.
pub type PageId = usize;

pub const ALL_CAPABILITIES: Capabilities =
    Capabilities { locks: true, channel: true, storage: true, worker: true };

#[derive(Clone, Debug)]
pub struct Profile {
    pub capabilities: Capabilities,
    pub protocol: u32,
    /// Each version's config puts the source at this address.
    pub address: &'static str,
    pub version: &'static str,
    pub auth: Option<Scheme>,
    /// What the config says of the server, which otherwise acts on every request.
    pub is_idempotent: bool,
    pub visible: bool,
    pub paths: Vec<&'static str>,
    pub cadence: Cadence,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            capabilities: ALL_CAPABILITIES,
            protocol: PROTOCOL,
            address: "http://api",
            version: "1",
            auth: None,
            is_idempotent: true,
            visible: true,
            paths: vec!["a"],
            cadence: Cadence { background: Some(1_000), ..Cadence::every(1_000) },
        }
    }
}

impl Profile {
    pub fn source(&self) -> Source {
        let auth = |scheme| Auth {
            refresh_url: Some(format!("{}/refresh", self.address)),
            logout_url: Some(format!("{}/logout", self.address)),
            user: Some(("me".into(), Selection::default().select)),
            ..Auth::new(scheme)
        };
        Source {
            auth: self.auth.map(auth),
            is_idempotent: self.is_idempotent,
            ..Source::json("api", self.address)
        }
    }

    pub fn wants(&self) -> Vec<Want> {
        let want = |path: &&str| Want {
            track: Vec::from_iter((*path == "b").then(Selection::default)),
            ..Want::new(Query::json(&self.source(), path), self.cadence)
        };
        self.paths.iter().map(want).collect()
    }

    pub fn lifecycle(&self) -> Lifecycle {
        if self.visible { Lifecycle::Active } else { Lifecycle::Hidden }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Running,
    /// Its inputs wait until it runs again.
    Hung,
    /// Frozen, or in the back/forward cache.
    Suspended,
    Gone,
}

pub struct Page {
    pub tab: Tab,
    pub profile: Profile,
    pub keys: Vec<Key>,
    pub condition: Condition,
    pub backlog: Vec<Input>,
    pub timer_at: Option<Millis>,
}

impl Page {
    pub fn is_running(&self) -> bool {
        self.condition == Condition::Running
    }

    pub fn is_watched(&self) -> bool {
        self.is_running() && self.profile.visible
    }

    pub fn leads(&self) -> bool {
        self.is_running() && self.tab.leadership().role == Role::Leader
    }

    /// The server answers each request with its number, so data says where it came from.
    pub fn request_shown(&self, key: &Key) -> Option<usize> {
        let data = self.tab.query(key, self.profile.cadence).data?;
        let document = data.document()?;
        document.body().parse().ok()
    }
}
