//! Tries a source before it is added. Only this tab asks, once, and it sends no sign-in of its own.

use gloo::{events::EventListener, utils::window};
use js_sys::Promise;
use lookout_dashboard::{Source, SourceKind};
use reqwasm::http::{Request, RequestCache, RequestMode, RequestRedirect, Response};
use serde_json::Value as Json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, WebSocket};

use crate::app::time::wall_millis;

const PATIENCE: u32 = 8_000;

/// A sentence on how it answered, which is an error if a panel would get no data.
pub async fn check(source: &Source) -> Result<String, String> {
    match source.kind {
        SourceKind::Tabs => Ok("It needs no server.".into()),
        SourceKind::WebSocket => check_socket(&source.url).await,
        _ => {
            let Ok(controller) = AbortController::new() else {
                return Err("This browser cannot test it.".into());
            };
            let aborts = controller.clone();
            let _deadline = gloo::timers::callback::Timeout::new(PATIENCE, move || aborts.abort());
            let outcome = check_http(source, &controller).await;
            // A stream's reply never ends.
            controller.abort();
            outcome
        }
    }
}

async fn check_http(source: &Source, controller: &AbortController) -> Result<String, String> {
    let (path, api) = match source.kind {
        SourceKind::Prometheus => ("api/v1/query?query=1", Some(("status", "Prometheus"))),
        SourceKind::Loki => ("loki/api/v1/labels", Some(("status", "Loki"))),
        SourceKind::Alertmanager => ("api/v2/status", Some(("cluster", "Alertmanager"))),
        _ => ("", None),
    };
    let url = yew_leader::Endpoint::new(&source.id, &source.url).get(path).url;
    let plain =
        || Request::new(&url).cache(RequestCache::NoStore).abort_signal(Some(&controller.signal()));
    let with_headers = || {
        source.headers.iter().fold(plain(), |request, (name, value)| request.header(name, value))
    };
    let first_hop = || with_headers().redirect(RequestRedirect::Manual);
    // As for a panel, no redirect may take the headers to another origin.
    let request = match window().location().origin() {
        _ if source.headers.is_empty() => plain(),
        Ok(origin) if url.starts_with(&format!("{origin}/")) => {
            with_headers().mode(RequestMode::SameOrigin)
        }
        _ => first_hop(),
    };
    let (began, is_readable) =
        (wall_millis(), |reply: &Response| reply.status() != yew_leader::Response::REDIRECTED);
    let Some(reply) = request.send().await.ok().filter(is_readable) else {
        if first_hop().send().await.is_ok_and(|reply| !is_readable(&reply)) {
            return Err(
                "It redirects, and this page may not follow. Give the address that it leads to."
                    .into(),
            );
        }
        return Err(match plain().mode(RequestMode::NoCors).send().await {
            Ok(_) => "The server answers, but does not let this page read it. It must allow this page's origin by CORS.".into(),
            Err(_) => format!("Nothing answers at {url}, or this page's Content-Security-Policy does not allow it."),
        });
    };
    let (status, media) = (reply.status(), reply.headers().get("Content-Type").unwrap_or_default());
    let answer = format!("It answers with {status} in {} ms", wall_millis() - began);
    match (status, api) {
        (401, _)
            if source.kind == SourceKind::Loki
                && reply.text().await.is_ok_and(|text| text.trim() == "no org id") =>
        {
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
        (_, Some((key, server))) => {
            match reply.text().await.ok().and_then(|body| body.parse::<Json>().ok()) {
                Some(body) if reply.ok() && !body[key].is_null() => {
                    Ok(format!("{answer}, as {server} does."))
                }
                _ => Err(format!(
                    "{answer}, but not as {server} does. The address should end just before /{}.",
                    path.split('/').next().unwrap_or_default()
                )),
            }
        }
        _ if source.kind == SourceKind::Health => Ok(format!("{answer}.")),
        (500.., _) => Err(format!("{answer}.")),
        _ if reply.ok()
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
