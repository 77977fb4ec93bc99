//! One simulated page, and what it is opened with.

use std::rc::Rc;

use super::app::{Numbers, Post, Tally, WhoAmI, WithHistory, plain};
use crate::{
    election::Role,
    http::{Auth, Endpoint, Scheme},
    io::Input,
    query::{AnyQuery, CacheKey, QueryOptions, Subscription},
    registry::Registry,
    tab::{QueryState, Tab},
    time::millis,
    wire::{Capabilities, Lifecycle},
};

/// The world's own times and lengths of time.
pub(super) type Millis = i64;

/// An index into the world's pages.
pub(super) type PageId = usize;

pub(super) const ALL_CAPABILITIES: Capabilities =
    Capabilities { locks: true, channel: true, storage: true, worker: true };

#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub capabilities: Capabilities,
    /// Tabs that differ in it cannot read each other's results.
    pub cache_buster: &'static str,
    /// Without them it knows only plain JSON queries.
    pub has_kinds: bool,
    /// Each version's config puts the endpoint at this address.
    pub address: &'static str,
    pub version: &'static str,
    pub auth: Option<Scheme>,
    /// What the config says of the server, which otherwise acts on every request.
    pub is_idempotent: bool,
    pub visible: bool,
    pub paths: Vec<&'static str>,
    pub shows_stream: bool,
    pub options: QueryOptions,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            capabilities: ALL_CAPABILITIES,
            cache_buster: "",
            has_kinds: true,
            address: "http://api",
            version: "1",
            auth: None,
            is_idempotent: true,
            visible: true,
            paths: vec!["a"],
            shows_stream: false,
            options: QueryOptions {
                background_interval: Some(millis(1_000)),
                ..QueryOptions::every(millis(1_000))
            },
        }
    }
}

impl Profile {
    pub(super) fn registry(&self) -> Registry {
        let auth = |scheme| Auth {
            refresh_url: Some(format!("{}/refresh", self.address)),
            logout_url: Some(format!("{}/logout", self.address)),
            identity: Some(Rc::new(WhoAmI)),
            ..Auth::new(scheme)
        };
        let mut registry = Registry::default();
        registry.add_endpoint(Endpoint {
            auth: self.auth.map(auth),
            is_idempotent: self.is_idempotent,
            ..Endpoint::new("api", self.address)
        });
        if self.has_kinds {
            registry.add_query::<WithHistory>();
            registry.add_invalidator(&Numbers);
            registry.add_mutation::<Post>();
        }
        registry
    }

    pub(super) fn subscriptions(&self) -> Vec<Subscription> {
        let subscription = |path: &&str| match *path {
            "b" => Subscription::new(&WithHistory, self.options),
            path => Subscription::new(&plain(path), self.options),
        };
        self.paths.iter().map(subscription).collect()
    }

    pub(super) fn stream(&self) -> Subscription {
        let options = QueryOptions::default().enabled(self.shows_stream);
        Subscription { query: AnyQuery::of_stream(&Numbers), options }
    }

    pub(super) fn interval(&self) -> Millis {
        self.options.interval.unwrap_or(self.options.stale_time).as_millis()
    }

    pub(super) fn lifecycle(&self) -> Lifecycle {
        if self.visible { Lifecycle::Active } else { Lifecycle::Hidden }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Condition {
    Running,
    /// Its inputs wait until it runs again.
    Hung,
    /// Frozen, or in the back/forward cache.
    Suspended,
    Gone,
}

pub(super) struct Page {
    pub tab: Tab,
    pub profile: Profile,
    pub keys: Vec<CacheKey>,
    pub condition: Condition,
    pub backlog: Vec<Input>,
    pub timer_at: Option<Millis>,
}

impl Page {
    pub(super) fn is_running(&self) -> bool {
        self.condition == Condition::Running
    }

    pub(super) fn is_watched(&self) -> bool {
        self.is_running() && self.profile.visible
    }

    pub(super) fn leads(&self) -> bool {
        self.is_running() && self.tab.leadership().role == Role::Leader
    }

    pub(super) fn stream(&self) -> QueryState {
        self.tab.state_of(&self.profile.stream())
    }

    pub(super) fn tally(&self) -> Option<Rc<Tally>> {
        self.stream().data?.get().ok()
    }

    /// The server answers each request with its number, so data says where it came from.
    pub(super) fn request_shown(&self, key: &CacheKey) -> Option<usize> {
        let data = self.tab.query(key, &self.profile.options).data?;
        match data.downcast_ref::<Vec<usize>>() {
            Some(history) => history.last().copied(),
            None => data.get().ok().map(|number| *number),
        }
    }
}
