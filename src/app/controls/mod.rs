//! Controls that several pages use.

mod anchor;
mod banner;
mod clipboard;
mod consent;
mod dialog;
mod download;
mod dropdown;
mod form;
mod link;
mod paging;
mod promql_field;
mod select;
mod text_field;
mod typed;

pub use anchor::anchor;
pub use banner::Banner;
pub use clipboard::copy_selection;
pub use consent::{Consent, allow, request_list};
pub use dialog::Dialog;
pub use download::download;
pub use dropdown::Dropdown;
pub use form::{Form, Submission, field};
pub use link::link;
pub use paging::use_page;
pub use promql_field::PromqlField;
pub use select::Select;
pub use text_field::TextField;
pub use typed::{is_typed_in, searching, value_in, value_of};
