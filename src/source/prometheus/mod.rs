//! Prometheus, and whatever speaks its HTTP API.

mod ask;
mod completion;
pub(super) mod expression;
pub(super) mod frame;
mod matrix;
mod reply;
mod step;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub(super) use ask::MAX_GET_LENGTH;
pub use ask::{Ask, List};
pub use completion::Completion;
pub use matrix::{Matrix, Slice};
pub use reply::texts;
pub(super) use reply::{FUTURE, refusal, warnings_in};
pub use step::{accepted_step, nearest_step};
