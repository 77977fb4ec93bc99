//! Hands the user a file.

use gloo::{timers::future::TimeoutFuture, utils::document};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, HtmlElement, Url};

pub fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let url =
        Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&text.into()))?)?;
    let link = document().create_element("a")?;
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    link.unchecked_ref::<HtmlElement>().click();
    spawn_local(async move {
        TimeoutFuture::new(60_000).await;
        _ = Url::revoke_object_url(&url);
    });
    Ok(())
}
