//! The stored sign-in of every source, and every change that can be made to one.
//!
//! Each change names the session that its tab saw, and is void for any other. So the first of two
//! tabs wins, and nothing that comes late undoes a sign-out.

use serde::{Deserialize, Serialize};

use crate::{
    coord::TabId,
    model::{Millis, keyword},
    source::Secret,
};

/// A refresh that gets no clear answer this many times in a row has failed.
const MAX_STUMBLES: u32 = 3;

/// Names the time from one sign-out or change of user to the next. Data of one era is never shown
/// in another. It is random, and 0 at first.
pub type Era = u32;

/// Names the credentials that a request went with, and gives none away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub era: Era,
    /// One more with each refresh or sign-in.
    pub version: u32,
}

keyword! {
    pub enum Standing {
        SignedIn = "signed-in",
        /// The server refuses the credentials. The data stays, as the same user is likely to return.
        Expired = "expired",
        SignedOut = "signed-out",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    /// With its address, so that credentials do not follow a source's id to another server.
    pub source: (String, String),
    pub pass: Pass,
    pub standing: Standing,
    pub user: Option<String>,
    pub secret: Option<Secret>,
    /// By the wall clock.
    pub renewed_at: Millis,
    pub refresher: Option<Refresher>,
    pub stumbles: u32,
}

/// The tab that may use the refresh token.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refresher {
    pub tab: TabId,
    /// By the wall clock.
    pub since: Millis,
    pub lasts: Millis,
    pub holds_lock: bool,
}

/// Who asked for an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner {
    pub user: Option<String>,
    pub era: Era,
}

impl Owner {
    /// Whether a person may have an action of this owner's sent as `other`. Without a name, only
    /// they can tell whether it is theirs.
    pub fn may_pass_to(&self, other: Option<&Self>) -> bool {
        self.user.is_none() || other.is_none_or(|other| other.user == self.user)
    }
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub source: (String, String),
    pub seen: Pass,
    pub change: Change,
}

/// Those with an era begin that one if the user changes.
#[derive(Clone, Debug)]
pub enum Change {
    SignIn(Secret, Option<String>, Era),
    /// Tries the browser's cookie again.
    Resume,
    SignOut(Era),
    Identify(String, Era),
    Claim(Refresher),
    Refreshed(Option<Secret>),
    /// The refresh got no clear answer; with whether that counts against it.
    Stumbled(bool),
    Expire,
}

impl Session {
    pub fn new(source: (String, String)) -> Self {
        Self {
            source,
            pass: Pass::default(),
            standing: Standing::SignedIn,
            user: None,
            secret: None,
            renewed_at: 0,
            refresher: None,
            stumbles: 0,
        }
    }

    pub fn apply(&mut self, edit: &Edit, wall: Millis) {
        if edit.source != self.source || edit.seen.era != self.pass.era {
            return;
        }
        let is_signed_in = self.standing == Standing::SignedIn;
        match edit.change.clone() {
            Change::SignIn(secret, user, era) => {
                self.renew(Some(secret), wall);
                if user.is_none() || user != self.user {
                    (self.pass.era, self.user) = (era, user);
                }
            }
            Change::SignOut(era) => {
                self.renew(None, wall);
                (self.pass.era, self.user, self.standing) = (era, None, Standing::SignedOut);
            }
            Change::Identify(user, era) => {
                if self.user.as_ref().is_some_and(|known| *known != user) {
                    self.pass.era = era;
                }
                self.user = Some(user);
            }
            _ if edit.seen != self.pass => {}
            Change::Resume if !is_signed_in => {
                // Not random, so that tabs which cannot share storage still agree on it.
                self.pass.era =
                    self.pass.era.wrapping_add(u32::from(self.standing == Standing::SignedOut));
                self.renew(None, wall);
            }
            // Also when expired: a tab that stalled may bring the only good tokens.
            Change::Refreshed(secret) => self.renew(secret, wall),
            Change::Claim(claimant) if is_signed_in => {
                if self.refresher.is_none_or(|refresher| refresher.yields_to(claimant, wall)) {
                    self.refresher = Some(Refresher { since: wall, ..claimant });
                }
            }
            Change::Stumbled(counts) if self.stumbles + u32::from(counts) < MAX_STUMBLES => {
                (self.refresher, self.stumbles) = (None, self.stumbles + u32::from(counts));
            }
            Change::Stumbled(_) | Change::Expire if is_signed_in => {
                (self.standing, self.secret, self.refresher) = (Standing::Expired, None, None);
            }
            _ => {}
        }
    }

    fn renew(&mut self, secret: Option<Secret>, wall: Millis) {
        self.renewed_at = wall;
        self.pass.version = self.pass.version.wrapping_add(1);
        (self.standing, self.secret) = (Standing::SignedIn, secret);
        (self.refresher, self.stumbles) = (None, 0);
    }
}

impl Refresher {
    /// One that held the lock which `claimant` holds now has died or stalled.
    fn yields_to(self, claimant: Self, wall: Millis) -> bool {
        self.tab == claimant.tab
            || (self.holds_lock && claimant.holds_lock)
            || wall.abs_diff(self.since) >= self.lasts.unsigned_abs()
    }
}

pub fn session_of(book: &[Session], source: &(String, String)) -> Session {
    let stored = book.iter().find(|session| session.source == *source);
    stored.cloned().unwrap_or_else(|| Session::new(source.clone()))
}
