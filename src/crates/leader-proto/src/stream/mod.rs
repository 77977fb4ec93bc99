//! What a stream is: how an app defines one, and the history that its events make.

mod definition;
mod entry;
mod erased;
mod log;
mod seen;

pub use definition::{
    ConnectContext, ConnectionEvent, Gap, MAX_EVENT_BYTES, Stream, StreamEvent, Transport,
};
pub(crate) use entry::Entry;
pub(crate) use erased::{ErasedStream, RunnableStream, StreamKind};
pub(crate) use log::{Log, Position};
pub(crate) use seen::Seen;
