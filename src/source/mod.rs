//! From a query to a request, and from a reply to a frame.

mod data;
mod failure;
mod http;
pub mod json;
mod plan;
pub mod prometheus;
mod query;
pub mod variables;

pub use data::{Data, Expected, Occasion, Poll, Shape};
pub use failure::Failure;
pub use http::{MAX_REPLY_BYTES, Method, Request, Response};
pub use plan::{Plan, Reading};
pub use query::{Key, Query};
