//! An image in a text. Loading it tells its host who is looking, so the reader is asked first.

use gloo::utils::document;
use web_sys::Url;
use yew::prelude::*;

use crate::app::{browser::preference, controls::link};

#[derive(Properties, PartialEq)]
pub struct ImageProps {
    pub url: String,
    pub alt: String,
}

#[component]
pub fn Image(ImageProps { url, alt }: &ImageProps) -> Html {
    let (allowed, failed) = (use_state_eq(String::new), use_state_eq(String::new));
    let base = document().base_uri().ok().flatten().unwrap_or_default();
    let address = Url::new_with_base(url, &base).ok().filter(|_| !url.is_empty());
    let Some(address) =
        address.filter(|it| matches!(&*it.protocol(), "http:" | "https:" | "data:"))
    else {
        return html! { alt };
    };
    let (url, host) = (address.href(), address.host());
    // For this address alone, so that another file cannot send anything under the same consent.
    let key = format!("lookout:image:{url}");
    if *failed == url {
        return html! {
            <span class="muted" data-image-error="">{ link(&url, "An image".into()) }{ " did not load. This page's Content-Security-Policy may not allow its host." }</span>
        };
    }
    if url.starts_with("data:") || *allowed == url || preference::get(&key).is_some() {
        let src = url.clone();
        return html! { <img {src} alt={alt.clone()} referrerpolicy="no-referrer" onerror={move |_| failed.set(url.clone())} /> };
    }
    let title = url.clone();
    let onclick = move |event: MouseEvent| {
        // It may be inside a link.
        event.prevent_default();
        preference::set(&key, "");
        allowed.set(url.clone());
    };
    html! { <button class="button" type="button" data-do="load-image" {title} {onclick}>{ format!("Load the image from {host}") }</button> }
}
