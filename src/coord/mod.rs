//! One tab's part in the protocol, as a state machine that does no I/O and reads no clock.
//!
//! A driver gives a [`Tab`] each [`Input`] together with the time, carries out the [`Effect`]s that
//! come back, and sends [`Input::Timer`] after [`Tab::sleep_for`]. The browser is one driver and the
//! simulator another. `docs/protocol.md` describes what the tabs say to each other.

mod clock;
mod connections;
mod context;
mod demand;
mod election;
mod entry;
mod id;
mod io;
mod journal;
mod message;
mod mirror;
mod notices;
mod outbox;
mod persister;
mod poller;
mod presence;
mod records;
mod release;
mod sessions;
mod short_lock;
pub mod store;
mod tab;
mod watchdog;

pub use clock::Now;
pub use demand::Want;
pub use election::{Accession, Departure, Mode, Role};
pub use entry::Stamp;
pub use id::{Epoch, TabId};
pub use io::{Effect, Input, LockEvent, LockRequest, News, OutboxCommand, Setup, Ticket};
pub use journal::{Counters, Journal, Reign};
pub use message::{Envelope, Message, PROTOCOL};
pub use notices::{Notice, Observation};
pub use outbox::{ActionNews, Draft, Item, Progress, Queue, Receipt, State};
pub use presence::{Capabilities, Lifecycle, Liveness};
pub use records::{RecordCommand, RecordEntry};
pub use release::{FileVersion, Release, Releases};
pub use sessions::Standing;
pub use tab::{
    Denial, Hindrance, Leadership, Listed, OutboxState, Presence, QueryState, QuerySummary, SignIn,
    Snapshot, Tab, TabSummary,
};
