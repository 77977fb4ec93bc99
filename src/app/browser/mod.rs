//! What the app asks of the browser for itself: its address, its own files and its settings.

mod address;
mod deployed_file;
mod deployment;
mod element;
mod export_check;
pub mod preference;
pub mod team_cache;

pub use address::{base_path, reload_page, resolve_url};
pub use deployed_file::DeployedFile;
pub use deployment::Deployment;
pub use element::find;
