//! The stored sign-in of every endpoint, and every change that can be made to one.
//!
//! Each change names the session that its tab saw, and is void for any other. So the first of two
//! tabs wins, and nothing that comes late undoes a sign-out.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::{
    http::{EndpointId, Secret},
    id::{SessionId, TabId},
    time::{Duration, WallTime},
};

const MAX_EARLIER_IDS: usize = 16;

/// Names the credentials that a request went with, and gives none away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CredentialVersion {
    #[serde(rename = "era")]
    pub session_id: SessionId,
    /// One more with each refresh or sign-in.
    pub version: u32,
}

/// Whether requests to an endpoint can be made as somebody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SessionStatus {
    /// They can.
    SignedIn,
    /// The server refuses the credentials. The session goes on, as the same user is likely to return.
    Expired,
    /// Nobody is signed in.
    SignedOut,
}

/// Its stored keys never change, since tabs of every build read and write them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Session {
    #[serde(rename = "source")]
    pub endpoint: EndpointId,
    #[serde(rename = "pass")]
    pub credentials: CredentialVersion,
    #[serde(rename = "standing")]
    pub status: SessionStatus,
    pub user: Option<String>,
    pub secret: Option<Secret>,
    pub renewed_at: WallTime,
    pub refresher: Option<Refresher>,
    /// How many in a row got no clear answer.
    #[serde(rename = "stumbles")]
    pub failed_refreshes: u32,
    /// The sessions since the last sign-out. Where users have no names, they may all be this one's.
    #[serde(default)]
    pub earlier_ids: Vec<SessionId>,
    pub logout: Option<Logout>,
}

/// A sign-out that the server has yet to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Logout {
    /// The tab that sends it, for as long as that is open.
    pub tab: TabId,
    pub secret: Option<Secret>,
}

/// The tab that may use the refresh token.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Refresher {
    pub tab: TabId,
    pub since: WallTime,
    pub lasts: Duration,
    pub holds_lock: bool,
}

/// Who asked for a mutation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub user: Option<String>,
    #[serde(rename = "era")]
    pub session_id: SessionId,
}

impl Owner {
    /// Whether a person may have a mutation of this owner's sent as `other`. Without a name, only
    /// they can tell whether it is theirs.
    pub(crate) fn may_pass_to(&self, other: Option<&Self>) -> bool {
        self.user.is_none() || other.is_none_or(|other| other.user == self.user)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SessionEdit {
    pub endpoint: EndpointId,
    pub seen: CredentialVersion,
    pub change: SessionChange,
}

/// Those with a session id begin that one if the user changes.
#[derive(Clone, Debug)]
pub(crate) enum SessionChange {
    SignIn(Secret, Option<String>, SessionId),
    /// Tries the browser's cookie again, or a refresh token that was never refused.
    Resume,
    SignOut(SessionId),
    /// The secret has ended with the last run of the browser.
    Lapse(SessionId),
    LogOut(Logout),
    LoggedOut,
    Identify(String, SessionId),
    Claim(Refresher),
    Refreshed(Option<Secret>),
    /// The refresh got no clear answer; with whether that lengthens the pause before the next.
    RefreshFailed(bool),
    /// The credentials work after all, as when a login page has set another cookie.
    Accepted,
    /// With whether the secret itself was refused.
    Expire(bool),
}

impl Session {
    pub(crate) fn new(endpoint: EndpointId) -> Self {
        Self {
            endpoint,
            credentials: CredentialVersion::default(),
            status: SessionStatus::SignedIn,
            user: None,
            secret: None,
            renewed_at: WallTime::UNIX_EPOCH,
            refresher: None,
            failed_refreshes: 0,
            earlier_ids: Vec::new(),
            logout: None,
        }
    }

    /// Whether data of the session with this id may be kept.
    pub(crate) fn is_open_as(&self, id: SessionId) -> bool {
        (self.credentials.session_id, self.status) == (id, SessionStatus::SignedIn)
    }

    pub(crate) fn apply(&mut self, edit: &SessionEdit, wall: WallTime) {
        if edit.endpoint != self.endpoint {
            return;
        }
        let is_signed_in = self.status == SessionStatus::SignedIn;
        match edit.change.clone() {
            SessionChange::LogOut(logout) => self.logout = Some(logout),
            SessionChange::LoggedOut => self.logout = None,
            _ if edit.seen.session_id != self.credentials.session_id => {}
            SessionChange::SignIn(secret, user, session_id) => {
                self.renew(Some(secret), wall);
                if user.is_none() || user != self.user {
                    self.begin_session(session_id);
                    self.user = user;
                }
            }
            SessionChange::SignOut(session_id) => {
                self.end(session_id, wall);
                self.earlier_ids.clear();
            }
            SessionChange::Identify(user, session_id) => {
                if self.user.as_ref().is_some_and(|known| *known != user) {
                    self.credentials.session_id = session_id;
                }
                self.user = Some(user);
            }
            _ if edit.seen != self.credentials => {}
            SessionChange::Lapse(session_id) if self.secret.is_none() => self.end(session_id, wall),
            SessionChange::Resume if !is_signed_in => {
                // Not random, so that tabs which cannot share storage still agree on it.
                self.credentials.session_id = self
                    .credentials
                    .session_id
                    .wrapping_add(u32::from(self.status == SessionStatus::SignedOut));
                let kept = self.secret.take();
                self.renew(kept, wall);
            }
            // Also when expired: a tab that stalled may bring the only good tokens.
            SessionChange::Refreshed(secret) => self.renew(secret, wall),
            SessionChange::Claim(claimant) if is_signed_in => {
                if self.refresher.is_none_or(|refresher| refresher.yields_to(claimant, wall)) {
                    self.refresher = Some(Refresher { since: wall, ..claimant });
                }
            }
            SessionChange::RefreshFailed(counts) => {
                self.refresher = None;
                self.failed_refreshes = self.failed_refreshes.saturating_add(counts.into());
            }
            SessionChange::Accepted => self.failed_refreshes = 0,
            SessionChange::Expire(is_refused) if is_signed_in => {
                (self.status, self.refresher) = (SessionStatus::Expired, None);
                self.secret.take_if(|_| is_refused);
            }
            _ => {}
        }
    }

    fn begin_session(&mut self, session_id: SessionId) {
        self.earlier_ids.truncate(MAX_EARLIER_IDS - 1);
        self.earlier_ids.insert(0, std::mem::replace(&mut self.credentials.session_id, session_id));
    }

    fn end(&mut self, session_id: SessionId, wall: WallTime) {
        self.renew(None, wall);
        self.begin_session(session_id);
        (self.user, self.status) = (None, SessionStatus::SignedOut);
    }

    fn renew(&mut self, secret: Option<Secret>, wall: WallTime) {
        self.renewed_at = wall;
        self.credentials.version = self.credentials.version.wrapping_add(1);
        (self.status, self.secret) = (SessionStatus::SignedIn, secret);
        (self.refresher, self.failed_refreshes) = (None, 0);
    }
}

impl Refresher {
    /// One that held the lock which `claimant` holds now has died or stalled.
    fn yields_to(self, claimant: Self, wall: WallTime) -> bool {
        self.tab == claimant.tab
            || (self.holds_lock && claimant.holds_lock)
            || (wall - self.since).abs() >= self.lasts.abs()
    }
}

pub(crate) fn session_of(sessions: &[Session], endpoint: &EndpointId) -> Session {
    let stored = sessions.iter().find(|session| session.endpoint == *endpoint);
    stored.cloned().unwrap_or_else(|| Session::new(endpoint.clone()))
}
