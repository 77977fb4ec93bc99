//! Desktop notifications.

use gloo::utils::window;
use js_sys::Promise;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Notification, NotificationOptions, NotificationPermission};
use yew_leader::Notice;

fn exists() -> bool {
    js_sys::Reflect::has(&window(), &"Notification".into()).unwrap_or(false)
}

pub fn is_permitted() -> bool {
    exists() && Notification::permission() == NotificationPermission::Granted
}

/// Asks the user, unless they have decided before. Browsers want a click to precede it.
pub async fn ask_permission() {
    if let Some(Ok(answer)) = exists().then(Notification::request_permission) {
        _ = JsFuture::from(answer).await;
    }
}

/// Whether the browser took it.
pub fn show(notice: &Notice) -> bool {
    if !is_permitted() {
        return false;
    }
    let options = NotificationOptions::new();
    options.set_body(&notice.body);
    // Where storage is denied each tab raises it, and the browser then shows one.
    options.set_tag(&notice.id);
    options.set_renotify(!notice.id.is_empty());
    options.set_require_interaction(notice.is_critical);
    let Ok(shown) = Notification::new_with_options(&notice.title, &options) else { return false };
    // No closure, since one that is left to the collector evicts a page from the back/forward cache.
    let ended = Promise::new(&mut |resolve, reject| {
        shown.set_onclick(Some(&resolve));
        shown.set_onclose(Some(&reject));
    });
    let link = notice.link.clone();
    spawn_local(async move {
        if JsFuture::from(ended).await.is_ok() {
            _ = window().focus();
            _ = window().location().set_hash(&link);
            shown.close();
        }
    });
    true
}
