//! Which tabs exist. It is a guess: it may start a takeover, and never grants one.

mod heartbeat;
mod peers;

pub(crate) use heartbeat::Heartbeat;
pub use peers::Liveness;
pub(crate) use peers::Peers;
