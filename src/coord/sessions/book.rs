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

const MAX_EARLIER_ERAS: usize = 16;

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
        /// The server refuses the credentials. The era goes on, as the same user is likely to return.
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
    /// How many refreshes in a row got no clear answer.
    pub stumbles: u32,
    /// Those since the last sign-out. Where users have no names, they may all be this one's.
    pub earlier_eras: Vec<Era>,
    pub logout: Option<Logout>,
}

/// A sign-out that the server has yet to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Logout {
    /// The tab that sends it, for as long as that is open.
    pub tab: TabId,
    pub secret: Option<Secret>,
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
    /// Tries the browser's cookie again, or a refresh token that was never refused.
    Resume,
    SignOut(Era),
    /// The secret has ended with the last run of the browser.
    Lapse(Era),
    LogOut(Logout),
    LoggedOut,
    Identify(String, Era),
    Claim(Refresher),
    Refreshed(Option<Secret>),
    /// The refresh got no clear answer; with whether that lengthens the pause before the next.
    Stumbled(bool),
    /// The credentials work after all, as when a login page has set another cookie.
    Accepted,
    /// With whether the secret itself was refused.
    Expire(bool),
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
            earlier_eras: Vec::new(),
            logout: None,
        }
    }

    pub fn apply(&mut self, edit: &Edit, wall: Millis) {
        if edit.source != self.source {
            return;
        }
        let is_signed_in = self.standing == Standing::SignedIn;
        match edit.change.clone() {
            Change::LogOut(logout) => self.logout = Some(logout),
            Change::LoggedOut => self.logout = None,
            _ if edit.seen.era != self.pass.era => {}
            Change::SignIn(secret, user, era) => {
                self.renew(Some(secret), wall);
                if user.is_none() || user != self.user {
                    self.begin_era(era);
                    self.user = user;
                }
            }
            Change::SignOut(era) => {
                self.end(era, wall);
                self.earlier_eras.clear();
            }
            Change::Identify(user, era) => {
                if self.user.as_ref().is_some_and(|known| *known != user) {
                    self.pass.era = era;
                }
                self.user = Some(user);
            }
            _ if edit.seen != self.pass => {}
            Change::Lapse(era) if self.secret.is_none() => self.end(era, wall),
            Change::Resume if !is_signed_in => {
                // Not random, so that tabs which cannot share storage still agree on it.
                self.pass.era =
                    self.pass.era.wrapping_add(u32::from(self.standing == Standing::SignedOut));
                let kept = self.secret.take();
                self.renew(kept, wall);
            }
            // Also when expired: a tab that stalled may bring the only good tokens.
            Change::Refreshed(secret) => self.renew(secret, wall),
            Change::Claim(claimant) if is_signed_in => {
                if self.refresher.is_none_or(|refresher| refresher.yields_to(claimant, wall)) {
                    self.refresher = Some(Refresher { since: wall, ..claimant });
                }
            }
            Change::Stumbled(counts) => {
                self.refresher = None;
                self.stumbles = self.stumbles.saturating_add(counts.into());
            }
            Change::Accepted => self.stumbles = 0,
            Change::Expire(is_refused) if is_signed_in => {
                (self.standing, self.refresher) = (Standing::Expired, None);
                self.secret.take_if(|_| is_refused);
            }
            _ => {}
        }
    }

    fn begin_era(&mut self, era: Era) {
        self.earlier_eras.truncate(MAX_EARLIER_ERAS - 1);
        self.earlier_eras.insert(0, std::mem::replace(&mut self.pass.era, era));
    }

    fn end(&mut self, era: Era, wall: Millis) {
        self.renew(None, wall);
        self.begin_era(era);
        (self.user, self.standing) = (None, Standing::SignedOut);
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
