//! The servers that a tab may send requests to.

use serde::{Deserialize, Serialize};

use super::{
    auth::Auth,
    request::{Method, Redirects, Request},
};
use crate::{
    error::SetupError,
    id::fingerprint,
    time::{Duration, secs},
};

/// An endpoint's name and address. Two tabs must agree on both for one to serve the other, and
/// credentials do not follow a name to another server.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct EndpointId(pub(crate) String, pub(crate) String);

impl EndpointId {
    /// The name that the app gave the endpoint.
    pub(crate) fn name(&self) -> &str {
        &self.0
    }
}

/// A server, or a part of one. A tab sends requests to its endpoints and nowhere else, whatever
/// other tabs ask of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    /// The first segment of its queries' keys. It holds no `/`, `?` or space.
    pub name: String,
    /// The address that paths are joined to.
    pub url: String,
    /// How long a query's request may take.
    pub timeout: Duration,
    /// Sent with every request. None may hold a credential.
    pub headers: Vec<(String, String)>,
    /// Its sign-in, if it has one.
    pub auth: Option<Auth>,
    /// The server honours `Idempotency-Key`, so a mutation of unknown outcome may be repeated.
    pub is_idempotent: bool,
}

impl Endpoint {
    /// The timeout of a new endpoint.
    pub const DEFAULT_TIMEOUT: Duration = secs(15);

    /// With no headers and no sign-in.
    pub fn new(name: &str, url: &str) -> Self {
        Self {
            name: name.into(),
            url: url.into(),
            timeout: Self::DEFAULT_TIMEOUT,
            headers: Vec::new(),
            auth: None,
            is_idempotent: false,
        }
    }

    /// A request for `path`, with the endpoint's headers. No redirect takes those to another origin.
    pub fn request(&self, method: Method, path: &str) -> Request {
        let redirects =
            if self.headers.is_empty() { Redirects::Always } else { Redirects::SameOrigin };
        Request {
            method,
            headers: self.headers.clone(),
            redirects,
            ..Request::get(join(&self.url, path))
        }
    }

    /// A GET of `path`.
    pub fn get(&self, path: &str) -> Request {
        self.request(Method::Get, path)
    }

    /// A POST to `path`.
    pub fn post(&self, path: &str) -> Request {
        self.request(Method::Post, path)
    }

    pub(crate) fn id(&self) -> EndpointId {
        let mut address = self.url.replace(' ', "%20");
        // Headers choose the tenant, and so are part of the address.
        for (name, value) in &self.headers {
            address += &format!("#{:x}", fingerprint(&format!("{name}:{value}")));
        }
        EndpointId(self.name.clone(), address)
    }

    /// The host and port. Endpoints that share them share the browser's connections.
    pub(crate) fn host(&self) -> &str {
        self.url.split('/').nth(2).unwrap_or_default()
    }

    /// Credentials are added to the request next, so it must not go elsewhere.
    pub(crate) fn check(&self, request: &Request) -> Result<(), SetupError> {
        let base = self.url.split('?').next().unwrap_or_default().trim_end_matches('/');
        // What `QueryKey::segment` makes of `.` and `..`, which a browser would still follow.
        let climbs = |rest: &&str| rest.split(['/', '?']).any(|it| matches!(it, "%2E" | "%2E%2E"));
        match request.url.strip_prefix(base).filter(|rest| !climbs(rest)) {
            Some(rest) if rest.is_empty() || rest.starts_with(['/', '?']) => Ok(()),
            _ => Err(SetupError::OutsideEndpoint(self.name.clone())),
        }
    }
}

/// Joins with one slash, and keeps the query strings of both.
fn join(base: &str, path: &str) -> String {
    let (base, base_query) = base.split_once('?').unwrap_or((base, ""));
    let (path, path_query) = path.split_once('?').unwrap_or((path, ""));
    let mut url = match path {
        "" => base.to_owned(),
        path => format!("{}/{}", base.trim_end_matches('/'), path.trim_start_matches('/')),
    };
    let queries = [base_query, path_query].into_iter().filter(|query| !query.is_empty());
    for (separator, query) in ['?', '&'].into_iter().zip(queries) {
        url.push(separator);
        url.push_str(query);
    }
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_joined_with_one_slash_and_stays_on_its_host() {
        for (base, path, url) in [
            ("http://h/api", "stats", "http://h/api/stats"),
            ("http://h/api/", "/stats/", "http://h/api/stats/"),
            ("http://h/data.json", "", "http://h/data.json"),
            ("http://h/api?v=2", "stats?day=1", "http://h/api/stats?v=2&day=1"),
            ("http://h/", "//elsewhere/x", "http://h/elsewhere/x"),
        ] {
            let endpoint = Endpoint::new("api", base);
            assert_eq!(endpoint.get(path).url, url);
            assert_eq!(endpoint.check(&endpoint.get(path)), Ok(()));
        }
    }

    #[test]
    fn a_request_to_another_address_is_refused() {
        for url in ["http://other/", "http://host.other/", "http://host@other/", "http://host:1/"] {
            assert!(Endpoint::new("api", "http://host/").check(&Request::get(url.into())).is_err());
        }
    }
}
