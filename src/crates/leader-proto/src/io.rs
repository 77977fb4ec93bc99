//! Everything that goes into a tab's state machine, and everything that comes out.

use crate::{
    error::{DocumentError, FetchError, StorageError, SubmitError},
    http::{Request, Response, Secret},
    id::{TabId, Ticket},
    mutation::AnyMutation,
    query::{CacheKey, Data, QueryKey, Subscription},
    registry::Registry,
    storage::{Decision, DocumentCommand, Notice, Observation, Transaction},
    stream::{ConnectionEvent, Transport},
    time::Duration,
    timings::PresenceTimings,
    wire::{Capabilities, Encoded, Envelope, FileVersion, Lifecycle, Release},
};

/// What a tab starts with.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Random.
    pub id: TabId,
    /// Seeds the jitter and the keys of mutations.
    pub seed: u64,
    /// Random, and kept across a reload of the tab but never across a restart of the browser.
    pub run: u64,
    /// Tabs share results, live and through storage, only where this text is the same.
    pub cache_buster: String,
    /// The version of the app.
    pub release: Release,
    /// What the browser can do.
    pub capabilities: Capabilities,
    /// The state of the page.
    pub lifecycle: Lifecycle,
    /// How often heartbeats are sent, and when a silent tab is given up.
    pub timings: PresenceTimings,
    /// The endpoints and the kinds.
    pub registry: Registry,
}

/// A message from one tab to others.
#[derive(Clone, Debug)]
pub struct Packet(pub(crate) Result<Envelope, Encoded>);

impl Packet {
    /// Whatever has arrived. The tab counts and drops what is not valid.
    pub fn received(encoded: Encoded) -> Self {
        Self(Err(encoded))
    }

    /// What to send.
    pub fn encode(self) -> Encoded {
        self.0.map_or_else(|encoded| encoded, Envelope::encode)
    }
}

/// Something that has happened in the browser, or that the app asks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// The time asked for by [`Tab::sleep_for`](crate::Tab::sleep_for) has passed.
    Timer,
    /// The page has changed its state.
    Lifecycle(Lifecycle),
    /// The network has come or gone.
    Online(bool),
    /// Another tab has sent this.
    Message(Packet),
    /// An [`Effect::Send`] has failed.
    UnsentMessage,
    /// News of an [`Effect::Lock`].
    Lock(Ticket, LockEvent),
    /// News of an [`Effect::ShortLock`].
    ShortLock(Ticket, LockEvent),
    /// The end of an [`Effect::Store`].
    Stored(Ticket, Result<Decision, StorageError>),
    /// The browser has closed the database, as it does to clear or evict it.
    StorageClosed,
    /// The end of an [`Effect::CheckHealth`].
    HealthChecked(Ticket, Result<(), FetchError>),
    /// The end of an [`Effect::Fetch`].
    Fetched(Ticket, Result<Response, FetchError>),
    /// News of an [`Effect::Connect`].
    Connection(Ticket, ConnectionEvent),

    /// All the queries and streams that this tab now shows.
    Subscribe(Vec<Subscription>),
    /// Marks stale, in every tab, each query whose key starts with one of these.
    Invalidate(Vec<QueryKey>),
    /// Gives a query this data in every tab, as if it had just been fetched.
    SetData(CacheKey, Data),
    /// Puts a mutation in the outbox. [`Effect::Submitted`] answers with the same ticket.
    Submit(Ticket, Box<AnyMutation>),
    /// A person's decision about the outbox.
    Outbox(OutboxCommand),
    /// [`Effect::DocumentDone`] answers with the same ticket.
    Document(Ticket, DocumentCommand),
    /// Somebody signs in.
    SignIn {
        /// The name of the endpoint.
        endpoint: String,
        /// Without one, the browser's cookie is tried again.
        secret: Option<Secret>,
        /// The name that they gave.
        user: Option<String>,
    },
    /// The user signs out of the endpoint with this name.
    SignOut(String),
    /// The user opts in to notices, or out, for all tabs.
    EnableNotices(bool),
    /// What this tab sees wrong.
    Observe(Observation),
    /// What the host was just found to serve.
    Deployed(Release),
    /// This tab has read a file of the host, and shows what it held.
    FileRead(FileVersion),
    /// Hands the lead to the next tab.
    StepDown,
    /// Whether this tab shares results and streams with others, as it does at first.
    Share(bool),
}

