//! How a source knows who is asking. The credentials themselves are never part of the config.

use lookout_data::{Selector, keyword};
use macro_rules_attribute::apply;

#[apply(keyword)]
pub enum Scheme {
    /// The browser holds the credentials, and the app never sees them.
    Cookie,
    Bearer,
    Basic,
}

/// Its addresses are absolute.
#[derive(Clone, Debug, PartialEq)]
pub struct Auth {
    pub scheme: Scheme,
    pub refresh_url: Option<String>,
    /// Names the app in a refresh, as an OAuth 2 public client must.
    pub client_id: Option<String>,
    /// The page where a user gets a cookie or a token.
    pub login_url: Option<String>,
    pub logout_url: Option<String>,
    /// The path at the source, and the part of its reply, that name the signed-in user.
    pub user: Option<(String, Selector)>,
}

impl Auth {
    pub fn new(scheme: Scheme) -> Self {
        Self {
            scheme,
            refresh_url: None,
            client_id: None,
            login_url: None,
            logout_url: None,
            user: None,
        }
    }
}
