//! Messages between tabs. Each tab also has an inbox, so that a message for one wakes no other.

use gloo::events::EventListener;
use leader_proto::{Input, Packet, TabId};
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
        let text = packet.into_text().into();
        let Some(tab) = to else { return self.everyone.channel.post_message(&text) };
        let inbox = BroadcastChannel::new(&inbox_name(&self.name, tab))?;
        let sent = inbox.post_message(&text);
        inbox.close();
        sent
    }
}

fn inbox_name(name: &str, tab: TabId) -> String {
    format!("{name}:{tab}")
}

impl Port {
    fn open(name: &str, sink: &Sink) -> Option<Self> {
        let channel = BroadcastChannel::new(name).ok()?;
        // A `messageerror` has no data, and so counts as unreadable.
        let listeners = ["message", "messageerror"].map(|kind| {
            let sink = sink.clone();
            EventListener::new(&channel, kind, move |event| {
                let text = event.unchecked_ref::<MessageEvent>().data().as_string();
                sink(Input::Message(Packet::from_text(text.unwrap_or_default())));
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
