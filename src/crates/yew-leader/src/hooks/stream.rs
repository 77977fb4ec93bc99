//! The hook that shows a stream.

use std::rc::Rc;

use leader_proto::{AnyQuery, FetchError, Gap, QueryOptions, Stream, Subscription, WallTime};
use yew::prelude::*;

use super::query::use_subscriptions;

/// What a component has of a stream.
#[derive(Debug, PartialEq)]
pub struct StreamResult<T> {
    /// What the events have come to. It is unset until a connection has opened, and then stays.
    pub state: Option<Rc<T>>,
    /// The connection is open, and this tab has all that it has brought.
    pub is_live: bool,
    /// Why the connection is down, if that is known.
    pub error: Option<FetchError>,
    /// When the last event came, or, once the stream is down, when it was last heard from.
    pub updated_at: Option<WallTime>,
    /// The latest time from which events may be missing.
    pub gap: Option<Gap>,
}

impl<T> Clone for StreamResult<T> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), error: self.error.clone(), ..*self }
    }
}

/// The state of `stream`, whose kind the client must have registered. Whichever tab leads holds one
/// connection, for as long as some component in some tab shows it.
#[hook]
pub fn use_stream<S: Stream>(stream: S) -> StreamResult<S::State> {
    let (query, options) = (AnyQuery::of_stream(&stream), QueryOptions::default());
    let result = use_subscriptions(vec![Subscription { query, options }]).pop().unwrap_or_default();
    let state = result.data.and_then(|data| data.get().ok());
    StreamResult {
        is_live: state.is_some() && !result.is_stale,
        state,
        error: result.error,
        updated_at: result.fetched_at,
        gap: result.gap,
    }
}
