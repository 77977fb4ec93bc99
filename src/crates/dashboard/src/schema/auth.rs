//! A source's `auth`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Scheme;

/// How the source knows who is asking. Tokens and passwords are typed by each user.
#[derive(Deserialize, JsonSchema)]
pub struct Auth {
    /// cookie by default.
    #[serde(rename = "type")]
    pub scheme: Option<Scheme>,
    /// On a 401, one POST goes here, and then the request is tried again.
    pub refresh_url: Option<String>,
    /// Sent with the refresh token, for an OAuth 2 server that asks for it.
    pub client_id: Option<String>,
    /// The page where a user gets the cookie or the token.
    pub login_url: Option<String>,
    /// Gets a POST when the user signs out.
    pub logout_url: Option<String>,
    pub user: Option<Identity>,
}

/// Where the source names the signed-in user.
#[derive(Deserialize, JsonSchema)]
pub struct Identity {
    pub path: String,
    /// JSONPath.
    pub select: String,
}
