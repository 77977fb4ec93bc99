//! Messages between tabs. Each tab also has an inbox, so that a message for one wakes no other.

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use leader_proto::{Encoded, Input, Packet, TabId};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, MessageEvent};

use super::page::Sink;

pub(crate) struct Channel {
    name: String,
    everyone: Port,
    _inbox: Port,
}

struct Port {
    channel: BroadcastChannel,
    _listeners: [EventListener; 2],
}

impl Channel {
    pub(crate) fn open(name: &str, me: TabId, sink: &Sink) -> Option<Self> {
        Some(Self {
            name: name.into(),
            everyone: Port::open(name, sink)?,
            _inbox: Port::open(&inbox_name(name, me), sink)?,
        })
    }

    pub(crate) fn send(&self, to: Option<TabId>, packet: Packet) -> Result<(), JsValue> {
        let data = to_posted(packet.encode());
        let Some(tab) = to else { return self.everyone.channel.post_message(&data) };
        let inbox = BroadcastChannel::new(&inbox_name(&self.name, tab))?;
        let sent = inbox.post_message(&data);
        inbox.close();
        sent
    }
}

fn inbox_name(name: &str, tab: TabId) -> String {
    format!("{name}:{tab}")
}

/// The text, or a list of the text and then its attachments.
fn to_posted(Encoded { text, attachments }: Encoded) -> JsValue {
    if attachments.is_empty() {
        return text.into();
    }
    let list: Array = attachments.iter().map(|bytes| Uint8Array::from(&**bytes)).collect();
    list.unshift(&text.into());
    list.into()
}

fn from_posted(data: JsValue) -> Option<Encoded> {
    if let Some(text) = data.as_string() {
        return Some(Encoded { text, attachments: Vec::new() });
    }
    let list: Array = data.dyn_into().ok()?;
    let text = list.shift().as_string()?;
    let attachments = list.iter().map(|bytes| bytes.dyn_ref().map(Uint8Array::to_vec));
    Some(Encoded { text, attachments: attachments.collect::<Option<_>>()? })
}

impl Port {
    fn open(name: &str, sink: &Sink) -> Option<Self> {
        let channel = BroadcastChannel::new(name).ok()?;
        // A `messageerror` has no data, and so counts as unreadable.
        let listeners = ["message", "messageerror"].map(|kind| {
            let sink = sink.clone();
            EventListener::new(&channel, kind, move |event| {
                let encoded = from_posted(event.unchecked_ref::<MessageEvent>().data());
                sink(Input::Message(Packet::received(encoded.unwrap_or_default())));
            })
        });
        Some(Self { channel, _listeners: listeners })
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.channel.close();
    }
}
