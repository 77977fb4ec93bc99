//! `window.lookout.snapshot()`, by which scripts read a tab's state.

use gloo::utils::window;
use js_sys::{JSON, Object, Reflect};
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::*;
use yew::prelude::*;
use yew_leader::{Tab, TabSummary, use_client};

#[hook]
pub fn use_published_snapshot() {
    let client = use_client();
    use_memo(client, |client| {
        let client = client.clone();
        let read = Closure::<dyn Fn() -> JsValue>::new(move || {
            JSON::parse(&client.read(snapshot).to_string()).unwrap_or(JsValue::NULL)
        });
        let lookout = Object::new();
        _ = Reflect::set(&lookout, &"snapshot".into(), read.as_ref());
        _ = Reflect::set(&window(), &"lookout".into(), &Object::freeze(&lookout));
        read
    });
}

fn snapshot(tab: &Tab) -> Json {
    let (leadership, tabs, outbox) = (tab.leadership(), tab.presence().tabs, tab.outbox_counts());
    let storage_fault = leadership.storage_error.map(|error| error.to_string());
    json!({
        "tabId": leadership.tab_id,
        "role": leadership.role,
        "mode": leadership.mode,
        "epoch": leadership.epoch,
        "leader": leadership.leader,
        "cause": leadership.degradation.map(|cause| cause.to_string()),
        "storageFault": storage_fault,
        "outdated": leadership.outdated,
        "online": leadership.online,
        "tabs": Vec::from_iter(tabs.iter().map(summary)),
        "approximate": true,
        "generation": tabs.first().map(|own| own.generation),
        "storage": storage_fault.as_deref().unwrap_or("ok"),
        "outbox": { "pending": outbox.pending, "failed": outbox.need_decision },
        "counters": tab.journal().counters,
    })
}

fn summary(tab: &TabSummary) -> Json {
    json!({
        "tabId": tab.tab_id,
        "lifecycle": tab.lifecycle,
        "liveness": tab.liveness.to_string(),
        "ready": tab.ready,
        "generation": tab.generation,
        "version": tab.version,
        "silentFor": tab.silent_for,
    })
}
