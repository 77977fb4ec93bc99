//! What tabs say to each other.

mod leadership;
mod message;
mod presence;
mod release;
mod results;
mod streams;

pub use leadership::{Accession, Departure, Mode, TermSummary};
pub(crate) use leadership::{LeaderStatus, Planned, Services};
pub use message::Encoded;
pub(crate) use message::{Collection, Envelope, Message, Unreadable, protocol_for};
pub(crate) use presence::{Beat, PeerReport};
pub use presence::{Capabilities, Lifecycle};
pub use release::{FileVersion, Release};
pub(crate) use results::{Backfill, Demand, SharedResult, Trigger};
pub(crate) use streams::{Change, Link, StreamHeader, StreamUpdate};
