//! What the tests of several sources share.

pub(crate) mod leader;
mod properties;
mod stored;

pub use leader::{Occasion, at, decode, prepare};
