//! Reads the body of a reply, up to a limit and until its request is aborted.

use futures::future::abortable;
use gloo::events::EventListener;
use js_sys::Uint8Array;
use leader_proto::{BodyReader, Extension, FetchError};
use reqwasm::http;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, TextDecoder};

pub(super) struct Body<'a> {
    pub response: &'a http::Response,
    pub max_bytes: usize,
    pub signal: Option<&'a AbortSignal>,
}

impl Body<'_> {
    pub(super) async fn read_text(self) -> Result<String, FetchError> {
        let content_type = self.response.headers().get("Content-Type").unwrap_or_default();
        // Wasm memory never shrinks, so the pieces wait outside it until their length is known.
        let mut pieces = Vec::new();
        let length = self.read_pieces(&mut |piece| pieces.push(piece)).await?;
        let bytes = Uint8Array::new_with_length(length as u32);
        pieces.iter().fold(0, |at, piece| {
            bytes.set(piece, at);
            at + piece.length()
        });
        let label = charset_of(&content_type);
        let decoder =
            TextDecoder::new_with_label(label).map_err(|_| FetchError::Charset(label.into()))?;
        decoder.decode_with_js_u8_array(&bytes).map_err(|_| FetchError::TooLarge)
    }

    pub(super) async fn read_with(
        self,
        mut reader: Box<dyn BodyReader>,
    ) -> Result<(String, Extension), FetchError> {
        const BYTES_AT_ONCE: u32 = 1 << 16;
        let mut read = |piece: Uint8Array| {
            for start in (0..piece.length()).step_by(BYTES_AT_ONCE as usize) {
                reader.push(&piece.subarray(start, start + BYTES_AT_ONCE).to_vec());
            }
        };
        let signal = self.signal;
        self.read_pieces(&mut read).await?;
        // A reader that never ends is dropped with its request.
        let (finished, abort) = abortable(reader.finish());
        let _aborts = signal.map(|it| EventListener::once(it, "abort", move |_| abort.abort()));
        finished.await.unwrap_or(Err(FetchError::CutOff))
    }

    /// Returns the length of the body.
    async fn read_pieces(self, take: &mut dyn FnMut(Uint8Array)) -> Result<usize, FetchError> {
        let Self { response, max_bytes, signal } = self;
        let Some(stream) = response.body() else { return Ok(0) };
        let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
        let _cancels = signal.map(|signal| cancel_on_abort(&reader, signal));
        let announced =
            response.headers().get("Content-Length").and_then(|length| length.parse::<f64>().ok());
        let mut length = 0_usize;
        let may_fit = max_bytes > 0 && announced.is_none_or(|length| length <= max_bytes as f64);
        while may_fit && length <= max_bytes {
            let read = JsFuture::from(reader.read()).await.map_err(|_| FetchError::CutOff)?;
            let read: ReadableStreamReadResult = read.unchecked_into();
            if read.get_done() == Some(true) {
                // A body that is cancelled ends like a whole one.
                let is_cancelled = signal.is_some_and(AbortSignal::aborted);
                return if is_cancelled { Err(FetchError::CutOff) } else { Ok(length) };
            }
            let piece: Uint8Array = read.get_value().unchecked_into();
            length = length.saturating_add(piece.length() as usize);
            take(piece);
        }
        _ = JsFuture::from(reader.cancel()).await;
        Err(FetchError::TooLarge)
    }
}

/// WebKit may go on waiting for the body of an aborted request, and keep its connection.
pub(super) fn cancel_on_abort(
    reader: &ReadableStreamDefaultReader,
    signal: &AbortSignal,
) -> EventListener {
    let reader = reader.clone();
    EventListener::once(signal, "abort", move |_| {
        spawn_local(async move { _ = JsFuture::from(reader.cancel()).await })
    })
}

/// The encoding that a `Content-Type` declares, or else UTF-8.
fn charset_of(content_type: &str) -> &str {
    let parameters = content_type.split(';').filter_map(|parameter| parameter.split_once('='));
    let mut labels = parameters.filter(|(name, _)| name.trim().eq_ignore_ascii_case("charset"));
    let label = labels.next().map(|(_, label)| label.trim().trim_matches('"'));
    label.filter(|label| !label.is_empty()).unwrap_or("utf-8")
}
