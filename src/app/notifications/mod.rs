//! Tells the user, once for all tabs, of new alerts and crossed thresholds.

mod bell;
pub mod desktop;
mod watch;

pub use bell::Bell;
pub use watch::{Reporter, use_notices_enabled, watch};
