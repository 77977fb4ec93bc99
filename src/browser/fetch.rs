//! HTTP, with a limit on size and a cause for each failure.

use std::{cell::Cell, rc::Rc};

use gloo::{events::EventListener, timers::future::TimeoutFuture, utils::window};
use js_sys::Uint8Array;
use reqwasm::http::{self, Method, RequestCache, RequestCredentials, RequestMode, RequestRedirect};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, TextDecoder, Url,
};

use crate::source::{self, Cookies, Failure, Request, Response};

/// How long a page that was asked to go is given to do so.
const LEAVING_TAKES: u32 = 2_000;

pub(super) async fn send(
    request: &Request,
    max_bytes: usize,
    signal: Option<&AbortSignal>,
) -> Result<Response, Failure> {
    let is_leaving = Rc::new(Cell::new(false));
    let _listener = EventListener::new(&window(), "beforeunload", {
        let is_leaving = is_leaving.clone();
        move |_| is_leaving.set(true)
    });
    let outcome = exchange(request, max_bytes, signal).await;
    // Firefox fails open requests when a navigation starts, well before `pagehide`. That says
    // nothing of the server, and must not reach the tabs that stay.
    if outcome.is_err() && is_leaving.get() {
        TimeoutFuture::new(LEAVING_TAKES).await;
    }
    outcome
}

async fn exchange(
    request: &Request,
    max_bytes: usize,
    signal: Option<&AbortSignal>,
) -> Result<Response, Failure> {
    // Never from the browser's cache unchecked, and never queued behind its lock on an address.
    let mut prepared = http::Request::new(&request.url)
        .method(method(request.method))
        .cache(RequestCache::NoStore)
        .credentials(match request.cookies {
            Cookies::Never => RequestCredentials::Omit,
            Cookies::SameOrigin => RequestCredentials::SameOrigin,
            Cookies::Always => RequestCredentials::Include,
        })
        .redirect(if request.follows_redirects {
            RequestRedirect::Follow
        } else {
            RequestRedirect::Manual
        })
        .abort_signal(signal)
        .header("Accept", "application/json, */*;q=0.1");
    for (name, value) in &request.headers {
        prepared = prepared.header(name, value);
    }
    if let Some(names) = super::team_cache::header_names(request) {
        prepared = prepared.header(super::team_cache::HEADER, &names);
    }
    if let Some(body) = &request.body {
        prepared = prepared.body(body);
    }
    let Ok(response) = prepared.send().await else {
        return Err(diagnose(&request.url, signal).await);
    };
    Ok(Response {
        status: response.status(),
        retry_after: response.headers().get("Retry-After"),
        body: read_text(&response, max_bytes).await?,
    })
}

/// Whether the page's own host has this file.
pub(super) async fn head(url: &str, signal: Option<&AbortSignal>) -> bool {
    probe(url, signal).send().await.is_ok_and(|reply| reply.ok())
}

fn probe(url: &str, signal: Option<&AbortSignal>) -> http::Request {
    http::Request::new(url).method(Method::HEAD).cache(RequestCache::NoStore).abort_signal(signal)
}

fn method(method: source::Method) -> Method {
    match method {
        source::Method::Get => Method::GET,
        source::Method::Post => Method::POST,
        source::Method::Put => Method::PUT,
        source::Method::Patch => Method::PATCH,
        source::Method::Delete => Method::DELETE,
    }
}

async fn read_text(response: &http::Response, max_bytes: usize) -> Result<String, Failure> {
    let Some(stream) = response.body() else { return Ok(String::new()) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    let announced =
        response.headers().get("Content-Length").and_then(|length| length.parse::<f64>().ok());
    // Wasm memory never shrinks, so the pieces wait outside it until their length is known.
    let (mut pieces, mut length) = (Vec::<Uint8Array>::new(), 0);
    while announced.is_none_or(|length| length <= max_bytes as f64) && length <= max_bytes {
        let read = JsFuture::from(reader.read()).await.map_err(|_| Failure::CutOff)?;
        let read: ReadableStreamReadResult = read.unchecked_into();
        if read.get_done() == Some(true) {
            let bytes = Uint8Array::new_with_length(length as u32);
            pieces.iter().fold(0, |at, piece| {
                bytes.set(piece, at);
                at + piece.length()
            });
            let text = TextDecoder::new().and_then(|utf8| utf8.decode_with_js_u8_array(&bytes));
            return text.map_err(|_| Failure::TooLarge);
        }
        let piece: Uint8Array = read.get_value().unchecked_into();
        length += piece.length() as usize;
        pieces.push(piece);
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
    match foreign {
        _ if !window().navigator().on_line() => Failure::Offline,
        Some(_) if probe(url, signal).mode(RequestMode::NoCors).send().await.is_ok() => {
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
