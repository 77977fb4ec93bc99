//! Text that people type, and text that must stay text.

mod escape;
mod json_syntax;
mod placeholder;
mod spelling;
mod texts;

pub use escape::{climbs, is_harmless_link, percent_decode, percent_encode};
pub use json_syntax::syntax_cause;
pub use placeholder::{fill_braces, placeholders};
pub use spelling::{is_misspelling, nearest, no_such_field};
pub use texts::Texts;
