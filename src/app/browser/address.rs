//! The page's own address, and those that are relative to it.

use gloo::utils::{document, window};
use web_sys::Url;

fn relative(address: &str) -> Option<Url> {
    Url::new_with_base(address, &document().base_uri().ok()??).ok()
}

pub fn reload_page() {
    _ = window().location().reload();
}

/// The folder that the app is served from.
pub fn base_path() -> String {
    relative(".").map(|url| url.pathname()).unwrap_or_default()
}

/// Makes an address absolute. One with a password is refused, since addresses travel between tabs.
pub fn resolve_url(address: &str) -> Result<String, String> {
    let url = relative(address).filter(|url| matches!(url.protocol().as_str(), "http:" | "https:"));
    let url = url.ok_or("this is not an http or https address, nor one relative to index.html")?;
    if !(url.username() + &url.password()).is_empty() {
        return Err("an address may not hold a user name or password".into());
    }
    url.set_hash("");
    Ok(url.href())
}
