//! Keeps the secrets that end with this run of the browser apart from the stored sign-ins.

use serde::{Deserialize, Serialize};

use super::session::{CredentialVersion, Session};
use crate::http::{EndpointId, Secret};

#[derive(Serialize, Deserialize)]
pub(super) struct Secrets {
    endpoint: EndpointId,
    credentials: CredentialVersion,
    current: Option<Secret>,
    /// What a sign-out has yet to revoke. Nobody wants that remembered.
    to_revoke: Option<Secret>,
}

pub(super) fn split_secrets(mut sessions: Vec<Session>) -> (Vec<Session>, Vec<Secrets>) {
    let secrets = sessions.iter_mut().map(|session| Secrets {
        endpoint: session.endpoint.clone(),
        credentials: session.credentials,
        current: session.secret.take_if(|secret| secret.is_transient),
        to_revoke: session.logout.as_mut().and_then(|logout| logout.secret.take()),
    });
    let secrets = secrets.filter(|kept| kept.current.is_some() || kept.to_revoke.is_some());
    let secrets = secrets.collect();
    (sessions, secrets)
}

pub(super) fn join_secrets(mut sessions: Vec<Session>, secrets: Vec<Secrets>) -> Vec<Session> {
    for Secrets { endpoint, credentials, current, to_revoke } in secrets {
        let is_its = |session: &&mut Session| {
            session.endpoint == endpoint && session.credentials == credentials
        };
        if let Some(session) = sessions.iter_mut().find(is_its) {
            session.secret = session.secret.take().or(current);
            if let Some(logout) = &mut session.logout {
                logout.secret = to_revoke;
            }
        }
    }
    sessions
}
