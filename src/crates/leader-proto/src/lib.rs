#![doc = include_str!("../README.md")]
#![warn(missing_docs, unreachable_pub)]

mod clock;
mod context;
mod demand;
mod documents;
mod election;
mod entries;
mod error;
mod http;
mod id;
mod io;
mod journal;
mod mutation;
mod notices;
mod outbox;
mod overlay;
mod persister;
mod poller;
mod presence;
mod queries;
mod query;
mod registry;
mod release;
mod replica;
mod roles;
mod sessions;
mod short_lock;
mod storage;
mod stream;
mod streams;
mod tab;
mod time;
mod timings;
mod watchdog;
mod wire;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod sim;

pub use election::{Degradation, Role};
pub use error::{
    DocumentError, FetchError, MAX_BODY_BYTES, MAX_PAGES, MAX_REPLY_BYTES, MAX_STREAMS_PER_HOST,
    SetupError, StorageError, SubmitError,
};
pub use http::{
    Auth, BodyFuture, BodyReader, Cookies, Endpoint, Extension, Identity, MakeBodyReader, Method,
    Redirects, Request, Response, Scheme, Secret,
};
pub use id::{Epoch, TabId, Ticket, fingerprint};
pub use io::{
    Effect, Event, Input, LockEvent, LockRequest, OutboxCommand, Packet, Progress, Setup,
};
pub use journal::{Counters, Journal};
pub use mutation::{
    AnyMutation, Exchange, Mutation, MutationContext, MutationOptions, OptimisticUpdates, Step,
    Verdict,
};
pub use presence::Liveness;
pub use query::{
    AnyQuery, CacheKey, Data, DecodeContext, FetchContext, Json, Page, Query, QueryKey,
    QueryOptions, Retry, Subscription, TabCount,
};
pub use registry::Registry;
pub use release::Releases;
pub use storage::{
    Decision, DocumentCommand, DocumentEntry, Found, MAX_WAITING, MutationState, Notice,
    Observation, OutboxItem, Read, Receipt, SessionStatus, Slot, Store, Transaction, Write,
};
pub use stream::{
    ConnectContext, ConnectionEvent, Gap, MAX_EVENT_BYTES, Stream, StreamEvent, Transport,
};
pub use tab::{
    Blocker, Leadership, Listed, OutboxCounts, OutboxState, Presence, QueryState, QuerySummary,
    SignInState, Tab, TabSummary,
};
pub use time::{Duration, Instant, Now, WallTime, millis, minutes, secs};
pub use timings::{PresenceTimings, TimingsError};
pub use wire::{
    Accession, Capabilities, Departure, Encoded, FileVersion, Lifecycle, Mode, Release, TermSummary,
};
