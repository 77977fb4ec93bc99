//! Credentials, and the requests that use, renew and end them.

use std::fmt;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    auth::Scheme,
    endpoint::Endpoint,
    request::{Cookies, Method, Redirects, Request},
    response::Response,
};

/// What a user typed for one endpoint, or what a refresh gave in its place.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    authorization: String,
    refresh_token: Option<String>,
    /// It ends when the browser quits, since the user did not ask to have it remembered.
    #[serde(default)]
    pub is_transient: bool,
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Secret")
    }
}

impl Secret {
    /// A bearer token, with a refresh token that may be empty. Nothing, if a header cannot hold it.
    pub fn bearer(token: &str, refresh_token: &str) -> Option<Self> {
        let token = token.trim();
        let token = token.strip_prefix("Bearer ").unwrap_or(token);
        (!token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic())).then(|| Self {
            authorization: format!("Bearer {token}"),
            refresh_token: Some(refresh_token.trim().to_owned()).filter(|token| !token.is_empty()),
            is_transient: false,
        })
    }

    /// A name and a password. Nothing, if `user` has a colon, where the server would split it.
    pub fn basic(user: &str, password: &str) -> Option<Self> {
        let authorization = format!("Basic {}", STANDARD.encode(format!("{user}:{password}")));
        (!user.contains(':')).then_some(Self {
            authorization,
            refresh_token: None,
            is_transient: false,
        })
    }
}

impl Request {
    /// Adds the credentials of `endpoint`. The caller has checked that the request goes there.
    pub(crate) fn authorized(mut self, endpoint: &Endpoint, secret: Option<&Secret>) -> Self {
        self.cookies = match endpoint.auth.as_ref().map(|auth| auth.scheme) {
            Some(Scheme::Cookie) => Cookies::Always,
            // Or the browser would answer a 401 with a password prompt of its own.
            Some(Scheme::Basic) => Cookies::Never,
            Some(Scheme::Bearer) | None => Cookies::SameOrigin,
        };
        let header = |secret: &Secret| ("Authorization".into(), secret.authorization.clone());
        self.headers.extend(secret.map(header));
        self
    }

    pub(crate) fn refresh(endpoint: &Endpoint, secret: Option<&Secret>) -> Option<Self> {
        let auth = endpoint.auth.as_ref()?;
        let request = Self::post_to(auth.refresh_url.as_ref()?);
        let Some(token) = secret.and_then(|secret| secret.refresh_token.clone()) else {
            return Some(request.authorized(endpoint, secret));
        };
        let mut fields = vec![("grant_type", "refresh_token".into()), ("refresh_token", token)];
        fields.extend(auth.client_id.clone().map(|id| ("client_id", id)));
        Some(request.form(&fields))
    }

    pub(crate) fn logout(endpoint: &Endpoint, secret: Option<&Secret>) -> Option<Self> {
        let url = endpoint.auth.as_ref()?.logout_url.as_ref()?;
        Some(Self::post_to(url).authorized(endpoint, secret))
    }

    /// A redirect could carry a token in the body to another host.
    fn post_to(url: &str) -> Self {
        Self { method: Method::Post, redirects: Redirects::Never, ..Self::get(url.into()) }
    }
}

impl Response {
    /// Reads an OAuth 2 token reply. A server that does not rotate leaves out the refresh token.
    pub(crate) fn tokens(&self, old: Option<&Secret>) -> Option<Secret> {
        let json: Value = serde_json::from_str(&self.body).ok()?;
        let refresh_token =
            json["refresh_token"].as_str().or_else(|| old?.refresh_token.as_deref());
        let new =
            Secret::bearer(json["access_token"].as_str()?, refresh_token.unwrap_or_default())?;
        Some(Secret { is_transient: old.is_some_and(|old| old.is_transient), ..new })
    }

    /// Whether a token endpoint refuses the grant (RFC 6749, 5.2). Some say so under another status.
    pub(crate) fn refuses_grant(&self) -> bool {
        let json: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let errors = ["invalid_grant", "invalid_client", "unauthorized_client"];
        matches!(self.status, 400 | Self::UNAUTHORIZED)
            || (self.status < 500 && errors.iter().any(|error| json["error"] == *error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(secret: Option<Secret>) -> Option<String> {
        secret.map(|secret| secret.authorization)
    }

    #[test]
    fn only_what_a_header_can_hold_is_a_token() {
        assert_eq!(header(Secret::bearer(" Bearer a.b\n", "")), Some("Bearer a.b".into()));
        for token in ["", "a\r\nCookie: b", "naïve", "two words"] {
            assert_eq!(Secret::bearer(token, ""), None, "{token}");
        }
    }

    #[test]
    fn a_password_may_be_any_text() {
        assert_eq!(header(Secret::basic("test", "123£")), Some("Basic dGVzdDoxMjPCow==".into()));
        assert_eq!(Secret::basic("a:b", "c"), None);
    }

    #[test]
    fn a_refresh_token_is_kept_unless_the_reply_has_another() {
        let renewed =
            |body: &str| Response::ok(body.into()).tokens(Secret::bearer("a", "r").as_ref());
        assert_eq!(renewed(r#"{"access_token":"b"}"#), Secret::bearer("b", "r"));
        assert_eq!(
            renewed(r#"{"access_token":"b","refresh_token":"s"}"#),
            Secret::bearer("b", "s")
        );
        assert_eq!(renewed("<html>"), None);
    }

    #[test]
    fn only_a_refusal_ends_a_grant() {
        let refuses =
            |status, body: &str| Response { status, ..Response::ok(body.into()) }.refuses_grant();
        assert!(
            refuses(400, "") && refuses(401, "") && refuses(403, r#"{"error":"invalid_grant"}"#)
        );
        for status in [0, 200, 403, 404, 429, 500, 503] {
            assert!(!refuses(status, "<html>"), "{status}");
        }
    }

    #[test]
    fn a_secret_is_not_printed() {
        assert_eq!(format!("{:?}", Secret::bearer("a", "r").unwrap()), "Secret");
    }
}
