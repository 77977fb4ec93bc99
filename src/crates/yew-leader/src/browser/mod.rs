//! The browser's APIs, each in the shape that the driver needs.

mod body;
pub(crate) mod channel;
pub(crate) mod database;
pub(crate) mod fetch;
pub(crate) mod lifecycle;
pub(crate) mod locks;
pub(crate) mod page;
pub(crate) mod run;
mod sealing;
pub(crate) mod stream;
pub(crate) mod timer;
