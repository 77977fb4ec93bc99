//! The number of open tabs. The leader writes this document itself, and sends no request.

pub use super::json::{ask, read};
