//! The editor. It is loaded on demand, and what it does to a dashboard is in `lookout-editor`.

mod canvas;
mod draft_store;
mod drag;
mod drawer;
mod fields;
mod input;
mod opening;
mod preview;
mod reply_tree;
mod save_button;
mod saving;
mod source_check;
mod source_form;
mod state;
mod versions;
mod workbench;

pub use opening::EditorPage;
pub use source_form::{SourceDialog, SourcesDialog};
