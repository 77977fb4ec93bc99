//! How an endpoint knows who is asking. The credentials themselves come from the user.

use std::{fmt, rc::Rc};

use super::response::Response;

/// The kind of credentials that an endpoint takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// The browser holds the credentials, and the app never sees them.
    Cookie,
    /// A token in the `Authorization` header.
    Bearer,
    /// A name and a password in the `Authorization` header.
    Basic,
}

/// Finds out who is signed in, so that one user's data and mutations never pass to the next.
pub trait Identity {
    /// The path at the endpoint that names the user. It must answer with JSON.
    fn path(&self) -> &str;

    /// The user that a successful response names. Nothing means that nobody is signed in.
    fn user(&self, response: &Response) -> Option<String>;
}

/// The sign-in of an endpoint.
#[derive(Clone)]
pub struct Auth {
    /// The kind of credentials.
    pub scheme: Scheme,
    /// After a 401, one tab sends one POST here, and the request is then made again.
    pub refresh_url: Option<String>,
    /// Names the app in a refresh, as an OAuth 2 public client must.
    pub client_id: Option<String>,
    /// Gets a POST when the user signs out.
    pub logout_url: Option<String>,
    /// Names the user, if the endpoint can.
    pub identity: Option<Rc<dyn Identity>>,
}

impl Auth {
    /// With no refresh, no sign-out at the server and no names.
    pub fn new(scheme: Scheme) -> Self {
        Self { scheme, refresh_url: None, client_id: None, logout_url: None, identity: None }
    }

    fn settings(&self) -> (Scheme, [Option<&str>; 4]) {
        let Self { scheme, refresh_url, client_id, logout_url, identity } = self;
        let path = identity.as_ref().map(|identity| identity.path());
        (*scheme, [refresh_url.as_deref(), client_id.as_deref(), logout_url.as_deref(), path])
    }
}

impl PartialEq for Auth {
    fn eq(&self, other: &Self) -> bool {
        self.settings() == other.settings()
    }
}

impl fmt::Debug for Auth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Auth").field(&self.settings()).finish()
    }
}
