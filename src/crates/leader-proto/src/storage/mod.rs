//! What is stored, and each transaction as a pure function of what it reads.
//!
//! So the epoch is checked where the write happens, and by the same code in the browser and in the
//! simulator.

mod cache;
mod document;
mod notification_log;
mod outbox;
mod session;
mod slot;
mod term;
mod transaction;
mod transient;

pub(crate) use cache::CacheBatch;
pub use document::{DocumentCommand, DocumentEntry};
pub use notification_log::{Notice, Observation};
pub(crate) use notification_log::{NoticeEdit, NotificationLog};
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) use outbox::Row;
pub(crate) use outbox::{
    Admission, Claim, Delivery, OutboxChanges, OutboxEdit, OutboxTransaction, Queue, Seen,
    sort_by_position,
};
pub use outbox::{MAX_WAITING, MutationState, OutboxItem, Receipt};
pub use session::SessionStatus;
pub(crate) use session::{
    CredentialVersion, Logout, Owner, Refresher, Session, SessionChange, SessionEdit, session_of,
};
pub use slot::{Found, Read, Slot, Store, Write};
pub(crate) use term::{LEASE, TermClaim};
pub use transaction::{Decision, Transaction};
pub(crate) use transaction::{Operation, Outcome};
