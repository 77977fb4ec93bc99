//! Puts Prometheus and Alertmanager on the app's own origin, so that they need no CORS set-up.

use std::time::Duration;

use ureq::{
    Agent, Body,
    http::{HeaderName, Method, Request, Response, header},
};

use super::reply::Reply;

/// Prometheus gives up on a query after as long.
const TIMEOUT: Duration = Duration::from_secs(120);
pub const MAX_REPLY_BYTES: u64 = 256 << 20;

/// What the app uses, and so nothing that administers a server. `*` is any one name.
type Allowed = &'static [(&'static [Method], &'static str)];
const READ: &[Method] = &[Method::GET];
const READ_OR_POST: &[Method] = &[Method::GET, Method::POST];
const PROMETHEUS: Allowed = &[
    (READ_OR_POST, "/api/v1/query"),
    (READ_OR_POST, "/api/v1/query_range"),
    (READ_OR_POST, "/api/v1/query_exemplars"),
    (READ_OR_POST, "/api/v1/series"),
    (READ_OR_POST, "/api/v1/labels"),
    (READ, "/api/v1/label/*/values"),
];
const ALERTMANAGER: Allowed = &[
    (READ, "/api/v2/alerts"),
    (READ_OR_POST, "/api/v2/silences"),
    (&[Method::DELETE], "/api/v2/silence/*"),
];

/// These are about the browser's connection to the demo. Cookies ignore ports, so they include
/// those of everything else on localhost.
const NOT_SENT_ON: [HeaderName; 7] = [
    header::CONNECTION,
    header::CONTENT_LENGTH,
    header::COOKIE,
    header::HOST,
    header::ORIGIN,
    header::REFERER,
    header::TRANSFER_ENCODING,
];
const SENT_BACK: [HeaderName; 4] =
    [header::CONTENT_ENCODING, header::CONTENT_TYPE, header::RETRY_AFTER, header::WWW_AUTHENTICATE];

#[derive(Default)]
pub struct Upstreams {
    pub prometheus: Option<Upstream>,
    pub alertmanager: Option<Upstream>,
}

impl Upstreams {
    /// Nothing, if the request is for neither server.
    pub fn answer(&self, request: &Request<Vec<u8>>) -> Option<Reply> {
        let mounts = [
            ("/prometheus", &self.prometheus, PROMETHEUS),
            ("/alertmanager", &self.alertmanager, ALERTMANAGER),
        ];
        mounts.into_iter().find_map(|(prefix, upstream, allowed)| {
            let (upstream, path) = (upstream.as_ref()?, request.uri().path().strip_prefix(prefix)?);
            Some(if is_allowed(allowed, request.method(), path) {
                upstream.forward(path, request).unwrap_or_else(|cause| {
                    Reply::error(502, &format!("No answer from behind {prefix}: {cause}"))
                })
            } else {
                Reply::error(403, "The demo passes on only the requests that Lookout makes")
            })
        })
    }
}

fn is_allowed(allowed: Allowed, method: &Method, path: &str) -> bool {
    // A name has no dot or escape that the server could resolve into another route.
    let is_name =
        |name: &str| name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    let fits = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => {
            path.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).is_some_and(is_name)
        }
        None => pattern == path,
    };
    allowed.iter().any(|(methods, pattern)| methods.contains(method) && fits(pattern))
}

pub struct Upstream {
    url: String,
    agent: Agent,
}

impl Upstream {
    pub fn new(url: &str) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_connect(Some(TIMEOUT))
            .timeout_recv_response(Some(TIMEOUT));
        // A company's own certificate authority is in the system's store.
        #[cfg(feature = "https")]
        let config = config.tls_config(
            ureq::tls::TlsConfig::builder()
                .root_certs(ureq::tls::RootCerts::PlatformVerifier)
                .build(),
        );
        Self { url: url.trim_end_matches('/').into(), agent: config.build().into() }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether `path` is served, with `word` in it.
    pub fn answers(&self, path: &str, word: &str) -> bool {
        let reply = self.agent.get(format!("{}{path}", self.url)).call().ok();
        let served = reply.filter(|reply| reply.status().is_success());
        served
            .and_then(|reply| reply.into_body().read_to_string().ok())
            .is_some_and(|body| body.contains(word))
    }

    pub fn send(
        &self,
        path: &str,
        request: &Request<Vec<u8>>,
    ) -> Result<Response<Body>, ureq::Error> {
        let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
        let mut onward =
            Request::builder().method(request.method()).uri(format!("{}{path}{query}", self.url));
        for (name, value) in request.headers() {
            if !NOT_SENT_ON.contains(name) {
                onward = onward.header(name, value);
            }
        }
        match *request.method() {
            Method::GET | Method::HEAD | Method::DELETE => self.agent.run(onward.body(())?),
            _ => self.agent.run(onward.body(request.body().as_slice())?),
        }
    }

    fn forward(&self, path: &str, request: &Request<Vec<u8>>) -> Result<Reply, ureq::Error> {
        let (head, body) = self.send(path, request)?.into_parts();
        let body = body.into_with_config().limit(MAX_REPLY_BYTES).read_to_vec()?;
        let mut reply = Reply::new(head.status.as_u16(), body);
        for (name, value) in head.headers.iter().filter(|(name, _)| SENT_BACK.contains(name)) {
            reply.headers.append(name, value.clone());
        }
        Ok(reply)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_and_silences_pass() {
        assert!(is_allowed(PROMETHEUS, &Method::POST, "/api/v1/query_range"));
        assert!(is_allowed(PROMETHEUS, &Method::GET, "/api/v1/label/__name__/values"));
        assert!(is_allowed(ALERTMANAGER, &Method::POST, "/api/v2/silences"));
        assert!(is_allowed(ALERTMANAGER, &Method::DELETE, "/api/v2/silence/0a1b-2c3d"));
    }

    #[test]
    fn nothing_else_does() {
        for path in ["/-/quit", "/api/v1/write", "/api/v1/query/x", "/api/v1/label/../values"] {
            assert!(!is_allowed(PROMETHEUS, &Method::GET, path), "{path}");
            assert!(!is_allowed(PROMETHEUS, &Method::POST, path), "{path}");
        }
        assert!(!is_allowed(ALERTMANAGER, &Method::POST, "/api/v2/alerts"));
    }
}
