//! One tab's part in the protocol, as a state machine that does no I/O and reads no clock.
//!
//! A driver gives a [`Tab`] each [`Input`] together with the time, carries out the [`Effect`]s that
//! come back, and sends [`Input::Timer`] after [`Tab::sleep_for`]. The browser is one driver and the
//! simulator another. `docs/protocol.md` describes what the tabs say to each other.

mod clock;
mod context;
mod demand;
mod election;
mod entry;
mod id;
mod io;
mod journal;
mod message;
mod persister;
mod poller;
mod presence;
mod release;
pub mod store;
mod tab;
mod watchdog;

pub use clock::Now;
pub use demand::Want;
pub use election::{Accession, Departure, Mode, Role};
pub use entry::Stamp;
pub use id::{Epoch, TabId};
pub use io::{Effect, Input, LockEvent, LockRequest, Setup, Ticket};
pub use journal::{Counters, Journal, Reign};
pub use message::{Envelope, Message, PROTOCOL};
pub use presence::{Capabilities, Lifecycle, Liveness};
pub use release::Release;
pub use tab::{Leadership, Presence, QueryState, QuerySummary, Snapshot, Tab, TabSummary};
