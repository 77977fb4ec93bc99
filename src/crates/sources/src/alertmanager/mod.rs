//! Alertmanager's API, version 2: alerts, silences, and changes to silences that happen once.

mod alert;
mod api;
mod change;
mod matcher;
mod silence;
mod source;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use alert::{Alert, Severity};
pub use api::{ALERTS, NOT_ALERTMANAGER, SILENCES};
pub use change::{SilenceChange, SilenceMutation};
pub use matcher::{Filter, Matcher};
pub use silence::Silence;
pub use source::AlertmanagerSource;
