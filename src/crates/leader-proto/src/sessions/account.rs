//! What one tab knows of the sign-in of one endpoint.

use serde::de::IgnoredAny;

use super::{logout::LogoutSender, refresh::Refresh};
use crate::{
    http::{Auth, Endpoint, Scheme},
    id::InvalidationId,
    query::{CacheKey, Json, QueryOptions, Subscription},
    registry::Registry,
    storage::{CredentialVersion, Session, SessionChange, SessionEdit, SessionStatus},
    time::{Duration, WallTime, secs},
};

/// How often an endpoint is asked who is signed in. Focus asks as well.
const IDENTITY_INTERVAL: Duration = secs(15);

/// The same for all tries of one request.
#[derive(Clone, PartialEq)]
pub(crate) enum RequestName {
    Query(CacheKey),
    /// With its method and address.
    Mutation(String),
}

pub(crate) struct Account {
    pub endpoint: Endpoint,
    pub auth: Auth,
    /// The stored session, with this tab's unsaved edits on top.
    pub session: Session,
    /// The query that names the user.
    pub identity: Option<(CacheKey, Subscription)>,
    /// Until a reply to that query has settled this invalidation, the data may be another user's.
    pub unconfirmed: Option<InvalidationId>,
    pub refresh: Refresh,
    pub logout: LogoutSender,
    /// The requests whose 401 called for a refresh, each with its time.
    pub refused: Vec<(RequestName, WallTime)>,
}

impl Account {
    pub(crate) fn new(endpoint: &Endpoint, registry: &Registry) -> Option<Self> {
        let auth = endpoint.auth.clone()?;
        let identity = auth.identity.as_ref().and_then(|identity| {
            let path = identity.path().trim_start_matches('/');
            let query = Json::<IgnoredAny>::get(format!("{}/{path}", endpoint.name));
            let options =
                QueryOptions { stale_time: secs(1), ..QueryOptions::every(IDENTITY_INTERVAL) };
            let subscription = Subscription::new(&query, options);
            Some((registry.key_of(&subscription.query).ok()?, subscription))
        });
        Some(Self {
            endpoint: endpoint.clone(),
            session: Session::new(endpoint.id()),
            identity,
            unconfirmed: None,
            refresh: Refresh::new(endpoint),
            logout: LogoutSender::default(),
            refused: Vec::new(),
            auth,
        })
    }

    pub(crate) fn identity_key(&self) -> Option<&CacheKey> {
        self.identity.as_ref().map(|(key, _)| key)
    }

    pub(crate) fn status(&self) -> SessionStatus {
        let lacks_secret = self.auth.scheme != Scheme::Cookie && self.session.secret.is_none();
        match self.session.status {
            SessionStatus::SignedIn if lacks_secret => SessionStatus::SignedOut,
            status => status,
        }
    }

    /// Whether it can tell when its user changes.
    pub(crate) fn knows_user(&self) -> bool {
        self.identity.is_some() || self.auth.scheme != Scheme::Cookie
    }

    /// Somebody signed in with a secret that was not to be remembered, and it is gone.
    pub(crate) fn has_lapsed(&self) -> bool {
        self.status() != self.session.status && self.session.credentials.version > 0
    }

    pub(crate) fn edit(&self, seen: CredentialVersion, change: SessionChange) -> SessionEdit {
        SessionEdit { endpoint: self.session.endpoint.clone(), seen, change }
    }
}
