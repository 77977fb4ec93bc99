//! Everything that goes into a tab's state machine, and everything that comes out.

use super::{
    ActionNews, Capabilities, Draft, Envelope, Lifecycle, Notice, Observation, RecordCommand,
    Release, TabId, Want, store,
};
use crate::{
    model::{PresenceTimings, Source},
    source::{Failure, Request, Response, Secret},
};

/// Pairs an answer with the effect that asked for it. An answer to a ticket that the tab has
/// given up is ignored.
pub type Ticket = u32;

#[derive(Clone, Debug)]
pub struct Setup {
    pub id: TabId,
    /// Seeds the jitter.
    pub seed: u64,
    /// Random, and kept across a reload of the tab but never across a restart of the browser.
    pub run: u64,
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
    /// This tab has read a file of the host, and shows what it held.
    FileRead(super::FileVersion),
    StepDown,
    Outbox(OutboxCommand),
    /// With a number that the answer will carry.
    Record(u32, RecordCommand),
    /// To the source with this id. Without a secret, the browser's cookie is tried again.
    SignIn {
        source: String,
        secret: Option<Secret>,
        user: Option<String>,
    },
    SignOut(String),
    /// The user opts in to notices, or out, for all tabs.
    EnableNotices(bool),
    Observe(Observation),
    Message(Envelope),
    UnreadableMessage,
    UnsentMessage,
    Lock(Ticket, LockEvent),
    ShortLock(Ticket, LockEvent),
    /// The transaction has been decided, and will be stored unless the commit fails.
    Committing(Ticket),
    Stored(Ticket, Result<store::Outcome, store::Fault>),
    /// The browser has closed the database, as it does to clear or evict it.
    StorageClosed,
    Probed(Ticket, Result<(), Failure>),
    Fetched(Ticket, Result<Response, Failure>),
}

impl Input {
    /// Whether a tab that is frozen takes note of it. A reply may hold a new refresh token.
    pub(super) fn matters_asleep(&self) -> bool {
        matches!(self, Self::Lifecycle(_) | Self::Online(_) | Self::Want(_) | Self::Fetched(..))
            || matches!(self, Self::Committing(_))
    }
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// To one tab, or to all the others.
    Send(Option<TabId>, Envelope),
    /// The lock whose holder leads.
    Lock(Ticket, LockRequest),
    /// Another lock, by name.
    ShortLock(Ticket, String, LockRequest),
    Store(Ticket, store::Transaction),
    Fetch(Ticket, Request),
    /// Asks whether the server of this address is up, without a request to the address itself.
    Probe(Ticket, String),
    Abort(Ticket),
    /// To the command with this number: an action's key, a record's body, or why storage failed it.
    Answer(u32, Result<String, String>),
    Tell(News),
    /// A user's data has been forgotten, and must leave the page even if that is hidden.
    Erase,
}

#[derive(Clone, Debug)]
pub enum OutboxCommand {
    /// With a number that the answer will carry.
    Submit(u32, Box<Draft>),
    /// Each with an action's key.
    Retry(String),
    Discard(String),
    UndoDiscard(String),
    DiscardUnreadable,
}

/// What the user of this tab should hear.
#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Action(ActionNews),
    /// Something that is not in the outbox, by a title and a cause.
    Failed(String, String),
    /// The source with this id has another user or none, so what is open may be the last one's.
    UserChanged(String),
    /// With the prefixes of the keys.
    Invalidated(Vec<String>),
    /// No other tab will show these.
    Raised(Vec<Notice>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LockRequest {
    Queue,
    /// Does not wait: a lock that another tab holds is [`LockEvent::Lost`] at once.
    Try,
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
