//! From the config as it is written to the model, or to a message that says what to mend.

mod action;
mod annotation;
mod auth;
mod common;
mod dashboard;
mod lookup;
mod panel;
mod site;
mod source;
mod stream;
mod style;
mod variable;

pub use common::{Resolve, time_range};
pub use dashboard::{MAX_PANELS, build_dashboard};
pub use site::build_site;
pub use source::Sources;
pub use variable::MAX_VARIABLES;
