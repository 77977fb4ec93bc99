//! Lets the shipped nginx config share a reply between people. It must know every header that
//! shapes the reply, and cannot list them by itself.

use gloo::utils::window;

use crate::source::{Method, Request};

pub(super) const HEADER: &str = "Lookout-Headers";

/// Only for Prometheus's API on the page's own origin. Elsewhere, CORS could refuse the header.
pub(super) fn header_names(request: &Request) -> Option<String> {
    let path = request.url.strip_prefix(&window().location().origin().ok()?)?;
    let is_shared = path.starts_with('/') && path.contains("/prometheus/api/v1/");
    let names: Vec<_> = request.headers.iter().map(|(name, _)| name.as_str()).collect();
    (is_shared && request.method == Method::Get)
        .then(|| if names.is_empty() { "none".into() } else { names.join(",") })
}
