//! Mutations that are stored before they count as accepted, and kept until a server has answered.
//!
//! Any tab adds to the queue and shows it. The [`Sender`] of one tab sends it.

mod attempt;
mod health;
mod local;
mod progress;
mod sender;

pub(crate) use local::Outbox;
pub(crate) use sender::{Permit, Sender};
