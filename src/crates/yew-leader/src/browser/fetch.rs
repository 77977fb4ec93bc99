//! HTTP, with a limit on size and a cause for each failure.

use gloo::{timers::future::TimeoutFuture, utils::window};
use leader_proto::{Cookies, Extension, FetchError, Redirects, Request, Response};
use reqwasm::http::{self, Method, RequestCache, RequestCredentials, RequestMode, RequestRedirect};
use web_sys::{AbortSignal, Url};

use super::{body::Body, lifecycle::watch_for_leaving};

/// How long a page that was asked to go is given to do so.
const LEAVING_TAKES: u32 = 2_000;

/// Sends a request from this tab alone, outside the election, and reads up to `max_bytes` of its reply.
/// With a limit of 0 it does not wait for a body, which suits a request that needs none.
pub async fn fetch(
    request: &Request,
    max_bytes: usize,
    signal: Option<&AbortSignal>,
) -> Result<Response, FetchError> {
    let read = async |response| read(request, response, max_bytes, signal).await;
    send(request, signal, read).await
}

/// Sends a request, and has `read` read the reply.
pub(super) async fn send<T>(
    request: &Request,
    signal: Option<&AbortSignal>,
    read: impl AsyncFnOnce(http::Response) -> Result<T, FetchError>,
) -> Result<T, FetchError> {
    let is_leaving = watch_for_leaving();
    let outcome = match prepared(request, request.redirects, signal).send().await {
        Ok(response) if is_redirect(&response) && request.redirects == Redirects::SameOrigin => {
            Err(FetchError::Redirected)
        }
        Ok(response) => read(response).await,
        Err(_) if is_leaving() => Err(FetchError::Unreachable),
        Err(_) => Err(diagnose(request, signal).await),
    };
    // A browser fails open requests when a navigation starts, well before `pagehide`. That says
    // nothing of the server, and must not reach the tabs that stay.
    if outcome.is_err() && is_leaving() {
        TimeoutFuture::new(LEAVING_TAKES).await;
    }
    outcome
}

pub(super) async fn read(
    request: &Request,
    response: http::Response,
    max_bytes: usize,
    signal: Option<&AbortSignal>,
) -> Result<Response, FetchError> {
    let body = Body { response: &response, max_bytes, signal };
    let content = match request.body_reader.filter(|_| response.ok()).and_then(|make| make(request))
    {
        Some(reader) => body.read_with(reader).await,
        None => body.read_text().await.map(|text| (text, Extension::default())),
    };
    let (body, extension) = if request.needs_body { content? } else { content.unwrap_or_default() };
    let header = |name| response.headers().get(name);
    let says = |name, word| header(name).is_some_and(|text| text.to_lowercase().contains(word));
    Ok(Response {
        status: response.status(),
        retry_after: header("Retry-After"),
        date: header("Date"),
        age: header("Age"),
        content_type: header("Content-Type"),
        link: header("Link"),
        redirected_to: response.redirected().then(|| response.url()),
        is_private: says("Cache-Control", "private") || says("Vary", "cookie"),
        body,
        extension,
    })
}

fn is_redirect(response: &http::Response) -> bool {
    response.status() == Response::REDIRECTED
}

fn prepared(
    request: &Request,
    redirects: Redirects,
    signal: Option<&AbortSignal>,
) -> http::Request {
    let is_foreign = || foreign_origin(&request.url).is_some();
    let (redirect, mode) = match redirects {
        Redirects::Always => (RequestRedirect::Follow, RequestMode::Cors),
        Redirects::SameOrigin if !is_foreign() => {
            (RequestRedirect::Follow, RequestMode::SameOrigin)
        }
        Redirects::SameOrigin | Redirects::Never => (RequestRedirect::Manual, RequestMode::Cors),
    };
    // Never from the browser's cache unchecked, and never queued behind its lock on an address.
    let mut prepared = http::Request::new(&request.url)
        .method(method(request.method))
        .cache(RequestCache::NoStore)
        .credentials(match request.cookies {
            Cookies::Never => RequestCredentials::Omit,
            Cookies::SameOrigin => RequestCredentials::SameOrigin,
            Cookies::Always => RequestCredentials::Include,
        })
        .redirect(redirect)
        .mode(mode)
        .abort_signal(signal)
        .header("Accept", "application/json, */*;q=0.1");
    for (name, value) in &request.headers {
        prepared = prepared.header(name, value);
    }
    // Another origin would have to allow this header.
    if request.bypasses_caches && !is_foreign() {
        prepared = prepared.header("Cache-Control", "max-age=0");
    }
    if let Some(body) = &request.body {
        prepared = prepared.body(body);
    }
    prepared
}

fn head_of(url: &str, signal: Option<&AbortSignal>) -> http::Request {
    http::Request::new(url).method(Method::HEAD).cache(RequestCache::NoStore).abort_signal(signal)
}

fn method(method: leader_proto::Method) -> Method {
    match method {
        leader_proto::Method::Get => Method::GET,
        leader_proto::Method::Post => Method::POST,
        leader_proto::Method::Put => Method::PUT,
        leader_proto::Method::Patch => Method::PATCH,
        leader_proto::Method::Delete => Method::DELETE,
    }
}

/// Browsers give one error for every failed request. A server on another origin that is up has
/// refused the page by CORS.
async fn diagnose(request: &Request, signal: Option<&AbortSignal>) -> FetchError {
    // Only a read follows redirects, so it can be made again to see whether it met one.
    if request.redirects != Redirects::Never && window().navigator().on_line() {
        match prepared(request, Redirects::Never, signal).send().await {
            Ok(reply) if is_redirect(&reply) => return FetchError::Redirected,
            // It may be a stream, which would hold its connection.
            Ok(reply) => _ = reply.body().map(|body| body.cancel()),
            Err(_) => {}
        }
    }
    match foreign_origin(&request.url) {
        Some(_) => check_health(&request.url, signal).await.err().unwrap_or(FetchError::Cors),
        None => why_unreachable(None),
    }
}

/// Whether the server of `url` is up. The address itself may act whatever the method,
/// so one is asked for that browsers ask for anyway. Any status will do.
pub(crate) async fn check_health(
    url: &str,
    signal: Option<&AbortSignal>,
) -> Result<(), FetchError> {
    let origin = foreign_origin(url);
    let is_up = match &origin {
        None => {
            let page = || head_of("", signal).redirect(RequestRedirect::Manual);
            // Without credentials it gets a connection of its own. Chromium may send a write twice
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

pub(super) fn foreign_origin(url: &str) -> Option<String> {
    let origin = Url::new(url).ok()?.origin();
    window().location().origin().is_ok_and(|own| own != origin).then_some(origin)
}

pub(super) fn why_unreachable(foreign_origin: Option<String>) -> FetchError {
    let is_secure = window().location().protocol().is_ok_and(|own| own == "https:");
    match foreign_origin {
        _ if !window().navigator().on_line() => FetchError::Offline,
        Some(origin) if is_secure && origin.starts_with("http:") => FetchError::MixedContent,
        _ => FetchError::Unreachable,
    }
}
