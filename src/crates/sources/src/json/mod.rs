//! Any endpoint that answers with JSON, or with a table that can be read as JSON.

mod csv;
mod document;
mod error;
mod format;
mod history;
mod options;
mod pages;
mod panel;
mod poll;
mod query;
mod readings;
mod records;
mod roles;
mod rows;
mod select;
mod source;
mod timed;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use document::Document;
pub use error::json_error;
pub(crate) use pages::PARTIAL;
pub use query::JsonQuery;
pub(crate) use records::is_nested;
pub use records::is_time_name;
pub use source::{JsonSource, read_document};
