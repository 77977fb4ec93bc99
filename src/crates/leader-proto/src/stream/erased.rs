//! A stream behind a table of functions, so that the rest of the crate is compiled once.

use std::rc::Rc;

use super::{
    definition::{ConnectContext, Stream, StreamEvent, Transport},
    entry::Entry,
};
use crate::{
    http::{Endpoint, Request},
    query::{Data, QueryKey},
    time::Duration,
};

/// A [`Stream`] whose type is known only to itself.
pub(crate) trait ErasedStream {
    fn key(&self) -> QueryKey;
    /// The state after `entries`.
    fn reduce(&self, state: Option<&Data>, entries: &[Entry]) -> Data;
    /// Gives a state that came as JSON its type.
    fn read_state(&self, state: &Data) -> Option<Data>;
    fn connect(&self, cx: &ConnectContext) -> (Request, Transport);
    fn decode_message(&self, message: StreamEvent) -> Option<StreamEvent>;
    fn invalidates(&self, event: &StreamEvent) -> Vec<QueryKey>;
    fn may_invalidate(&self) -> Vec<QueryKey>;
    fn idle_timeout(&self, endpoint: &Endpoint) -> Duration;
}

/// A stream that this tab can run, with the arguments that it was read from.
#[derive(Clone)]
pub(crate) struct RunnableStream {
    pub stream: Rc<dyn ErasedStream>,
    pub args: Rc<str>,
}

/// How the arguments of one kind are read from JSON.
#[derive(Clone, Copy)]
pub(crate) struct StreamKind {
    pub name: &'static str,
    pub read_args: fn(&str) -> Option<Rc<dyn ErasedStream>>,
}

impl StreamKind {
    pub(crate) fn of<S: Stream>() -> Self {
        Self {
            name: S::KIND,
            read_args: |args| Some(Rc::new(Typed::<S>(serde_json::from_str(args).ok()?))),
        }
    }
}

struct Typed<S>(S);

impl<S: Stream> ErasedStream for Typed<S> {
    fn key(&self) -> QueryKey {
        self.0.key()
    }

    fn reduce(&self, state: Option<&Data>, entries: &[Entry]) -> Data {
        let mut state: S::State = state.and_then(Data::downcast_ref).cloned().unwrap_or_default();
        for entry in entries {
            match entry {
                Entry::Event(event) => self.0.reduce(&mut state, event),
                Entry::Gap(gap) => self.0.note_gap(&mut state, *gap),
                Entry::Began(at) => self.0.begin(&mut state, *at),
                Entry::Cursor(_) => {}
            }
        }
        Data::of_state(state)
    }

    fn read_state(&self, state: &Data) -> Option<Data> {
        match state.downcast_ref::<S::State>() {
            Some(_) => Some(state.clone()),
            None => serde_json::from_str::<S::State>(state.json()).ok().map(Data::of_state),
        }
    }

    fn connect(&self, cx: &ConnectContext) -> (Request, Transport) {
        self.0.connect(cx)
    }

    fn decode_message(&self, message: StreamEvent) -> Option<StreamEvent> {
        self.0.decode_message(message)
    }

    fn invalidates(&self, event: &StreamEvent) -> Vec<QueryKey> {
        self.0.invalidates(event)
    }

    fn may_invalidate(&self) -> Vec<QueryKey> {
        self.0.may_invalidate()
    }

    fn idle_timeout(&self, endpoint: &Endpoint) -> Duration {
        self.0.idle_timeout(endpoint)
    }
}
