//! Lets the shipped nginx config share a reply between people. It must know every header that
//! shapes the reply, and cannot list them by itself.

use gloo::utils::window;
use yew_leader::{Method, Request};

/// Only for Prometheus's API on the page's own origin. Elsewhere, CORS could refuse the header.
pub fn name_headers(request: &mut Request) {
    let origin = window().location().origin().unwrap_or_default();
    let is_shared = |path: &str| path.starts_with('/') && path.contains("/prometheus/api/v1/");
    if request.method == Method::Get && request.url.strip_prefix(&origin).is_some_and(is_shared) {
        let names: Vec<_> = request.headers.iter().map(|(name, _)| name.as_str()).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(",") };
        request.headers.push(("Lookout-Headers".into(), names));
    }
}
