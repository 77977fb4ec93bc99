//! Who is signed in to each endpoint. Credentials pass from tab to tab through storage alone.
//!
//! An edit holds in its own tab at once, and is sent to storage until it is taken. So a tab whose
//! storage fails can still sign in, refresh and sign out.

mod account;
mod logout;
mod refresh;

pub(crate) use account::{Account, RequestName};

use crate::{
    context::Context,
    error::{FetchError, StorageError, SubmitError},
    http::{Endpoint, EndpointId, Request, Response, Scheme, Secret},
    id::{SessionId, TabId, Ticket},
    io::LockEvent,
    query::CacheKey,
    registry::Registry,
    replica::Replica,
    storage::{
        CredentialVersion, Logout, Operation, Outcome, Owner, Session, SessionChange, SessionEdit,
        SessionStatus, session_of,
    },
    time::{Duration, Instant, WallTime, millis, secs},
    wire::{Collection, Message},
};

/// How long a tab that starts or wakes waits for storage before it goes by what it has.
const READ_WAIT: Duration = millis(800);
const READ_INTERVALS: (Duration, Duration) = (millis(50), secs(10));

/// Whether a request may go to an endpoint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    Open(CredentialVersion),
    /// Not until storage has been read, or a refresh has ended.
    Wait,
    /// Not until somebody signs in.
    Paused,
}

/// What the rest of the tab must do about a session that has changed.
pub(crate) struct Transition {
    pub account: usize,
    pub is_new_session: bool,
    /// The server has refused the sign-in.
    pub has_expired: bool,
    /// The session ended while this tab looked on, and not before it started or woke.
    pub is_parting: bool,
    /// Requests can start again, and who knows as whom.
    pub is_reopened: bool,
}

pub(crate) struct Sessions {
    pub accounts: Vec<Account>,
    pub replica: Replica<SessionEdit>,
    /// Whether Web Locks work.
    pub has_locks: bool,
    /// Counts the changes that matter to whose mutations may be shown.
    pub revision: u64,
    stored: Vec<Session>,
    /// Set until storage has answered since this tab started or woke.
    unread_until: Option<Instant>,
    has_ever_read: bool,
    transitions: Vec<Transition>,
}

impl Sessions {
    pub(crate) fn new(registry: &Registry) -> Self {
        Self {
            accounts: registry.endpoints().filter_map(|it| Account::new(it, registry)).collect(),
            replica: Replica::new(Collection::Sessions),
            has_locks: false,
            revision: 0,
            stored: Vec::new(),
            unread_until: Some(Instant::START + READ_WAIT),
            has_ever_read: false,
            transitions: Vec::new(),
        }
    }

    pub(crate) fn is_read(&self) -> bool {
        self.unread_until.is_none()
    }

    fn account(&self, endpoint: &EndpointId) -> Option<&Account> {
        self.accounts.iter().find(|account| account.session.endpoint == *endpoint)
    }

    /// The account that data under `key` belongs to.
    pub(crate) fn account_for(&self, key: &CacheKey) -> Option<&Account> {
        self.accounts.iter().find(|account| key.is_of(&account.session.endpoint))
    }

    /// The session that data under `key` belongs to at present.
    pub(crate) fn session_id(&self, key: &CacheKey) -> SessionId {
        self.account_for(key).map_or(0, |account| account.session.credentials.session_id)
    }

    pub(crate) fn access(&self, endpoint: &EndpointId) -> Access {
        match self.account(endpoint) {
            None => Access::Open(CredentialVersion::default()),
            Some(_) if !self.is_read() => Access::Wait,
            Some(account) if account.status() != SessionStatus::SignedIn => Access::Paused,
            Some(account) if account.refresh.is_under_way() => Access::Wait,
            Some(account) => Access::Open(account.session.credentials),
        }
    }

    /// Whether the endpoint of `key` waits for somebody to sign in.
    pub(crate) fn is_paused(&self, key: &CacheKey) -> bool {
        self.account_for(key).is_some_and(|it| self.access(&it.session.endpoint) == Access::Paused)
    }

    /// Whether data from that session may be kept under `key`.
    pub(crate) fn admits(&self, key: &CacheKey, session_id: SessionId) -> bool {
        self.account_for(key).is_none_or(|account| {
            self.is_read()
                && (account.session.credentials.session_id, account.status())
                    == (session_id, SessionStatus::SignedIn)
        })
    }

