//! From a query to a request, and from a reply to a frame.

pub mod alertmanager;
mod auth;
mod data;
mod errand;
mod failure;
mod http;
pub mod json;
mod plan;
pub mod prometheus;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
mod query;
mod server_time;
mod types;
pub mod variables;
mod verdict;

pub use crate::model::Method;
pub use auth::Secret;
pub use data::{Data, Expected, Occasion, Poll, Shape};
pub use errand::{Attempt, Errand, Step};
pub use failure::Failure;
pub use http::{Cookies, FORBIDDEN, MAX_REPLY_BYTES, REDIRECTED, Request, Response, UNAUTHORIZED};
pub use plan::{Plan, Reading};
pub use query::{Key, Query};
pub use verdict::Verdict;
