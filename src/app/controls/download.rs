//! Hands the user a file.

use gloo::{
    file::{Blob, ObjectUrl},
    timers::callback::Timeout,
    utils::document,
};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlElement;

pub fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let (url, link) = (ObjectUrl::from(Blob::new(text)), document().create_element("a")?);
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    link.unchecked_ref::<HtmlElement>().click();
    // The browser reads it some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
    Ok(())
}
