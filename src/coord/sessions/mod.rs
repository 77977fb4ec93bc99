//! Who is signed in to each source. Credentials pass from tab to tab through storage alone.
//!
//! An edit holds in its own tab at once, and is sent to storage until it is taken. So a tab whose
//! storage fails can still sign in, refresh and sign out.

mod account;
pub(super) mod book;
mod logout;
mod refresh;
pub(super) mod transient;

pub(super) use account::Account;
pub use book::{Era, Owner, Pass, Standing};

use super::{
    LockEvent, Message, TabId, Ticket,
    context::Context,
    mirror::{Document, Mirror},
    store::{Fault, Outcome, Transaction},
};
use crate::{
    model::{Millis, Scheme, Source},
    source::{Failure, Key, Request, Response, Secret, UNAUTHORIZED},
};
use book::{Change, Edit, Logout, Session, session_of};

/// How long a tab that starts or wakes waits for storage before it goes by what it has.
const READ_WAIT: Millis = 800;
const PACE: (Millis, Millis) = (50, 10_000);

/// Whether a request may go to a source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Open(Pass),
    /// Not until storage has been read, or a refresh has ended.
    Wait,
    /// Not until somebody signs in.
    Paused,
}

/// What the rest of the tab must do about a session that has changed.
pub(super) struct Shift {
    pub account: usize,
    pub is_new_era: bool,
    /// The server has refused the sign-in.
    pub has_expired: bool,
    /// The era ended while this tab looked on, and not before it started or woke.
    pub is_parting: bool,
    /// Requests can start again, and who knows as whom.
    pub is_reopened: bool,
}

pub(super) struct Sessions {
    pub accounts: Vec<Account>,
    pub mirror: Mirror<Edit>,
    /// Whether Web Locks work.
    pub has_locks: bool,
    /// Counts the changes that matter to whose actions may be shown.
    pub revision: u64,
    stored: Vec<Session>,
    /// Set until storage has answered since this tab started or woke.
    unread_until: Option<Millis>,
    has_ever_read: bool,
    shifts: Vec<Shift>,
}

impl Sessions {
    pub fn new(sources: &[Source]) -> Self {
        Self {
            accounts: sources.iter().filter_map(Account::new).collect(),
            mirror: Mirror::new(Document::Sessions),
            has_locks: false,
            revision: 0,
            stored: Vec::new(),
            unread_until: Some(READ_WAIT),
            has_ever_read: false,
            shifts: Vec::new(),
        }
    }

    pub fn is_read(&self) -> bool {
        self.unread_until.is_none()
    }

    fn account(&self, source: &(String, String)) -> Option<&Account> {
        self.accounts.iter().find(|account| account.session.source == *source)
    }

    /// The account that data under `key` belongs to.
    pub fn account_for(&self, key: &Key) -> Option<&Account> {
        self.accounts.iter().find(|account| key.is_of(&account.session.source))
    }

    pub fn access(&self, source: &(String, String)) -> Access {
        match self.account(source) {
            None => Access::Open(Pass::default()),
            Some(_) if !self.is_read() => Access::Wait,
            Some(account) if account.standing() != Standing::SignedIn => Access::Paused,
            Some(account) if account.refresh.is_under_way() => Access::Wait,
            Some(account) => Access::Open(account.session.pass),
        }
    }

    /// Whether data from that era may be kept under `key`.
    pub fn admits(&self, key: &Key, era: Era) -> bool {
        self.account_for(key).is_none_or(|account| {
            self.is_read()
                && (account.session.pass.era, account.standing()) == (era, Standing::SignedIn)
        })
    }

    /// Whether the person at the screen may see an action of `owner` for the source with this id.
    pub fn may_show(&self, id: &str, owner: Option<&Owner>) -> bool {
        let (Some(index), Some(owner)) = (self.index_of(id), owner) else { return true };
        let Account { session, .. } = &self.accounts[index];
        let is_theirs = match &owner.user {
            Some(_) => session.user == owner.user,
            None => session.pass.era == owner.era || session.earlier_eras.contains(&owner.era),
        };
        is_theirs && self.is_read() && self.accounts[index].standing() != Standing::SignedOut
    }

