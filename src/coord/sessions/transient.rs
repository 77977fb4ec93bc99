//! Keeps the secrets that end with this run of the browser apart from the stored sign-ins.

use serde::{Deserialize, Serialize};

use super::book::{Pass, Session};
use crate::source::Secret;

#[derive(Serialize, Deserialize)]
pub struct Secrets {
    source: (String, String),
    pass: Pass,
    current: Option<Secret>,
    /// What a sign-out has yet to revoke. Nobody wants that remembered.
    to_revoke: Option<Secret>,
}

pub fn split(mut sessions: Vec<Session>) -> (Vec<Session>, Vec<Secrets>) {
    let secrets = sessions.iter_mut().map(|session| Secrets {
        source: session.source.clone(),
        pass: session.pass,
        current: session.secret.take_if(|secret| secret.is_transient),
        to_revoke: session.logout.as_mut().and_then(|logout| logout.secret.take()),
    });
    let secrets = secrets.filter(|kept| kept.current.is_some() || kept.to_revoke.is_some());
    let secrets = secrets.collect();
    (sessions, secrets)
}

pub fn join(mut sessions: Vec<Session>, secrets: Vec<Secrets>) -> Vec<Session> {
    for Secrets { source, pass, current, to_revoke } in secrets {
        let is_its = |session: &&mut Session| session.source == source && session.pass == pass;
        if let Some(session) = sessions.iter_mut().find(is_its) {
            session.secret = session.secret.take().or(current);
            if let Some(logout) = &mut session.logout {
                logout.secret = to_revoke;
            }
        }
    }
    sessions
}