    /// Whether the person at the screen may see a mutation of `owner` for the endpoint with this name.
    pub(crate) fn may_show(&self, name: &str, owner: Option<&Owner>) -> bool {
        let (Some(index), Some(owner)) = (self.index_of(name), owner) else { return true };
        let Account { session, .. } = &self.accounts[index];
        let is_theirs = match &owner.user {
            Some(_) => session.user == owner.user,
            None => {
                session.credentials.session_id == owner.session_id
                    || session.earlier_ids.contains(&owner.session_id)
            }
        };
        is_theirs && self.is_read() && self.accounts[index].status() != SessionStatus::SignedOut
    }

    /// Who would own a mutation for `endpoint` that is asked for now.
    pub(crate) fn owner(&self, endpoint: &EndpointId) -> Result<Option<Owner>, SubmitError> {
        let Some(account) = self.account(endpoint) else { return Ok(None) };
        if !self.is_read() || account.status() == SessionStatus::SignedOut {
            return Err(SubmitError::SignedOut(endpoint.name().into()));
        }
        Ok(Some(Owner {
            user: account.session.user.clone(),
            session_id: account.session.credentials.session_id,
        }))
    }

    /// Whether a request to `endpoint` would go as `owner`.
    pub(crate) fn is_current(&self, endpoint: &EndpointId, owner: Option<&Owner>) -> bool {
        match (self.account(endpoint), owner) {
            (Some(account), Some(Owner { user: None, session_id })) => {
                account.session.credentials.session_id == *session_id
            }
            (Some(account), Some(owner)) => account.session.user == owner.user,
            _ => true,
        }
    }

    pub(crate) fn authorize(&self, endpoint: &Endpoint, request: Request) -> Request {
        let account = self.accounts.iter().find(|account| account.endpoint.name == endpoint.name);
        request.authorized(endpoint, account.and_then(|account| account.session.secret.as_ref()))
    }

    /// Looks at the outcome of any request, and returns whether it stands. If not, the request is
    /// to be made again once there is access.
    pub(crate) fn review(
        &mut self,
        cx: &mut Context,
        endpoint: &Endpoint,
        credentials: CredentialVersion,
        request: &RequestName,
        names_user: bool,
        outcome: &Result<Response, FetchError>,
    ) -> bool {
        let (Some(index), Ok(response)) = (self.index_of(&endpoint.name), outcome) else {
            return true;
        };
        let account = &mut self.accounts[index];
        let identity =
            account.auth.identity.as_ref().filter(|_| names_user && response.is_success());
        let named = identity.map(|identity| identity.user(response));
        let earlier = account.refused.iter().position(|(other, _)| other == request);
        let earlier = earlier.map(|place| account.refused.remove(place).1);
        if response.status == Response::UNAUTHORIZED || named == Some(None) {
            self.refuse(cx, index, credentials, request, earlier);
            return false;
        }
        if account.session.failed_refreshes > 0
            && credentials == account.session.credentials
            && response.is_success()
        {
            self.change(cx, index, credentials, SessionChange::Accepted);
        }
        let Some(user) = named.flatten() else { return true };
        if self.accounts[index].session.user.as_ref() != Some(&user) {
            let change = SessionChange::Identify(user, new_session_id(cx));
            self.change(cx, index, credentials, change);
        }
        self.accounts[index].session.credentials.session_id == credentials.session_id
    }

    /// `earlier` is when the same request was last refused.
    fn refuse(
        &mut self,
        cx: &mut Context,
        index: usize,
        credentials: CredentialVersion,
        request: &RequestName,
        earlier: Option<WallTime>,
    ) {
        let account = &mut self.accounts[index];
        if credentials != account.session.credentials || account.status() != SessionStatus::SignedIn
        {
            return;
        }
        let (wall, renewed_at) = (cx.clock.wall(), account.session.renewed_at);
        let was_just_renewed =
            earlier.filter(|_| account.session.failed_refreshes == 0).is_some_and(|earlier| {
                (earlier..=wall).contains(&renewed_at)
                    && wall - renewed_at <= account.endpoint.timeout
            });
        if was_just_renewed || account.auth.refresh_url.is_none() {
            // Only the token endpoint can refuse a refresh token.
            return self.change(cx, index, credentials, SessionChange::Expire(!was_just_renewed));
        }
        account.refused.push((request.clone(), wall));
        if !account.refresh.is_under_way() {
            account.refresh.begin(cx, credentials, self.has_locks);
        }
    }

