//! The connections of streams: server-sent events over `fetch`, and WebSockets.

use std::{cell::Cell, rc::Rc};

use gloo::events::EventListener;
use js_sys::{ArrayBuffer, JsString, Object, Promise, Uint8Array};
use leader_proto::{ConnectionEvent, FetchError, MAX_EVENT_BYTES, Request};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, BinaryType, MessageChannel, MessageEvent, QueuingStrategy, ReadableStream,
    ReadableStreamDefaultReader, ReadableStreamReadResult, TransformStream, WebSocket,
};

use super::{
    body::cancel_on_abort,
    fetch::{foreign_origin, read, send, why_unreachable},
};

const BYTES_AT_ONCE: u32 = 1 << 15;
const BUFFERED_PIECES: f64 = 256.0;

pub(crate) type Tell = Rc<dyn Fn(ConnectionEvent)>;

/// Tells of the stream while it lasts, and returns how it ended.
pub(crate) async fn read_events(
    request: &Request,
    signal: Option<&AbortSignal>,
    tell: Tell,
) -> ConnectionEvent {
    let refusal = send(request, signal, async |response| {
        let content_type =
            response.headers().get("Content-Type").unwrap_or_default().to_lowercase();
        if response.status() != 200 || !content_type.starts_with("text/event-stream") {
            let request = Request { needs_body: false, ..request.clone() };
            return read(&request, response, MAX_EVENT_BYTES, signal).await;
        }
        tell(ConnectionEvent::Opened);
        if let Some(body) = response.body() {
            _ = pass_on(&body, signal, &tell).await;
        }
        Err(FetchError::Disconnected)
    });
    refusal.await.map_or_else(ConnectionEvent::Closed, ConnectionEvent::Refused)
}

/// Until the body ends, or breaks.
async fn pass_on(
    body: &ReadableStream,
    signal: Option<&AbortSignal>,
    tell: &Tell,
) -> Result<(), JsValue> {
    let reader: ReadableStreamDefaultReader = buffered(body)?.get_reader().unchecked_into();
    let _cancels = signal.map(|signal| cancel_on_abort(&reader, signal));
    loop {
        let read: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
        if read.get_done() == Some(true) {
            return Ok(());
        }
        let piece: Uint8Array = read.get_value().unchecked_into();
        for start in (0..piece.length()).step_by(BYTES_AT_ONCE as usize) {
            let slice = piece.subarray(start, start + BYTES_AT_ONCE);
            tell(ConnectionEvent::Bytes(slice.to_vec()));
            // A piece can be megabytes, and a leader that stalls on it would be replaced.
            if slice.length() == BYTES_AT_ONCE {
                next_task().await?;
            }
        }
    }
}

/// WebKit holds back what comes while a body is not being read, until more comes (its bug 322545).
fn buffered(body: &ReadableStream) -> Result<ReadableStream, JsValue> {
    let room = QueuingStrategy::new();
    room.set_high_water_mark(BUFFERED_PIECES);
    let queue = TransformStream::new_with_transformer_and_writable_strategy_and_readable_strategy(
        &Object::new(),
        &QueuingStrategy::new(),
        &room,
    )?;
    Ok(body.pipe_through(queue.unchecked_ref()))
}

/// By a message, since the timers of a hidden page are throttled.
async fn next_task() -> Result<(), JsValue> {
    let channel = MessageChannel::new()?;
    let received = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL)?;
    JsFuture::from(received).await?;
    channel.port1().close();
    Ok(())
}

/// An open WebSocket, until it is dropped.
pub(crate) struct Socket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
}

impl Socket {
    pub(crate) fn open(
        url: &str,
        subscription: Vec<String>,
        tell: Tell,
    ) -> Result<Self, FetchError> {
        let origin = foreign_origin(url);
        let url = url.strip_prefix("http").map_or(url.into(), |rest| format!("ws{rest}"));
        let socket = WebSocket::new(&url).map_err(|_| why_refused(origin.clone()))?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let has_opened = Rc::new(Cell::new(false));
        let open = EventListener::once(&socket, "open", {
            let (socket, tell, has_opened) = (socket.clone(), tell.clone(), has_opened.clone());
            move |_| {
                has_opened.set(true);
                subscription.iter().for_each(|message| _ = socket.send_with_str(message));
                tell(ConnectionEvent::Opened);
            }
        });
        let message = EventListener::new(&socket, "message", {
            let tell = tell.clone();
            move |event| tell(ConnectionEvent::Message(text_of(event.unchecked_ref())))
        });
        let close = EventListener::once(&socket, "close", move |_| {
            let error =
                if has_opened.get() { FetchError::Disconnected } else { why_refused(origin) };
            tell(ConnectionEvent::Closed(error));
        });
        Ok(Self { socket, _listeners: [open, message, close] })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        _ = self.socket.close();
    }
}

fn why_refused(foreign_origin: Option<String>) -> FetchError {
    match why_unreachable(foreign_origin) {
        FetchError::Unreachable => FetchError::SocketRefused,
        known => known,
    }
}

/// Nothing, if it is too large. Its length is checked before it takes any of this module's memory.
fn text_of(event: &MessageEvent) -> Option<String> {
    let fits = |length: u32| length as usize <= MAX_EVENT_BYTES;
    match event.data().dyn_into::<ArrayBuffer>() {
        Ok(bytes) => fits(bytes.byte_length())
            .then(|| String::from_utf8_lossy(&Uint8Array::new(&bytes).to_vec()).into()),
        Err(text) => fits(text.unchecked_ref::<JsString>().length()).then(|| text.as_string())?,
    }
}
