//! From a query to a request, and from a reply to a frame.

mod data;
mod failure;
mod http;
pub mod json;
mod query;

pub use data::{Data, Poll};
pub use failure::Failure;
pub use http::{MAX_REPLY_BYTES, Request, Response};
pub use query::{Key, Query};
