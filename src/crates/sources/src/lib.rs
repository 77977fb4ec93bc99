//! Lookout's sources: what each asks of its server, and the frames that it makes of the replies.
//! It does no I/O; its queries, streams and mutations are those of `leader-proto`.

mod action;
pub mod alertmanager;
mod annotations;
mod compare;
mod endpoint;
mod health;
mod histogram;
mod json;
mod loki;
mod moment;
mod output;
mod plan;
pub mod prometheus;
mod registry;
mod shape;
mod source_type;
mod stream;
mod tabs;
pub mod variables;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use action::ActionRequest;
pub use annotations::{Annotation, annotations};
pub use endpoint::endpoint;
pub use json::{Document, JsonQuery};
pub use moment::Moment;
pub use output::Output;
pub use plan::{Plan, Reading};
pub use registry::register;
pub use stream::Events;
