//! The streams of a tab, whatever its role: those that it shows, and those that it holds open.

mod connection;
mod decoder;
mod feed;
mod replica;
mod resume;

use std::rc::Rc;

pub(crate) use feed::Feed;
use indexmap::IndexMap;
pub(crate) use replica::{KEEPALIVE, Replica};

use crate::{
    context::Context,
    http::EndpointId,
    id::Ticket,
    query::{CacheKey, Schedule},
    storage::CredentialVersion,
    stream::RunnableStream,
    time::Instant,
};

pub(crate) type WantedStreams = IndexMap<CacheKey, RunnableStream>;

#[derive(Default)]
pub(crate) struct Streams {
    pub subscriptions: WantedStreams,
    pub replicas: IndexMap<CacheKey, Replica>,
    /// Everyone's streams in a leader; in any other tab, those that it must hold for itself.
    pub feeds: IndexMap<CacheKey, Feed>,
}

impl Streams {
    pub(crate) fn subscribe(&mut self, cx: &Context, subscriptions: WantedStreams) {
        for key in subscriptions.keys().filter(|key| !self.subscriptions.contains_key(*key)) {
            let replica = self.replicas.entry(key.clone()).or_insert_with(|| Replica::new(cx));
            if !self.feeds.contains_key(key) {
                replica.await_leader(cx);
            }
        }
        self.subscriptions = subscriptions;
    }

    /// Holds exactly these open. A new one waits until `not_before`.
    pub(crate) fn hold(&mut self, cx: &mut Context, wanted: WantedStreams, not_before: Instant) {
        for (key, mut feed) in self.feeds.extract_if(.., |key, _| !wanted.contains_key(key)) {
            feed.connection.close(cx);
            self.replicas.get_mut(&key).into_iter().for_each(Replica::disconnect);
        }
        for (key, runnable) in wanted {
            self.replicas.entry(key.clone()).or_insert_with(|| Replica::new(cx));
            self.feeds.entry(key).or_insert_with(|| Feed::new(cx, runnable, not_before));
        }
    }

    /// Whatever this tab has heard from a leader no longer counts.
    pub(crate) fn await_leader(&mut self, cx: &Context) {
        self.replicas.values_mut().for_each(|replica| replica.await_leader(cx));
    }

    /// Drops the endpoint's events, and returns whether there were any.
    pub(crate) fn forget(&mut self, cx: &mut Context, endpoint: &EndpointId) -> bool {
        let mut had_data = false;
        for (key, replica) in self.replicas.iter_mut().filter(|(key, _)| key.is_of(endpoint)) {
            had_data |= std::mem::replace(replica, Replica::new(cx)).log.state.is_some();
            self.feeds.get_mut(key).into_iter().for_each(|feed| feed.restart(cx));
        }
        had_data
    }

    pub(crate) fn forget_unused(&mut self, cx: &mut Context) {
        self.replicas.retain(|key, replica| {
            if self.subscriptions.contains_key(key) || self.feeds.contains_key(key) {
                replica.unused_since = None;
                return true;
            }
            let since = *replica.unused_since.get_or_insert(cx.now());
            !cx.reached(since + Schedule::DEFAULT_CACHE_TIME)
        });
    }

    pub(crate) fn connection_of(&self, ticket: Ticket) -> Option<(CacheKey, CredentialVersion)> {
        self.feeds.iter().find_map(|(key, feed)| {
            let (own, credentials) = feed.connection.ticket()?;
            (own == ticket).then(|| (key.clone(), credentials))
        })
    }

    /// A host for each connection that a stream takes from the polls.
    pub(crate) fn hosts(&self) -> impl Iterator<Item = &Rc<str>> {
        self.feeds.values().filter_map(|feed| feed.connection.host())
    }

    /// Until when a request for `key` waits for a stream that would invalidate it on opening.
    pub(crate) fn delays(&self, key: &CacheKey) -> Instant {
        self.feeds.values().filter_map(|feed| feed.delays(key)).max().unwrap_or(Instant::LONG_AGO)
    }
}
