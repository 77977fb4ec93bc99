//! Checks what only a source of type `sse` or `websocket` has.

use lookout_data::Selector;

use crate::{
    model::{Scheme, Source, SourceKind, StreamSettings},
    problem::Problem,
    schema,
};

pub fn settings(
    written: &schema::Source,
    kind: SourceKind,
    place: &str,
) -> Result<StreamSettings, Problem> {
    let fault = |key: &str, cause: String| Problem::error(format!("{place}.{key}"), cause);
    if written.invalidates.is_some() && !kind.is_stream() {
        return Err(fault("invalidates", "this needs a source of type sse or websocket".into()));
    }
    let of_socket = [
        ("subscribe", written.subscribe.is_some()),
        ("cursor", written.cursor.is_some()),
        ("event_name", written.event_name.is_some()),
    ];
    if let Some((key, _)) =
        of_socket.iter().find(|(_, is_set)| *is_set && kind != SourceKind::WebSocket)
    {
        return Err(fault(key, "this needs a source of type websocket".into()));
    }
    let sends_cursor = written
        .subscribe
        .as_ref()
        .is_some_and(|it| it.to_string().contains(StreamSettings::CURSOR));
    if sends_cursor && written.cursor.is_none() {
        return Err(fault(
            "subscribe",
            "{{cursor}} needs \"cursor\", which selects the id in each message".into(),
        ));
    }
    let selector = |key, text: &Option<String>| {
        text.clone().map(Selector::try_from).transpose().map_err(|cause| fault(key, cause))
    };
    let invalidates = written.invalidates.iter().flatten();
    Ok(StreamSettings {
        invalidates: invalidates
            .map(|(event, prefixes)| (event.clone(), prefixes.0.clone()))
            .collect(),
        subscribe: written.subscribe.clone(),
        cursor: selector("cursor", &written.cursor)?,
        event_name: selector("event_name", &written.event_name)?,
    })
}

/// A browser lets a page set no header on a WebSocket.
pub fn check_socket(
    Source { kind, headers, auth, .. }: &Source,
    place: &str,
) -> Result<(), Problem> {
    let needs_header = auth.as_ref().is_some_and(|auth| auth.scheme != Scheme::Cookie);
    let fault = |key, cause| Err(Problem::error(format!("{place}.{key}"), cause));
    match kind {
        SourceKind::WebSocket if !headers.is_empty() => {
            fault("headers", "a browser sends no headers to a WebSocket")
        }
        SourceKind::WebSocket if needs_header => {
            fault("auth", "a WebSocket can sign in only with a cookie")
        }
        _ => Ok(()),
    }
}

/// A WebSocket's address as that of the request which opens it.
pub fn as_http(url: &str) -> String {
    match url.split_once("://") {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("ws") => format!("http://{rest}"),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("wss") => format!("https://{rest}"),
        _ => url.into(),
    }
}
