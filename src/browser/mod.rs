//! Carries out `coord`'s effects with the browser's APIs.

mod alarm;
mod channel;
mod database;
mod deployment;
mod driver;
mod fetch;
mod lifecycle;
mod locks;
pub mod notification;

pub use deployment::{DeployedFile, Deployment, base_path, resolve_url};
pub use driver::{Driver, Options, Subscription};

use wasm_bindgen::{JsCast, JsValue};

use crate::{coord::Now, model::Millis};

pub fn wall_clock() -> Millis {
    js_sys::Date::now() as Millis
}

pub fn now() -> Now {
    let monotonic =
        gloo::utils::window().performance().map_or(0.0, |performance| performance.now());
    Now { wall: wall_clock(), monotonic: monotonic as Millis }
}

/// The name of what a browser API threw, such as `SecurityError`.
fn error_name(thrown: &JsValue) -> String {
    let name = thrown.dyn_ref::<js_sys::Error>().map(|error| error.name().into());
    name.or_else(|| thrown.as_string()).unwrap_or_else(|| "an unknown error".into())
}