    /// Who would own an action for `source` that is asked for now.
    pub fn owner(&self, source: &(String, String)) -> Result<Option<Owner>, String> {
        let Some(account) = self.account(source) else { return Ok(None) };
        if !self.is_read() || account.standing() == Standing::SignedOut {
            return Err(format!("Sign in to {} first.", source.0));
        }
        Ok(Some(Owner { user: account.session.user.clone(), era: account.session.pass.era }))
    }

    /// Whether a request to `source` would go as `owner`.
    pub fn is_current(&self, source: &(String, String), owner: Option<&Owner>) -> bool {
        match (self.account(source), owner) {
            (Some(account), Some(Owner { user: None, era })) => account.session.pass.era == *era,
            (Some(account), Some(owner)) => account.session.user == owner.user,
            _ => true,
        }
    }

    pub fn authorize(&self, source: &Source, request: Request) -> Request {
        let account = self.accounts.iter().find(|account| account.source.id == source.id);
        request.authorized(source, account.and_then(|account| account.session.secret.as_ref()))
    }

    /// Looks at the outcome of any request, and returns whether it stands. If not, the request is
    /// to be made again once there is access. `matter` is the same for all tries of one request.
    pub fn review(
        &mut self,
        cx: &mut Context,
        source: &Source,
        pass: Pass,
        matter: &str,
        names_user: bool,
        outcome: &Result<Response, Failure>,
    ) -> bool {
        let (Some(index), Ok(response)) = (self.index_of(&source.id), outcome) else { return true };
        let account = &mut self.accounts[index];
        let selector = account.auth.user.as_ref().filter(|_| names_user && response.is_success());
        let named = selector.map(|(_, selector)| response.user(selector));
        let earlier = account.refused.iter().position(|(other, _)| other == matter);
        let earlier = earlier.map(|place| account.refused.remove(place).1);
        if response.status == UNAUTHORIZED || named == Some(None) {
            self.refuse(cx, index, pass, matter, earlier);
            return false;
        }
        if account.session.stumbles > 0 && pass == account.session.pass && response.is_success() {
            self.change(cx, index, pass, Change::Accepted);
        }
        let Some(user) = named.flatten() else { return true };
        if self.accounts[index].session.user.as_ref() != Some(&user) {
            let change = Change::Identify(user, new_era(cx));
            self.change(cx, index, pass, change);
        }
        self.accounts[index].session.pass.era == pass.era
    }

    /// `earlier` is when the same request was last refused.
    fn refuse(
        &mut self,
        cx: &mut Context,
        index: usize,
        pass: Pass,
        matter: &str,
        earlier: Option<Millis>,
    ) {
        let account = &mut self.accounts[index];
        if pass != account.session.pass || account.standing() != Standing::SignedIn {
            return;
        }
        let (wall, renewed_at) = (cx.clock.wall(), account.session.renewed_at);
        let was_just_renewed =
            earlier.filter(|_| account.session.stumbles == 0).is_some_and(|earlier| {
                (earlier..=wall).contains(&renewed_at)
                    && wall - renewed_at <= account.source.timeout
            });
        if was_just_renewed || account.auth.refresh_url.is_none() {
            // Only the token endpoint can refuse a refresh token.
            return self.change(cx, index, pass, Change::Expire(!was_just_renewed));
        }
        account.refused.push((matter.into(), wall));
        if !account.refresh.is_under_way() {
            account.refresh.begin(cx, pass, self.has_locks);
        }
    }

