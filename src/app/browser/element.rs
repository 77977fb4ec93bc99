//! Finds an element anywhere in the page.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub fn find(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}
