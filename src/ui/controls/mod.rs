//! Controls that several pages use.

mod banner;
mod clipboard;
mod dialog;
mod download;
mod dropdown;
mod form;
mod link;
mod text_field;

use wasm_bindgen::JsValue;
use yew::prelude::*;

pub use banner::Banner;
pub use clipboard::copy_selection;
pub use dialog::Dialog;
pub use download::download;
pub use dropdown::Dropdown;
pub use form::{Form, Submission, field};
pub use link::{link, links};
pub use text_field::TextField;

fn value(field: Option<JsValue>) -> String {
    let value = field.and_then(|field| js_sys::Reflect::get(&field, &"value".into()).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

/// What the input, text area or list that an event came from holds.
pub fn value_of(event: &Event) -> String {
    value(event.target().map(Into::into))
}

/// What the one that `field` refers to holds.
pub fn value_in(field: &NodeRef) -> String {
    value(field.get().map(Into::into))
}

/// Tells whether a text holds what was typed, in any letter case of any script.
pub fn searching(typed: &str) -> impl Fn(&str) -> bool + use<> {
    let lowered = |text: &str| js_sys::JsString::from(text).to_lower_case();
    let typed = String::from(lowered(typed));
    move |text| typed.is_empty() || lowered(text).includes(&typed, 0)
}
