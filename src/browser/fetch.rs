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

use crate::source::{self, Cookies, Failure, REDIRECTED, Request, Response};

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
    let outcome = match prepared(request, request.follows_redirects, signal).send().await {
        Ok(response) => read(request, response, max_bytes).await,
        Err(_) if is_leaving.get() => Err(Failure::Unreachable),
        Err(_) => Err(diagnose(request, signal).await),
    };
    // A browser fails open requests when a navigation starts, well before `pagehide`. That says
    // nothing of the server, and must not reach the tabs that stay.
    if outcome.is_err() && is_leaving.get() {
        TimeoutFuture::new(LEAVING_TAKES).await;
    }
    outcome
}

async fn read(
    request: &Request,
    response: http::Response,
    max_bytes: usize,
) -> Result<Response, Failure> {
    let body = read_text(&response, max_bytes).await;
    let header = |name| response.headers().get(name);
    let says = |name, word| header(name).is_some_and(|text| text.to_lowercase().contains(word));
    Ok(Response {
        status: response.status(),
        retry_after: header("Retry-After"),
        date: header("Date"),
        age: header("Age"),
        was_redirected: response.redirected(),
        is_private: says("Cache-Control", "private") || says("Vary", "cookie"),
        body: if request.needs_body { body? } else { body.unwrap_or_default() },
    })
}

fn prepared(request: &Request, follows: bool, signal: Option<&AbortSignal>) -> http::Request {
    // Never from the browser's cache unchecked, and never queued behind its lock on an address.
    let mut prepared = http::Request::new(&request.url)
        .method(method(request.method))
        .cache(RequestCache::NoStore)
        .credentials(match request.cookies {
            Cookies::Never => RequestCredentials::Omit,
            Cookies::SameOrigin => RequestCredentials::SameOrigin,
            Cookies::Always => RequestCredentials::Include,
        })
        .redirect(if follows { RequestRedirect::Follow } else { RequestRedirect::Manual })
        .abort_signal(signal)
        .header("Accept", "application/json, */*;q=0.1");
    for (name, value) in &request.headers {
        prepared = prepared.header(name, value);
    }
    if let Some(names) = super::team_cache::header_names(request) {
        prepared = prepared.header(super::team_cache::HEADER, &names);
    }
    // Another origin would have to allow this header.
    if request.bypasses_caches && foreign_origin(&request.url).is_none() {
        prepared = prepared.header("Cache-Control", "max-age=0");
    }
    if let Some(body) = &request.body {
        prepared = prepared.body(body);
    }
    prepared
}

/// Whether the page's own host has this file.
pub(super) async fn head(url: &str, signal: Option<&AbortSignal>) -> bool {
    head_of(url, signal).send().await.is_ok_and(|reply| reply.ok())
}

fn head_of(url: &str, signal: Option<&AbortSignal>) -> http::Request {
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

/// Browsers give one error for every failed request. A server on another origin that is up has
/// refused the page by CORS.
async fn diagnose(request: &Request, signal: Option<&AbortSignal>) -> Failure {
    // Only a read follows redirects, so it can be made again to see whether it met one.
    if request.follows_redirects && window().navigator().on_line() {
        let unfollowed = prepared(request, false, signal).send().await;
        if unfollowed.is_ok_and(|reply| reply.status() == REDIRECTED) {
            return Failure::Redirected;
        }
    }
    match foreign_origin(&request.url) {
        Some(_) => probe(&request.url, signal).await.err().unwrap_or(Failure::Cors),
        None => why_unreachable(None),
    }
}

/// Whether the server of `url` is up. The address itself may run an action whatever the method,
/// so one is asked for that browsers ask for anyway. Any status will do.
pub(super) async fn probe(url: &str, signal: Option<&AbortSignal>) -> Result<(), Failure> {
    let origin = foreign_origin(url);
    let is_up = match &origin {
        None => {
            let page = || head_of("", signal).redirect(RequestRedirect::Manual);
            // Without credentials it gets a connection of its own. Chromium may send an action twice
            // on one that it reuses. A host that wants a client certificate fails the first.
            page().credentials(RequestCredentials::Omit).send().await.is_ok()
                || page().send().await.is_ok()
        }
        Some(origin) => {
            let icon = || head_of(&format!("{origin}/favicon.ico"), signal);
            // A Cross-Origin-Resource-Policy fails the first.
            icon().mode(RequestMode::NoCors).send().await.is_ok() || icon().send().await.is_ok()
        }
    };
    if is_up { Ok(()) } else { Err(why_unreachable(origin)) }
}

fn foreign_origin(url: &str) -> Option<String> {
    let origin = Url::new(url).ok()?.origin();
    window().location().origin().is_ok_and(|own| own != origin).then_some(origin)
}

fn why_unreachable(foreign_origin: Option<String>) -> Failure {
    let is_secure = window().location().protocol().is_ok_and(|own| own == "https:");
    match foreign_origin {
        _ if !window().navigator().on_line() => Failure::Offline,
        Some(origin) if is_secure && origin.starts_with("http:") => Failure::MixedContent,
        _ => Failure::Unreachable,
    }
}
