//! Dashboards that have a file of their own: on the host, or saved in this browser.

mod data_sources;
mod drafts;
mod drop_zone;
mod import;
mod import_form;
mod library;
mod list;
mod outcomes;
mod page;
mod playlist;
mod report;
mod repository;

pub use data_sources::DataSourceQuestion;
pub use drafts::{Discard, draft_notice};
pub use drop_zone::DropZone;
pub use library::{Library, use_library};
pub use list::ListPage;
pub use page::{cannot_use, page};
pub use report::download_config;
pub use repository::{Repository, document_of};
