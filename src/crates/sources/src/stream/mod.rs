//! Server-sent events and WebSockets. The latest events are kept, and each gives a panel a row.

mod definition;
mod events;
mod rows;
mod source;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use events::Events;
pub use source::{StreamSource, add_invalidator};
