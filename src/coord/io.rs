//! Everything that goes into a tab's state machine, and everything that comes out.

use super::{Capabilities, Envelope, Lifecycle, Release, TabId, Want, store};
use crate::{
    model::{PresenceTimings, Source},
    source::{Failure, Request, Response},
};

/// Pairs an answer with the effect that asked for it. An answer to a ticket that the tab has
/// given up is ignored.
pub type Ticket = u32;

#[derive(Clone, Debug)]
pub struct Setup {
    pub id: TabId,
    /// Seeds the jitter.
    pub seed: u64,
    pub protocol: u32,
    pub release: Release,
    pub capabilities: Capabilities,
    pub lifecycle: Lifecycle,
    pub timings: PresenceTimings,
    /// The only places that this tab sends requests to, for itself or for others.
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug)]
pub enum Input {
    /// The time asked for by [`Tab::sleep_for`](super::Tab::sleep_for) has passed.
    Timer,
    Lifecycle(Lifecycle),
    Online(bool),
    /// All the queries that this tab now shows.
    Want(Vec<Want>),
    /// Marks stale every key that starts with one of these.
    Invalidate(Vec<String>),
    /// What the host was just found to serve.
    Deployed(Release),
    StepDown,
    Message(Envelope),
    UnreadableMessage,
    UnsentMessage,
    Lock(Ticket, LockEvent),
    Stored(Ticket, Result<store::Outcome, store::Fault>),
    Fetched(Ticket, Result<Response, Failure>),
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// To one tab, or to all the others.
    Send(Option<TabId>, Envelope),
    Lock(Ticket, LockRequest),
    Store(Ticket, store::Transaction),
    Fetch(Ticket, Request),
    Abort(Ticket),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LockRequest {
    Queue,
    Steal,
    /// Asks whether the lock granted to this ticket is still held.
    Confirm,
    /// Gives up the lock, or the place in the queue.
    Release,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LockEvent {
    Granted,
    Confirmed,
    Lost,
    Failed(String),
}
