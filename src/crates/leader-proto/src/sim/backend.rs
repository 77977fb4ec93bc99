//! The API's other half: it knows who is asking, rotates refresh tokens, and takes mutations.

use serde_json::json;

use super::page::Millis;
use crate::http::{Request, Response, Secret};

/// Every token starts with it, so that one is easy to find where it must not be.
pub(super) const SECRET: &str = "secret-";

/// An access token and a refresh token, both named by their place in the list.
struct Grant {
    user: &'static str,
    has_expired: bool,
    is_spent: bool,
}

/// A request for a mutation that the server has answered.
pub(super) struct Arrival {
    pub key: String,
    pub body: String,
    pub user: Option<&'static str>,
    pub is_taken: bool,
}

#[derive(Default)]
pub(super) struct Backend {
    /// It acts, and then every other reply is lost.
    pub is_lossy: bool,
    /// It knows no `Idempotency-Key`, so each arrival is an effect.
    pub ignores_keys: bool,
    pub arrivals: Vec<Arrival>,
    pub logouts: usize,
    pub refreshes: usize,
    grants: Vec<Grant>,
    /// The grant in the browser's cookie, from each time on.
    cookies: Vec<(Millis, usize)>,
}

pub(super) fn status(status: u16) -> Response {
    Response { status, ..Response::default() }
}

impl Backend {
    fn grant(&mut self, user: &'static str, arrives_at: Millis) -> (String, String) {
        let number = self.grants.len();
        self.grants.push(Grant { user, has_expired: false, is_spent: false });
        self.cookies.push((arrives_at, number));
        (format!("{SECRET}{number}"), format!("{SECRET}refresh-{number}"))
    }

    /// Sets the cookie, and returns what a user without one would type.
    pub(super) fn log_in(&mut self, user: &'static str, now: Millis) -> Option<Secret> {
        let (access, refresh) = self.grant(user, now);
        Secret::bearer(&access, &refresh)
    }

    pub(super) fn expire_tokens(&mut self) {
        self.grants.iter_mut().for_each(|grant| grant.has_expired = true);
    }

    pub(super) fn revoke_tokens(&mut self) {
        self.grants.iter_mut().for_each(|grant| (grant.has_expired, grant.is_spent) = (true, true));
    }

    fn grant_of(&self, request: &Request, now: Millis) -> Option<usize> {
        let mut texts = request.headers.iter().map(|(_, value)| value).chain(&request.body);
        match texts.find(|text| text.contains(SECRET)) {
            Some(text) => text.rsplit('-').next()?.parse().ok(),
            None => self.cookies.iter().rfind(|(since, _)| *since <= now).map(|(_, grant)| *grant),
        }
    }

    pub(super) fn user_of(&self, request: &Request, now: Millis) -> Option<&'static str> {
        let grant = &self.grants[self.grant_of(request, now)?];
        (!grant.has_expired).then_some(grant.user)
    }

    pub(super) fn refresh(
        &mut self,
        request: &Request,
        now: Millis,
        answered_at: Millis,
    ) -> Response {
        self.refreshes += 1;
        let Some(grant) = self.grant_of(request, now).map(|grant| &mut self.grants[grant]) else {
            return status(401);
        };
        if std::mem::replace(&mut grant.is_spent, true) {
            return status(401);
        }
        let user = grant.user;
        let (access, refresh) = self.grant(user, answered_at);
        Response::ok(json!({ "access_token": access, "refresh_token": refresh }).to_string())
    }

    pub(super) fn has_seen(&self, key: &str) -> bool {
        self.arrivals.iter().any(|arrival| arrival.key == key)
    }
}
