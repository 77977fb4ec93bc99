//! Tries a source before it is added. Only this tab asks, once, and it sends no sign-in of its own.

use gloo::events::EventListener;
use js_sys::Promise;
use lookout_dashboard::{Source, SourceKind};
use serde_json::Value as Json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, WebSocket};
use yew_leader::{FetchError, MAX_REPLY_BYTES, Request, fetch};

use crate::app::time::wall_millis;

const PATIENCE: u32 = 8_000;

/// A sentence on how it answered, which is an error if a panel would get no data.
pub async fn check(source: &Source) -> Result<String, String> {
    match source.kind {
        SourceKind::Tabs => Ok("It needs no server.".into()),
        SourceKind::WebSocket => check_socket(&source.url).await,
        _ => check_http(source).await,
    }
}

async fn check_http(source: &Source) -> Result<String, String> {
    let (path, api) = match source.kind {
        SourceKind::Prometheus => ("api/v1/query?query=1", Some(("status", "Prometheus"))),
        SourceKind::Loki => ("loki/api/v1/labels", Some(("status", "Loki"))),
        SourceKind::Alertmanager => ("api/v2/status", Some(("cluster", "Alertmanager"))),
        _ => ("", None),
    };
    let request = Request { needs_body: false, ..lookout_sources::endpoint(source).get(path) };
    // A stream's reply never ends, and only an API's is looked into.
    let (began, max_bytes) = (wall_millis(), api.map_or(0, |_| MAX_REPLY_BYTES));
    let reply = fetch(&request, max_bytes, Some(&AbortSignal::timeout_with_u32(PATIENCE))).await;
    let reply = reply.map_err(|failure| match failure {
        FetchError::Redirected => {
            "It redirects, and this page may not follow. Give the address that it leads to.".into()
        }
        FetchError::Unreachable => format!(
            "Nothing answers at {}, or this page's Content-Security-Policy does not allow it.",
            request.url
        ),
        failure => failure.to_string(),
    })?;
    let (status, media) = (reply.status, reply.content_type.as_deref().unwrap_or_default());
    let answer = format!("It answers with {status} in {} ms", wall_millis() - began);
    match (status, api) {
        (401, _) if source.kind == SourceKind::Loki && reply.body.trim() == "no org id" => {
            Err(format!(
                "{answer}: it wants a tenant. Set X-Scope-OrgID in Headers, under More options."
            ))
        }
        (401 | 403, _) if source.auth.is_some() => {
            Ok(format!("{answer}. You can sign in once it is added."))
        }
        (401 | 403, _) => {
            Err(format!("{answer}: it wants a sign-in. Set Auth under More options."))
        }
        (_, Some((key, server))) => match reply.body.parse::<Json>().ok() {
            Some(body) if reply.is_success() && !body[key].is_null() => {
                Ok(format!("{answer}, as {server} does."))
            }
            _ => Err(format!(
                "{answer}, but not as {server} does. The address should end just before /{}.",
                path.split('/').next().unwrap_or_default()
            )),
        },
        _ if source.kind == SourceKind::Health => Ok(format!("{answer}.")),
        (500.., _) => Err(format!("{answer}.")),
        _ if reply.is_success()
            && media.contains(if source.kind == SourceKind::Sse {
                "event-stream"
            } else {
                "json"
            }) =>
        {
            Ok(format!("{answer}."))
        }
        _ => Ok(format!("{answer}. This address itself has no data, so each query needs a path.")),
    }
}

async fn check_socket(url: &str) -> Result<String, String> {
    let refused = || format!("No WebSocket opens at {url}.");
    let socket = WebSocket::new(&url.replacen("http", "ws", 1)).map_err(|_| refused())?;
    let (mut listeners, late) = (Vec::new(), socket.clone());
    let _deadline = gloo::timers::callback::Timeout::new(PATIENCE, move || _ = late.close());
    let opened = Promise::new(&mut |resolve, reject| {
        for (event, settle) in [("open", resolve), ("close", reject)] {
            listeners.push(EventListener::once(&socket, event, move |_| {
                _ = settle.call0(&JsValue::NULL)
            }));
        }
    });
    let outcome = JsFuture::from(opened).await;
    _ = socket.close();
    outcome.map(|_| "The connection opens.".into()).map_err(|_| refused())
}
