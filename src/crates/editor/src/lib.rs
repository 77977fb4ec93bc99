//! What the editor does to a dashboard, with no page and no I/O.
//!
//! It edits the JSON itself and never the model, so a key that it does not know stays as it is.

mod arrange;
pub mod config_file;
mod draft;
pub mod form;
mod history;
pub mod link;
mod outline;
pub mod pointer;
pub mod starters;
mod suggest;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use arrange::{Gesture, arranged, stepped};
pub use draft::Draft;
pub use history::{Edit, History};
pub use outline::{PanelAt, Part, areas_in, panels_in, without_positions};
pub use suggest::{Step, Suggestion, selector, suggestions};
