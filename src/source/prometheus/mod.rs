//! Prometheus, and whatever speaks its HTTP API.

mod ask;
mod matrix;
mod reply;
mod step;

pub use ask::{Ask, List};
pub use matrix::{Matrix, Slice};
pub(super) use reply::refusal;
pub use step::{accepted_step, nearest_step};
