//! HTTP, with a limit on size and a cause for each failure.

use gloo::utils::window;
use js_sys::Uint8Array;
use reqwasm::http::{self, Method, RequestCache, RequestMode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, Url};

use crate::source::{Failure, Request, Response};

pub(super) async fn send(
    request: &Request,
    max_bytes: usize,
    signal: Option<&AbortSignal>,
) -> Result<Response, Failure> {
    // Never from the browser's cache unchecked, and never queued behind its lock on an address.
    let prepared =
        http::Request::new(&request.url).cache(RequestCache::NoStore).abort_signal(signal);
    let Ok(response) = prepared.header("Accept", "application/json, */*;q=0.1").send().await else {
        return Err(diagnose(&request.url, signal).await);
    };
    Ok(Response {
        status: response.status(),
        retry_after: response.headers().get("Retry-After"),
        body: read_text(&response, max_bytes).await?,
    })
}

async fn read_text(response: &http::Response, max_bytes: usize) -> Result<String, Failure> {
    let Some(stream) = response.body() else { return Ok(String::new()) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let announced =
        response.headers().get("Content-Length").and_then(|length| length.parse::<f64>().ok());
    let mut bytes = Vec::new();
    while announced.is_none_or(|length| length <= max_bytes as f64) && bytes.len() <= max_bytes {
        let read = JsFuture::from(reader.read()).await.map_err(|_| Failure::CutOff)?;
        let read: ReadableStreamReadResult = read.unchecked_into();
        if read.get_done() == Some(true) {
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            return Ok(String::from_utf8_lossy(text).into_owned());
        }
        bytes.append(&mut read.get_value().unchecked_into::<Uint8Array>().to_vec());
    }
    _ = JsFuture::from(reader.cancel()).await;
    Err(Failure::TooLarge)
}

/// Browsers give one error for every failed request. A server that answers a request whose reply
/// the page may not read is up, and so the cause was CORS.
async fn diagnose(url: &str, signal: Option<&AbortSignal>) -> Failure {
    let (page, target) = (window().location(), Url::new(url).ok());
    let foreign =
        target.filter(|target| page.origin().is_ok_and(|origin| origin != target.origin()));
    let probe = http::Request::new(url).method(Method::HEAD).mode(RequestMode::NoCors);
    match foreign {
        _ if !window().navigator().on_line() => Failure::Offline,
        Some(_) if probe.cache(RequestCache::NoStore).abort_signal(signal).send().await.is_ok() => {
            Failure::Cors
        }
        Some(target)
            if target.protocol() == "http:" && page.protocol().is_ok_and(|own| own == "https:") =>
        {
            Failure::MixedContent
        }
        _ => Failure::Unreachable,
    }
}
