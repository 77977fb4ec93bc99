//! What an app tells the library before it starts.

use std::rc::Rc;

use leader_proto::{
    Endpoint, Mutation, PresenceTimings, Query, Registry, Release, Request, Stream,
};
use serde::Serialize;

use crate::browser::page::resolve;

/// An app's endpoints, kinds and settings, for a [`LeaderElection`](crate::LeaderElection).
///
/// Two that are built alike are equal, so one may be built in a component's body.
#[derive(Clone, Debug, PartialEq)]
pub struct Client(pub(crate) Rc<ClientBuilder>);

impl Client {
    /// Tabs of one origin that give the same `name` share a leader. It is also the name of their
    /// lock, channel and database, so it must not change from one release to the next.
    pub fn builder(name: &str) -> ClientBuilder {
        ClientBuilder {
            name: name.into(),
            registry: Registry::default(),
            cache_buster: String::new(),
            release: Release::default(),
            timings: PresenceTimings::default(),
            interceptor: Interceptor(|_| {}),
        }
    }
}

/// Builds a [`Client`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ClientBuilder {
    pub(crate) name: String,
    pub(crate) registry: Registry,
    pub(crate) cache_buster: String,
    pub(crate) release: Release,
    pub(crate) timings: PresenceTimings,
    pub(crate) interceptor: Interceptor,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Interceptor(pub fn(&mut Request));

impl PartialEq for Interceptor {
    /// The addresses of functions tell nothing.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ClientBuilder {
    /// Adds a place that requests may go to. The address may be relative to the page.
    pub fn endpoint(self, name: &str, url: &str) -> Self {
        self.endpoint_with(Endpoint::new(name, url))
    }

    /// The same, with headers, a timeout or a sign-in.
    pub fn endpoint_with(mut self, mut endpoint: Endpoint) -> Self {
        resolve(&mut endpoint.url);
        self.registry.add_endpoint(endpoint);
        self
    }

    /// Registers a kind of query, so that this tab can fetch it for any other.
    pub fn query<Q: Query<Output: Serialize>>(mut self) -> Self {
        self.registry.add_query::<Q>();
        self
    }

    /// Registers a kind of stream, so that this tab can hold it open for any other.
    pub fn stream<S: Stream>(mut self) -> Self {
        self.registry.add_stream::<S>();
        self
    }

    /// Has `stream` open whenever some tab shows a query that it may invalidate.
    pub fn invalidated_by(mut self, stream: &impl Stream) -> Self {
        self.registry.add_invalidator(stream);
        self
    }

    /// Registers a kind of mutation, so that this tab can send it for any other.
    pub fn mutation<M: Mutation>(mut self) -> Self {
        self.registry.add_mutation::<M>();
        self
    }

    /// Lets a crate that knows nothing of Yew register its kinds.
    pub fn register(mut self, register: impl FnOnce(&mut Registry)) -> Self {
        register(&mut self.registry);
        self
    }

    /// When this text changes, the stored results are dropped, and tabs that differ in it share
    /// none. Mutations, sign-ins and documents stay.
    pub fn cache_buster(self, text: &str) -> Self {
        Self { cache_buster: text.into(), ..self }
    }

    /// Names the app's version. A tab of the deployed one takes the lead from older ones, which
    /// are told that they are outdated and accept no more mutations.
    pub fn release(self, release: Release) -> Self {
        Self { release, ..self }
    }

    /// Sets how often heartbeats are sent, and when a silent tab is given up.
    pub fn timings(self, timings: PresenceTimings) -> Self {
        Self { timings, ..self }
    }

    /// Has `intercept` look at each request, and change it, just before it leaves.
    pub fn intercept(self, intercept: fn(&mut Request)) -> Self {
        Self { interceptor: Interceptor(intercept), ..self }
    }

    /// The client.
    pub fn build(self) -> Client {
        Client(self.into())
    }
}
