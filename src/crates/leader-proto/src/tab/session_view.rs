//! What a tab's sign-ins look like from outside.

use super::Tab;
use crate::{
    error::FetchError,
    http::{Endpoint, Scheme},
    sessions::Account,
    storage::SessionStatus,
};

/// After this many refreshes without an answer, a sign-in is suggested beside the next.
const SUGGEST_AFTER: u32 = 5;

/// The sign-in of one endpoint.
#[derive(Clone, Debug, PartialEq)]
pub struct SignInState {
    /// The name of the endpoint.
    pub endpoint: String,
    /// Whether somebody is signed in.
    pub status: SessionStatus,
    /// Who is, or last was, where the endpoint or the user has said.
    pub user: Option<String>,
    /// The server has yet to hear of the last sign-out.
    pub is_signing_out: bool,
}

impl SignInState {
    fn of(Account { endpoint, session, .. }: &Account, status: SessionStatus) -> Self {
        let (endpoint, user) = (endpoint.name.clone(), session.user.clone());
        Self { endpoint, status, user, is_signing_out: session.logout.is_some() }
    }
}

impl Tab {
    fn known_accounts(&self) -> impl Iterator<Item = &Account> {
        self.sessions.accounts.iter().filter(|_| self.sessions.is_read())
    }

    /// Those of the endpoints that have an [`Auth`](crate::Auth). It is empty until storage has
    /// been read, so that nobody is asked to sign in who already is.
    pub fn sign_ins(&self) -> Vec<SignInState> {
        self.known_accounts().map(|account| SignInState::of(account, account.status())).collect()
    }

    /// The endpoints at which a sign-in is needed or may help: those that nobody is signed in to,
    /// and those that deny a query of this tab's.
    pub fn denials(&self) -> Vec<SignInState> {
        let errors: Vec<_> = (self.queries.subscriptions.keys())
            .filter_map(|key| {
                Some((key.endpoint_name(), &self.queries.record(key)?.backoff()?.error))
            })
            .collect();
        let denial = |Endpoint { name, .. }: &Endpoint| {
            let account = self.known_accounts().find(|account| account.endpoint.name == *name);
            let status = account.map_or(SessionStatus::SignedIn, Account::status);
            // From another origin, a redirect to a sign-in page looks like a refusal by CORS.
            let has_cookie = account.is_some_and(|account| account.auth.scheme == Scheme::Cookie);
            let is_denial = |error: &FetchError| {
                error.is_denial()
                    || (has_cookie && matches!(error, FetchError::Cors | FetchError::WebPage))
            };
            let is_denied = errors.iter().any(|(of, error)| of == name && is_denial(error));
            let is_unrenewed =
                account.is_some_and(|it| it.session.failed_refreshes >= SUGGEST_AFTER);
            (status != SessionStatus::SignedIn || is_denied || is_unrenewed).then(
                || match account {
                    Some(account) => SignInState::of(account, status),
                    None => SignInState {
                        endpoint: name.clone(),
                        status,
                        user: None,
                        is_signing_out: false,
                    },
                },
            )
        };
        self.registry.endpoints().filter_map(denial).collect()
    }
}