    /// Without a secret, the browser's cookie is tried again.
    pub fn sign_in(
        &mut self,
        cx: &mut Context,
        id: &str,
        secret: Option<Secret>,
        user: Option<String>,
    ) {
        let Some(index) = self.index_of(id) else { return };
        // Until the server has heard of the sign-out, the cookie is still the last user's.
        if secret.is_none() && self.accounts[index].session.logout.is_some() {
            let logout = Logout { tab: cx.me, secret: None };
            self.accounts[index].logout.is_awaited = true;
            self.accounts[index].logout.hurry();
            return self.change(cx, index, Pass::default(), Change::LogOut(logout));
        }
        // A source that names its users is believed over what was typed.
        let user = user.filter(|_| self.accounts[index].identity.is_none());
        let change =
            secret.map_or(Change::Resume, |secret| Change::SignIn(secret, user, new_era(cx)));
        self.change(cx, index, self.accounts[index].session.pass, change);
    }

    pub fn sign_out(&mut self, cx: &mut Context, id: &str) {
        let Some(index) = self.index_of(id) else { return };
        let Account { auth, session, .. } = &self.accounts[index];
        let logout =
            auth.logout_url.as_ref().map(|_| Logout { tab: cx.me, secret: session.secret.clone() });
        let (source, ended, next) = (session.source.clone(), session.pass.era, new_era(cx));
        // Said outright, so that it holds in every tab whatever storage does.
        cx.broadcast(Message::SignedOut(source.clone(), ended, next));
        self.end_era(cx, &source, ended, next);
        if let Some(logout) = logout {
            self.change(cx, index, Pass::default(), Change::LogOut(logout));
        }
    }

    /// `sends_for` is whether this tab is the one to send a sign-out that was made in another.
    pub fn send_logouts(&mut self, cx: &mut Context, sends_for: impl Fn(TabId) -> bool) {
        for index in 0..self.accounts.len() {
            let Account { source, session, logout, .. } = &mut self.accounts[index];
            let is_own = |pending: &Logout| pending.tab == cx.me || sends_for(pending.tab);
            if session.logout.as_ref().is_some_and(is_own)
                && let Some(change) = logout.advance(cx, source, session)
            {
                self.change(cx, index, Pass::default(), change);
            }
        }
    }

    pub fn hurry_logouts(&mut self) {
        self.accounts.iter_mut().for_each(|account| account.logout.hurry());
    }

    pub fn end_era(&mut self, cx: &mut Context, source: &(String, String), ended: Era, next: Era) {
        if let Some(index) =
            self.accounts.iter().position(|account| account.session.source == *source)
        {
            self.change(cx, index, Pass { era: ended, version: 0 }, Change::SignOut(next));
        }
    }

    pub fn interrupt(&mut self, cx: &mut Context) {
        self.mirror.interrupt();
        self.accounts.iter_mut().for_each(|account| account.refresh.interrupt(cx));
    }

    /// The requests that were refused will not be repeated by this tab.
    pub fn forget_refusals(&mut self) {
        self.accounts.iter_mut().for_each(|account| account.refused.clear());
    }

    /// What this tab remembers is from before its sleep.
    pub fn wake(&mut self, cx: &Context) {
        self.unread_until = Some(cx.now() + READ_WAIT);
    }

    pub fn forgive(&mut self, overslept: Millis) {
        self.mirror.doubt();
        self.accounts.iter_mut().for_each(|account| account.refresh.forgive(overslept));
    }

