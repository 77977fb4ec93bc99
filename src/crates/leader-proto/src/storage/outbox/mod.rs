//! The stored outbox: one row for each mutation, and a small header.
//!
//! An edit reads and writes only the rows that it names, so it costs the same at any depth. The
//! header lists the rows that changed last, by which a tab brings its copy up to date.

mod edit;
mod header;
mod item;
mod migration;
mod queue;
mod table;
mod transaction;

pub use edit::MAX_WAITING;
pub(crate) use edit::{Admission, Claim, Delivery, OutboxEdit, Seen};
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) use item::Row;
pub use item::{MutationState, OutboxItem, Receipt};
pub(crate) use queue::{OutboxChanges, Queue, sort_by_position};
pub(crate) use transaction::OutboxTransaction;
