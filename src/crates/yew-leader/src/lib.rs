#![doc = include_str!("../README.md")]
#![warn(missing_docs, unreachable_pub)]

mod browser;
mod client;
mod devtools;
mod driver;
mod handle;
mod hooks;
mod listeners;
mod provider;

pub use browser::{fetch::fetch, page::wall_clock};
pub use client::{Client, ClientBuilder};
pub use devtools::{Devtools, DevtoolsProps};
pub use handle::{ClientHandle, ListenerGuard};
pub use hooks::*;
// All of the protocol but what only a driver needs.
pub use leader_proto::{
    Accession, AnyMutation, AnyQuery, Auth, Blocker, BodyFuture, BodyReader, CacheKey,
    ConnectContext, Cookies, Counters, Data, DecodeContext, Degradation, Departure,
    DocumentCommand, DocumentEntry, DocumentError, Duration, Endpoint, Epoch, Event, Exchange,
    Extension, FetchContext, FetchError, FileVersion, Gap, Identity, Journal, Json, Leadership,
    Lifecycle, Listed, Liveness, MAX_BODY_BYTES, MAX_EVENT_BYTES, MAX_PAGES, MAX_REPLY_BYTES,
    MAX_STREAMS_PER_HOST, MAX_WAITING, MakeBodyReader, Method, Mode, Mutation, MutationContext,
    MutationOptions, MutationState, Notice, Observation, OptimisticUpdates, OutboxCommand,
    OutboxCounts, OutboxItem, OutboxState, Page, Presence, PresenceTimings, Progress, Query,
    QueryKey, QueryOptions, QueryState, QuerySummary, Receipt, Redirects, Registry, Release,
    Releases, Request, Response, Retry, Role, Scheme, Secret, SessionStatus, SetupError,
    SignInState, Step, StorageError, Stream, StreamEvent, SubmitError, Subscription, Tab, TabCount,
    TabId, TabSummary, TermSummary, TimingsError, Transport, Verdict, WallTime, fingerprint,
    millis, minutes, secs,
};
pub use provider::{LeaderElection, LeaderElectionProps};
