//! Web Locks: the one whose holder leads, and those held for one piece of work.

use std::rc::Rc;

use js_sys::{Array, Function, Object, Promise, Reflect};
use leader_proto::{LockEvent, LockRequest};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};
use web_sys::AbortController;

use super::page::error_name;

// web-sys has these only behind its unstable flag.
#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type LockManager;
    #[wasm_bindgen(method, catch)]
    fn request(
        this: &LockManager,
        name: &str,
        options: &Object,
        granted: &JsValue,
    ) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn query(this: &LockManager) -> Result<JsValue, JsValue>;

    type LockSnapshot;
    #[wasm_bindgen(method, getter)]
    fn held(this: &LockSnapshot) -> Array;

    type LockInfo;
    #[wasm_bindgen(method, getter)]
    fn name(this: &LockInfo) -> String;
    #[wasm_bindgen(method, getter, js_name = clientId)]
    fn client_id(this: &LockInfo) -> String;
}

fn manager() -> Result<LockManager, JsValue> {
    let locks = Reflect::get(&gloo::utils::window().navigator(), &"locks".into())?;
    if locks.is_object() { Ok(locks.unchecked_into()) } else { Err(locks) }
}

pub(crate) fn are_available() -> bool {
    manager().is_ok()
}

/// The lock, or a place in its queue. Dropping it gives up either.
pub(crate) struct Hold {
    queued: Option<AbortController>,
    release: Option<Function>,
}

impl Hold {
    pub(crate) fn request(name: &str, how: LockRequest, tell: Rc<dyn Fn(LockEvent)>) -> Self {
        let mut release = None;
        let released = Promise::new(&mut |resolve, _| release = Some(resolve));
        // Runs no Rust, so that a tab that has panicked can still let go.
        if let Some(release) = &release {
            _ = gloo::utils::window().add_event_listener_with_callback("pagehide", release);
        }
        // The others never wait, and may not have a signal.
        let queued = AbortController::new().ok().filter(|_| how == LockRequest::Queue);
        let (option, value) = match &queued {
            Some(controller) => ("signal", controller.signal().into()),
            None if how == LockRequest::Try => ("ifAvailable", JsValue::TRUE),
            None => ("steal", JsValue::from(how == LockRequest::Steal)),
        };
        let options = Object::new();
        _ = Reflect::set(&options, &option.into(), &value);
        let granted = Closure::<dyn FnMut(JsValue) -> Promise>::new({
            let tell = tell.clone();
            move |lock: JsValue| {
                tell(if lock.is_null() { LockEvent::Lost } else { LockEvent::Granted });
                released.clone()
            }
        });
        let ended = manager().and_then(|manager| manager.request(name, &options, granted.as_ref()));
        spawn_local(async move {
            if let Err(thrown) = async { JsFuture::from(ended?).await }.await {
                let event = match error_name(&thrown) {
                    name if name == "AbortError" => LockEvent::Lost,
                    name => LockEvent::Failed(name),
                };
                tell(event);
            }
            // Left to the collector, its finalizer would evict a page from the back/forward cache.
            drop(granted);
        });
        Self { queued, release }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        // The signal leaves the queue, but only the promise ends a hold that was granted.
        if let Some(controller) = &self.queued {
            controller.abort();
        }
        if let Some(release) = &self.release {
            _ = gloo::utils::window().remove_event_listener_with_callback("pagehide", release);
            _ = release.call0(&JsValue::UNDEFINED);
        }
    }
}

/// Asks the browser whether this page holds the lock. It names holders by an id that a page
/// cannot read, so the page takes a lock of its own, `probe`, and compares.
pub(crate) async fn is_held_here(name: String, probe: String) -> Result<bool, JsValue> {
    let manager = manager()?;
    let compare = {
        let (manager, probe) = (manager.clone(), probe.clone());
        async move {
            let held = manager.query().await?.unchecked_into::<LockSnapshot>().held();
            let holder = |name: &str| {
                let mut locks = held.iter().map(JsValue::unchecked_into::<LockInfo>);
                locks.find(|lock| lock.name() == name).map(|lock| lock.client_id())
            };
            Ok((holder(&name) == holder(&probe)).into())
        }
    };
    let granted = Closure::once_into_js(move || future_to_promise(compare));
    Ok(JsFuture::from(manager.request(&probe, &Object::new(), &granted)?).await?.is_truthy())
}
