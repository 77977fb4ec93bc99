//! The trait by which an app defines a kind of stream.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    error::FetchError,
    http::{Endpoint, Request, Response},
    query::{AnyQuery, QueryKey},
    time::{Duration, WallTime, secs},
};

/// A larger event is left out, and counts as a [`Gap`].
pub const MAX_EVENT_BYTES: usize = 1 << 20;

/// A kind of stream. A value of it holds the arguments of one.
///
/// By default it reads server-sent events from its key's path:
///
/// ```
/// # use leader_proto::{QueryKey, Stream, StreamEvent};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize, Deserialize)]
/// struct OrderCount;
///
/// impl Stream for OrderCount {
///     const KIND: &'static str = "order-count/1";
///     type State = u32;
///
///     fn key(&self) -> QueryKey {
///         "api/events".into()
///     }
///
///     fn reduce(&self, count: &mut u32, event: &StreamEvent) {
///         *count += u32::from(event.name == "order");
///     }
/// }
/// ```
pub trait Stream: Serialize + DeserializeOwned + 'static {
    /// Names the kind, with a version. No kind of query may have the same name.
    const KIND: &'static str;

    /// What the events come to. A tab that joins late is sent it whole, so it must be bounded.
    type State: Clone + Default + Serialize + DeserializeOwned + 'static;

    /// Its name, which begins with that of its endpoint. Two streams of one kind that have the same
    /// key share one connection and one state, so the key must hold every argument.
    fn key(&self) -> QueryKey;

    /// Takes one event. Each tab runs it for itself, so it must depend on nothing else.
    fn reduce(&self, state: &mut Self::State, event: &StreamEvent);

    /// Takes note of when the first connection opened.
    fn begin(&self, _state: &mut Self::State, _at: WallTime) {}

    /// Takes note that events may be missing at this point.
    fn note_gap(&self, _state: &mut Self::State, _gap: Gap) {}

    /// Where to connect, and how. The request must go to `cx.endpoint`.
    fn connect(&self, cx: &ConnectContext) -> (Request, Transport) {
        (cx.endpoint.get(self.key().path()), Transport::ServerSentEvents)
    }

    /// Makes an event of a WebSocket's message, or nothing. Give it an `id` to have it resumed from.
    fn decode_message(&self, message: StreamEvent) -> Option<StreamEvent> {
        Some(message)
    }

    /// The prefixes of the queries that `event` makes stale.
    fn invalidates(&self, _event: &StreamEvent) -> Vec<QueryKey> {
        Vec::new()
    }

    /// All that [`invalidates`](Self::invalidates) may give. They are invalidated each time that the
    /// connection opens, since nobody was listening before.
    fn may_invalidate(&self) -> Vec<QueryKey> {
        Vec::new()
    }

    /// A connection that brings nothing for so long, not even a comment, is opened again.
    fn idle_timeout(&self, _: &Endpoint) -> Duration {
        secs(45)
    }
}

impl AnyQuery {
    /// Erases the type of `stream`. Its state is then shown as a query's data is.
    pub fn of_stream<S: Stream>(stream: &S) -> Self {
        let args = serde_json::to_string(stream).unwrap_or_default();
        Self { kind: S::KIND, key: stream.key(), args: args.into(), depends_on_time: false }
    }
}

/// One event of a stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StreamEvent {
    /// Its name, which is `message` unless the server gave another.
    pub name: String,
    /// Its data.
    pub data: String,
    /// The cursor from which to resume after it. One without is never taken for a repeat.
    pub id: Option<String>,
    /// When it came.
    pub received_at: WallTime,
}

/// A time from which events may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// Its start.
    pub from: WallTime,
    /// Its end.
    pub to: WallTime,
}

/// What is known when a stream connects.
#[derive(Debug)]
pub struct ConnectContext<'a> {
    /// The endpoint that the stream's key names.
    pub endpoint: &'a Endpoint,
    /// The id of the last event that the tabs have seen.
    pub cursor: Option<&'a str>,
}

/// How a stream's events travel.
#[derive(Clone, Debug, PartialEq)]
pub enum Transport {
    /// The cursor is sent as `Last-Event-ID`.
    ServerSentEvents,
    /// A browser sends it cookies, and no header of the request.
    WebSocket {
        /// The messages to send when it has opened.
        subscription: Vec<String>,
        /// Whether they, or the address, hold the cursor. If not, each reconnect is a [`Gap`].
        resumes: bool,
    },
}

/// What a driver hears of a connection.
#[derive(Clone, Debug)]
pub enum ConnectionEvent {
    /// The server has accepted it.
    Opened,
    /// The next piece of an event stream, which may end anywhere.
    Bytes(Vec<u8>),
    /// A WebSocket's message. Unset, it was over [`MAX_EVENT_BYTES`].
    Message(Option<String>),
    /// The server has answered with something other than a stream.
    Refused(Response),
    /// It has failed or ended.
    Closed(FetchError),
}