    pub fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: &LockEvent) {
        self.accounts.iter_mut().for_each(|account| account.refresh.lock_event(cx, ticket, event));
    }

    pub fn fetched(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        outcome: &Result<Response, Failure>,
    ) {
        if let Some(index) = self.accounts.iter().position(|account| account.refresh.awaits(ticket))
        {
            let Account { auth, session, refresh, .. } = &mut self.accounts[index];
            let (change, seen) = (refresh.fetched(cx, auth.scheme, session, outcome), refresh.pass);
            self.change(cx, index, seen, change);
        }
        for index in 0..self.accounts.len() {
            let Account { source, logout, .. } = &mut self.accounts[index];
            if let Some(change) = logout.fetched(cx, (ticket, outcome), source) {
                self.change(cx, index, Pass::default(), change);
            }
        }
    }

    pub fn stored(&mut self, cx: &mut Context, ticket: Ticket, answer: &Result<Outcome, Fault>) {
        let Some(mut edits) = self.mirror.answered(cx, ticket, answer.is_ok()) else { return };
        let is_claim = |edit: &Edit| matches!(edit.change, Change::Claim(_));
        let claims: Vec<Edit> = edits.iter().filter(|edit| is_claim(edit)).cloned().collect();
        if let Ok(Outcome::Sessions(book)) = answer {
            self.stored.clone_from(book);
        } else {
            edits.retain(|edit| !is_claim(edit));
            self.mirror.retry(cx, edits);
        }
        self.finish_reading(cx);
        for Account { source, session, refresh, .. } in &mut self.accounts {
            if claims.iter().any(|claim| claim.source == session.source) {
                refresh.claimed(cx, source, session, answer.is_ok());
            }
        }
    }

    /// Returns the changes since the last call.
    pub fn advance(&mut self, cx: &mut Context) -> Vec<Shift> {
        if self.unread_until.is_some_and(|until| cx.reached(until)) {
            self.finish_reading(cx);
        }
        for index in 0..self.accounts.len() {
            let account = &mut self.accounts[index];
            let seen = account.refresh.pass;
            let is_needed =
                account.session.pass == seen && account.standing() == Standing::SignedIn;
            if let Some(change) =
                account.refresh.advance(cx, is_needed, self.mirror.edits.is_empty())
            {
                self.change(cx, index, seen, change);
            }
            if self.is_read() && self.accounts[index].has_lapsed() {
                let lapse = Change::Lapse(new_era(cx));
                self.change(cx, index, self.accounts[index].session.pass, lapse);
            }
            let Account { source, session, refresh, .. } = &mut self.accounts[index];
            if refresh.is_blocked(cx) {
                refresh.claimed(cx, source, session, false);
            }
        }
        if !self.accounts.is_empty() {
            self.mirror.advance(cx, PACE, Transaction::Sessions);
        }
        std::mem::take(&mut self.shifts)
    }

    fn finish_reading(&mut self, cx: &mut Context) {
        let was_unread = self.unread_until.take().is_some();
        self.reconcile(cx, was_unread);
        if std::mem::replace(&mut self.has_ever_read, true) {
            return;
        }
        // A page that has just loaded may well have come from the login page.
        for index in 0..self.accounts.len() {
            let Account { auth, session, .. } = &self.accounts[index];
            let can_try = auth.scheme == Scheme::Cookie || session.secret.is_some();
            if can_try && session.standing == Standing::Expired {
                self.change(cx, index, session.pass, Change::Resume);
            }
        }
    }

    fn index_of(&self, id: &str) -> Option<usize> {
        self.accounts.iter().position(|account| account.source.id == id)
    }

    fn change(&mut self, cx: &mut Context, index: usize, seen: Pass, change: Change) {
        self.mirror.edit(self.accounts[index].edit(seen, change));
        self.reconcile(cx, false);
    }

    fn reconcile(&mut self, cx: &mut Context, was_unread: bool) {
        for (index, account) in self.accounts.iter_mut().enumerate() {
            let mut session = session_of(&self.stored, &account.session.source);
            // Only storage can grant a claim.
            let edits =
                self.mirror.edits.iter().filter(|edit| !matches!(edit.change, Change::Claim(_)));
            edits.for_each(|edit| session.apply(edit, cx.clock.wall()));
            let (stood, is_new_era) =
                (account.standing(), account.session.pass.era != session.pass.era);
            self.revision += u64::from(was_unread || account.session != session);
            account.session = session;
            let stands = account.standing();
            if stands != stood {
                cx.log(format!("the source {} is {}", account.source.id, stands.word()));
            }
            if is_new_era || stands != stood || was_unread {
                account.refused.clear();
                let is_reopened = was_unread || (stands != stood && stands == Standing::SignedIn);
                let has_expired = stands != stood && stands == Standing::Expired;
                let is_parting = is_new_era && !was_unread;
                self.shifts.push(Shift {
                    account: index,
                    is_new_era,
                    has_expired,
                    is_parting,
                    is_reopened,
                });
            }
        }
    }
}

fn new_era(cx: &mut Context) -> Era {
    cx.rng.u32(1..)
}