    /// Without a secret, the browser's cookie is tried again.
    pub(crate) fn sign_in(
        &mut self,
        cx: &mut Context,
        name: &str,
        secret: Option<Secret>,
        user: Option<String>,
    ) {
        let Some(index) = self.index_of(name) else { return };
        // Until the server has heard of the sign-out, the cookie is still the last user's.
        if secret.is_none() && self.accounts[index].session.logout.is_some() {
            let logout = Logout { tab: cx.me, secret: None };
            self.accounts[index].logout.is_awaited = true;
            self.accounts[index].logout.hurry();
            return self.change(
                cx,
                index,
                CredentialVersion::default(),
                SessionChange::LogOut(logout),
            );
        }
        // An endpoint that names its users is believed over what was typed.
        let user = user.filter(|_| self.accounts[index].identity.is_none());
        let change = secret.map_or(SessionChange::Resume, |secret| {
            SessionChange::SignIn(secret, user, new_session_id(cx))
        });
        self.change(cx, index, self.accounts[index].session.credentials, change);
    }

    pub(crate) fn sign_out(&mut self, cx: &mut Context, name: &str) {
        let Some(index) = self.index_of(name) else { return };
        let Account { auth, session, .. } = &self.accounts[index];
        let logout =
            auth.logout_url.as_ref().map(|_| Logout { tab: cx.me, secret: session.secret.clone() });
        let (endpoint, ended, next) =
            (session.endpoint.clone(), session.credentials.session_id, new_session_id(cx));
        // Said outright, so that it holds in every tab whatever storage does.
        cx.broadcast(Message::SignedOut(endpoint.clone(), ended, next));
        self.end_session(cx, &endpoint, ended, next);
        if let Some(logout) = logout {
            self.change(cx, index, CredentialVersion::default(), SessionChange::LogOut(logout));
        }
    }

    /// `sends_for` is whether this tab is the one to send a sign-out that was made in another.
    pub(crate) fn send_logouts(&mut self, cx: &mut Context, sends_for: impl Fn(TabId) -> bool) {
        for index in 0..self.accounts.len() {
            let Account { endpoint, session, logout, .. } = &mut self.accounts[index];
            let is_own = |pending: &Logout| pending.tab == cx.me || sends_for(pending.tab);
            if session.logout.as_ref().is_some_and(is_own)
                && let Some(change) = logout.advance(cx, endpoint, session)
            {
                self.change(cx, index, CredentialVersion::default(), change);
            }
        }
    }

    pub(crate) fn hurry_logouts(&mut self) {
        self.accounts.iter_mut().for_each(|account| account.logout.hurry());
    }

    pub(crate) fn end_session(
        &mut self,
        cx: &mut Context,
        endpoint: &EndpointId,
        ended: SessionId,
        next: SessionId,
    ) {
        if let Some(index) =
            self.accounts.iter().position(|account| account.session.endpoint == *endpoint)
        {
            self.change(
                cx,
                index,
                CredentialVersion { session_id: ended, version: 0 },
                SessionChange::SignOut(next),
            );
        }
    }

    pub(crate) fn interrupt(&mut self, cx: &mut Context) {
        self.replica.interrupt();
        self.accounts.iter_mut().for_each(|account| account.refresh.interrupt(cx));
    }

    /// A refusal tells of the next try only. It must not be held against a much later request.
    pub(crate) fn retain_refusals(&mut self, will_be_repeated: impl Fn(&RequestName) -> bool) {
        for account in &mut self.accounts {
            account.refused.retain(|(request, _)| will_be_repeated(request));
        }
    }

    /// What this tab remembers is from before its sleep.
    pub(crate) fn wake(&mut self, cx: &Context) {
        self.unread_until = Some(cx.now() + READ_WAIT);
    }

    pub(crate) fn lock_event(&mut self, cx: &mut Context, ticket: Ticket, event: &LockEvent) {
        self.accounts.iter_mut().for_each(|account| account.refresh.lock_event(cx, ticket, event));
    }

