//! Links to a view, and the page that a link with a dashboard in it opens.

mod dialog;
mod preview;

pub use dialog::ShareDialog;
pub use preview::SharedPage;
