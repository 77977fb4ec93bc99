//! Dashboards that have a file of their own: on the host, or saved in this browser.

mod import_form;
mod intake;
mod library;
mod list;
mod offer;
mod page;
mod report;
mod shelf;

pub use intake::Intake;
pub use library::use_library;
pub use list::ListPage;
pub use page::page;
