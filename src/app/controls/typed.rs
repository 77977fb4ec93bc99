//! What has been typed into a field.

use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::prelude::*;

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

/// Whether a key or a paste is meant for a field.
pub fn is_typed_in(event: &Event) -> bool {
    let is_field = |target: Element| {
        matches!(target.closest("input, textarea, select, [contenteditable]"), Ok(Some(_)))
    };
    event.target_dyn_into().is_some_and(is_field)
}
