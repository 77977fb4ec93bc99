//! Dashboards that have a file of their own: on the host, or saved in this browser.

mod intake;
mod library;
mod list;
mod page;
mod report;
mod shelf;

pub use intake::Intake;
pub use library::use_library;
pub use list::ListPage;
pub use page::page;
