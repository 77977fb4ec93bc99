//! The page's clocks, its randomness and its address.

use std::rc::Rc;

use gloo::utils::{document, window};
use leader_proto::{Input, Instant, Now, WallTime};
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{Performance, Url};

/// Where the browser's events go. It does nothing once the driver is gone.
pub(crate) type Sink = Rc<dyn Fn(Input)>;

/// The browser's wall clock.
pub fn wall_clock() -> WallTime {
    WallTime::from_millis(js_sys::Date::now() as i64)
}

pub(crate) fn now() -> Now {
    thread_local! {
        /// Looking it up costs more than reading it, and every input reads it.
        static PERFORMANCE: Option<Performance> = window().performance();
    }
    let monotonic = PERFORMANCE.with(|clock| clock.as_ref().map_or(0.0, Performance::now));
    Now { wall: wall_clock(), monotonic: Instant::from_millis(monotonic as i64) }
}

/// `randomUUID` is missing on plain HTTP; this is not.
pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    let crypto = window().crypto();
    crypto.and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes)).unwrap_throw();
    bytes
}

pub(crate) fn random() -> u64 {
    u64::from_le_bytes(random_bytes())
}

/// Makes an address that is relative to the page absolute.
pub(crate) fn resolve(address: &mut String) {
    let base = document().base_uri().ok().flatten().unwrap_or_default();
    if let Ok(url) = Url::new_with_base(address, &base) {
        *address = url.href();
    }
}

/// The name of what a browser API threw, such as `SecurityError`.
pub(crate) fn error_name(thrown: &JsValue) -> String {
    let name = thrown.dyn_ref::<js_sys::Error>().map(|error| error.name().into());
    name.or_else(|| thrown.as_string()).unwrap_or_else(|| "an unknown error".into())
}
