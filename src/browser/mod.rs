//! Carries out `coord`'s effects with the browser's APIs.

mod address;
mod alarm;
mod channel;
mod database;
mod deployed_file;
mod deployment;
mod driver;
mod export_check;
mod fetch;
mod lifecycle;
mod locks;
pub mod notification;
pub mod preference;
mod run;
mod sealing;
mod team_cache;

pub use address::{base_path, reload_page, resolve_url};
pub use deployed_file::DeployedFile;
pub use deployment::Deployment;
pub use driver::{Driver, Options, Subscription};

use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::Performance;

use crate::{coord::Now, model::Millis};

pub fn wall_clock() -> Millis {
    js_sys::Date::now() as Millis
}

pub fn now() -> Now {
    thread_local! {
        /// Looking it up costs more than reading it, and every input reads it.
        static PERFORMANCE: Option<Performance> = gloo::utils::window().performance();
    }
    let monotonic = PERFORMANCE.with(|clock| clock.as_ref().map_or(0.0, Performance::now));
    Now { wall: wall_clock(), monotonic: monotonic as Millis }
}

/// `randomUUID` is missing on plain HTTP; this is not.
fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    let crypto = gloo::utils::window().crypto();
    crypto.and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes)).unwrap_throw();
    bytes
}

fn random() -> u64 {
    u64::from_le_bytes(random_bytes())
}

/// The name of what a browser API threw, such as `SecurityError`.
fn error_name(thrown: &JsValue) -> String {
    let name = thrown.dyn_ref::<js_sys::Error>().map(|error| error.name().into());
    name.or_else(|| thrown.as_string()).unwrap_or_else(|| "an unknown error".into())
}
