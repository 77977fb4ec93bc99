//! Both ends of the Worker. It says `null` when it is ready. It is then sent a handover as text, the
//! pieces as bytes and `null`, and answers with a list: the rest of the text, then each series.

use std::{cell::Cell, rc::Rc};

use gloo::events::EventListener;
use js_sys::{Array, Float64Array, Promise, Uint8Array};
use lookout_sources::prometheus::{Handover, SampleReader, Sifted};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent, Worker};
use yew_leader::{BodyReader, FetchError};

#[wasm_bindgen]
extern "C" {
    /// `boot.js` defines it.
    #[wasm_bindgen(js_name = startAppWorker, catch)]
    fn start_app_worker(module: JsValue) -> Result<Worker, JsValue>;
}

/// It serves one reply. Wasm memory never shrinks, and ending the Worker gives it back.
pub struct SampleWorker {
    worker: Worker,
    is_ready: Rc<Cell<bool>>,
    /// Its list, or `undefined` if it has failed.
    answer: Promise,
    _listeners: Vec<EventListener>,
}

fn data_of(event: &Event) -> JsValue {
    event.unchecked_ref::<MessageEvent>().data()
}

impl SampleWorker {
    pub fn start() -> Option<Self> {
        let worker = start_app_worker(wasm_bindgen::module()).ok()?;
        let (is_ready, mut listeners) = (Rc::new(Cell::new(false)), Vec::new());
        let answer = Promise::new(&mut |resolve, _| {
            for kind in ["message", "messageerror", "error"] {
                let (is_ready, resolve) = (is_ready.clone(), resolve.clone());
                listeners.push(EventListener::new(&worker, kind, move |event| {
                    match data_of(event) {
                        data if kind == "message" && data.is_null() => is_ready.set(true),
                        data => _ = resolve.call1(&JsValue::NULL, &data),
                    }
                }));
            }
        });
        Some(Self { worker, is_ready, answer, _listeners: listeners })
    }

    pub fn is_ready(&self) -> bool {
        self.is_ready.get()
    }

    pub fn begin(&self, handover: Handover) {
        _ = self.worker.post_message(&serde_json::to_string(&handover).unwrap_or_default().into());
    }

    pub fn push(&self, bytes: &[u8]) {
        let piece = Uint8Array::from(bytes);
        _ = self.worker.post_message_with_transfer(&piece, &Array::of1(&piece.buffer()));
    }

    pub async fn finish(self) -> Result<Sifted, FetchError> {
        _ = self.worker.post_message(&JsValue::NULL);
        let answer = JsFuture::from(self.answer.clone()).await;
        let list: Array = answer.and_then(JsCast::dyn_into).map_err(|_| FetchError::CutOff)?;
        let rest = list.shift().unchecked_into::<Uint8Array>().to_vec();
        let series = list.iter().map(|it| it.unchecked_into::<Float64Array>().to_vec().into());
        Ok(Sifted { rest, series: series.collect() })
    }
}

impl Drop for SampleWorker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// All that the wasm does in a Worker.
pub fn serve() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let (page, mut reader) = (scope.clone(), None);
    let hear = move |event: &Event| {
        let data = data_of(event);
        if let Some(handover) = data.as_string() {
            reader = serde_json::from_str::<Handover>(&handover).ok().map(SampleReader::from);
        } else if let Some(piece) = data.dyn_ref::<Uint8Array>() {
            reader.iter_mut().for_each(|reader| reader.push(&piece.to_vec()));
        } else if let Some(Sifted { rest, series }) = reader.take().map(Sifted::from) {
            let list: Array = series.iter().map(|it| Float64Array::from(&**it)).collect();
            list.unshift(&Uint8Array::from(&*rest));
            _ = page.post_message(&list);
        }
    };
    EventListener::new(&scope, "message", hear).forget();
    _ = scope.post_message(&JsValue::NULL);
}
