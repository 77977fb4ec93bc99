//! Keeps the screen from dimming, where the browser allows it.

use std::{cell::Cell, rc::Rc};

use gloo::{
    events::EventListener,
    utils::{document, window},
};
use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::app::controls::anchor;
use crate::app::route::use_address;

// web-sys has these only behind its unstable flag.
#[wasm_bindgen]
extern "C" {
    type WakeLock;
    #[wasm_bindgen(method, catch)]
    async fn request(this: &WakeLock, kind: &str) -> Result<JsValue, JsValue>;

    type WakeLockSentinel;
    #[wasm_bindgen(method)]
    fn release(this: &WakeLockSentinel);
}

struct Hold(WakeLockSentinel);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.release();
    }
}

/// Keeps a kiosk awake, whatever it shows.
#[component]
pub fn Wakefulness() -> Html {
    let address = use_address();
    use_effect_with(address.params.is_kiosk(), |is_kiosk| {
        let awake = is_kiosk.then(stay_awake);
        move || drop(awake)
    });
    anchor()
}

/// The screen may sleep again once the listener is dropped.
fn stay_awake() -> EventListener {
    let held = Rc::new(Cell::new(None));
    let renew = move || {
        let held = held.clone();
        spawn_local(async move { held.set(request().await.ok()) });
    };
    renew();
    // The browser takes the lock from a page that is hidden, and refuses it another.
    EventListener::new(&document(), "visibilitychange", move |_| renew())
}

async fn request() -> Result<Hold, JsValue> {
    let api: WakeLock = Reflect::get(&window().navigator(), &"wakeLock".into())?.unchecked_into();
    Ok(Hold(api.request("screen").await?.unchecked_into()))
}