impl Input {
    /// Whether a tab that is frozen takes note of it. A reply may hold a new refresh token.
    pub(crate) fn matters_asleep(&self) -> bool {
        use Input::{Fetched, Online, Subscribe};
        matches!(self, Self::Lifecycle(_) | Online(_) | Subscribe(_) | Fetched(..))
    }
}

/// What a person can decide about the outbox. Each text is the key of a mutation.
#[derive(Clone, Debug)]
pub enum OutboxCommand {
    /// Sends it now, as whoever is signed in.
    Retry(String),
    /// Takes it out of the queue.
    Discard(String),
    /// Puts it back.
    UndoDiscard(String),
    /// Drops the text that was found in place of an outbox.
    DiscardUnreadable,
}

/// Something for a driver to do.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Posts a message to one tab, or to all the others.
    Send(Option<TabId>, Packet),
    /// Acts on the lock whose holder leads.
    Lock(Ticket, LockRequest),
    /// Acts on another lock, by name.
    ShortLock(Ticket, String, LockRequest),
    /// Runs a transaction.
    Store(Ticket, Transaction),
    /// Sends a request.
    Fetch(Ticket, Request),
    /// Asks whether the server of this address is up, without a request to the address itself.
    CheckHealth(Ticket, String),
    /// Opens a stream.
    Connect(Ticket, Request, Transport),
    /// Gives up a request, a health check or a stream.
    Abort(Ticket),
    /// Answers an [`Input::Submit`] with the mutation's key.
    Submitted(Ticket, Result<String, SubmitError>),
    /// Answers an [`Input::Document`], with the body if that was asked for.
    DocumentDone(Ticket, Result<String, DocumentError>),
    /// Tells the app.
    Tell(Event),
    /// A user's data has been forgotten, and must leave the page even if that is hidden.
    Erase,
}

/// What the user of this tab may need to hear.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A mutation has moved on. A tab hears of those that it has submitted or retried, and every
    /// tab of those that wait for a person and may have had their effect, or are overdue.
    Mutation {
        /// Its key.
        key: String,
        /// Its title.
        title: String,
        /// How far it has come.
        progress: Progress,
    },
    /// A mutation was not sent again.
    RetryRefused {
        /// Its title.
        title: String,
        /// Why not.
        error: SubmitError,
    },
    /// A person's decision about the outbox was not stored.
    OutboxUnchanged(StorageError),
    /// A server has not taken a sign-out, which holds in the browser all the same.
    LogoutFailed {
        /// The name of the endpoint.
        endpoint: String,
        /// What it answered.
        cause: String,
    },
    /// The endpoint with this name has another user or none, so what is open may be the last one's.
    UserChanged(String),
    /// Some tab has invalidated these prefixes.
    Invalidated(Vec<QueryKey>),
    /// No other tab will show these.
    Notices(Vec<Notice>),
}

/// How far a mutation has come.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// Storage is slow to commit it.
    Saving,
    /// It is stored, and will be sent.
    Accepted,
    /// The endpoint with this name has taken it.
    Delivered(String),
    /// The server has refused it, for this cause. This and the next three wait for a person.
    Failed(String),
    /// It may or may not have had its effect, for this cause.
    Unknown(String),
    /// It has waited longer than this, its maximum age.
    Overdue(Duration),
    /// It is from before its endpoint denied access, so it might be sent as somebody else.
    Held,
    /// It was discarded, or is not this user's to see, or left too long ago to tell how.
    Gone,
}

/// What a tab asks of a Web Lock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LockRequest {
    /// Waits for it.
    Queue,
    /// Does not wait: a lock that another tab holds is [`LockEvent::Lost`] at once.
    Try,
    /// Takes it from its holder.
    Steal,
    /// Asks whether the lock granted to this ticket is still held.
    Confirm,
    /// Gives up the lock, or the place in the queue.
    Release,
}

/// What the browser says of a Web Lock.
#[derive(Clone, Debug, PartialEq)]
pub enum LockEvent {
    /// This tab holds it now.
    Granted,
    /// This tab still holds it.
    Confirmed,
    /// Another tab holds it.
    Lost,
    /// The request failed with an error of this name.
    Failed(String),
}