    pub(crate) fn fetched(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        outcome: &Result<Response, FetchError>,
    ) {
        if let Some(index) = self.accounts.iter().position(|account| account.refresh.awaits(ticket))
        {
            let Account { auth, session, refresh, .. } = &mut self.accounts[index];
            let (change, seen) =
                (refresh.fetched(cx, auth.scheme, session, outcome), refresh.credentials);
            self.change(cx, index, seen, change);
        }
        for index in 0..self.accounts.len() {
            let Account { endpoint, logout, .. } = &mut self.accounts[index];
            if let Some(change) = logout.fetched(cx, (ticket, outcome), endpoint) {
                self.change(cx, index, CredentialVersion::default(), change);
            }
        }
    }

    pub(crate) fn stored(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, StorageError>,
    ) {
        let Some(mut edits) = self.replica.answered(cx, ticket, answer.is_ok()) else { return };
        let is_claim = |edit: &SessionEdit| matches!(edit.change, SessionChange::Claim(_));
        let claims: Vec<SessionEdit> =
            edits.iter().filter(|edit| is_claim(edit)).cloned().collect();
        if let Ok(Outcome::Sessions(stored)) = answer {
            self.stored.clone_from(stored);
        } else {
            edits.retain(|edit| !is_claim(edit));
            self.replica.retry(cx, edits);
        }
        self.finish_reading(cx);
        for Account { endpoint, session, refresh, .. } in &mut self.accounts {
            if claims.iter().any(|claim| claim.endpoint == session.endpoint) {
                refresh.claimed(cx, endpoint, session, answer.is_ok());
            }
        }
    }

    /// Returns the changes since the last call.
    pub(crate) fn advance(&mut self, cx: &mut Context) -> Vec<Transition> {
        if self.unread_until.is_some_and(|until| cx.reached(until)) {
            self.finish_reading(cx);
        }
        for index in 0..self.accounts.len() {
            let account = &mut self.accounts[index];
            let seen = account.refresh.credentials;
            let is_needed =
                account.session.credentials == seen && account.status() == SessionStatus::SignedIn;
            if let Some(change) =
                account.refresh.advance(cx, is_needed, self.replica.edits.is_empty())
            {
                self.change(cx, index, seen, change);
            }
            if self.is_read() && self.accounts[index].has_lapsed() {
                let lapse = SessionChange::Lapse(new_session_id(cx));
                self.change(cx, index, self.accounts[index].session.credentials, lapse);
            }
            let Account { endpoint, session, refresh, .. } = &mut self.accounts[index];
            if refresh.is_blocked(cx) {
                refresh.claimed(cx, endpoint, session, false);
            }
        }
        if !self.accounts.is_empty() {
            self.replica.advance(cx, READ_INTERVALS, Operation::Sessions);
        }
        std::mem::take(&mut self.transitions)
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
            if can_try && session.status == SessionStatus::Expired {
                self.change(cx, index, session.credentials, SessionChange::Resume);
            }
        }
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.accounts.iter().position(|account| account.endpoint.name == name)
    }

    fn change(
        &mut self,
        cx: &mut Context,
        index: usize,
        seen: CredentialVersion,
        change: SessionChange,
    ) {
        self.replica.edit(self.accounts[index].edit(seen, change));
        self.reconcile(cx, false);
    }

    fn reconcile(&mut self, cx: &mut Context, was_unread: bool) {
        for (index, account) in self.accounts.iter_mut().enumerate() {
            let mut session = session_of(&self.stored, &account.session.endpoint);
            // Only storage can grant a claim.
            let edits = self
                .replica
                .edits
                .iter()
                .filter(|edit| !matches!(edit.change, SessionChange::Claim(_)));
            edits.for_each(|edit| session.apply(edit, cx.clock.wall()));
            let (before, is_new_session) = (
                account.status(),
                account.session.credentials.session_id != session.credentials.session_id,
            );
            self.revision += u64::from(was_unread || account.session != session);
            account.session = session;
            let status = account.status();
            if status != before {
                cx.log(format!("the endpoint {} is {}", account.endpoint.name, status));
            }
            if is_new_session || status != before || was_unread {
                account.refused.clear();
                let is_reopened =
                    was_unread || (status != before && status == SessionStatus::SignedIn);
                let has_expired = status != before && status == SessionStatus::Expired;
                let is_parting = is_new_session && !was_unread;
                self.transitions.push(Transition {
                    account: index,
                    is_new_session,
                    has_expired,
                    is_parting,
                    is_reopened,
                });
            }
        }
    }
}

fn new_session_id(cx: &mut Context) -> SessionId {
    cx.rng.u32(1..)
}
