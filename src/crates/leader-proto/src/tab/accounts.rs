//! What a sign-in means for a tab's data: whose it is, when it may show, and when it must go.

use super::Tab;
use crate::{
    entries::touch,
    error::FetchError,
    http::{Response, Scheme},
    id::Ticket,
    io::Event,
    query::{CacheKey, Record},
    sessions::{Account, RequestName, Transition},
    storage::OutboxEdit,
};

impl Tab {
    pub(super) fn follow_sessions(&mut self) {
        for Transition { account, is_new_session, has_expired, is_parting, is_reopened } in
            self.sessions.advance(&mut self.cx)
        {
            if is_new_session || has_expired {
                self.forget_data(account);
            }
            let Account { auth, session, .. } = &self.sessions.accounts[account];
            if is_new_session && auth.scheme == Scheme::Cookie {
                self.forget_streams_beside(&session.endpoint.clone());
            }
            let account = &mut self.sessions.accounts[account];
            if is_new_session {
                self.cx.tell(Event::UserChanged(account.endpoint.name.clone()));
            }
            if is_parting {
                self.outbox.replica.edit(OutboxEdit::ForgetHistory(account.endpoint.name.clone()));
                self.notices.forget(&account.endpoint.name);
            }
            if let Some((key, _)) = account.identity.as_ref().filter(|_| is_reopened) {
                let id = *account.unconfirmed.insert(self.cx.rng.u32(..));
                touch(&mut self.queries.entries, key, self.cx.now()).record.invalidate(id);
            }
            self.demand_changed();
        }
        for account in self.sessions.accounts.iter_mut().filter(|it| it.unconfirmed.is_some()) {
            let record = account.identity_key().and_then(|key| self.queries.record(key));
            account
                .unconfirmed
                .take_if(|id| record.is_none_or(|it| !it.invalidations.contains(id)));
        }
        self.sessions.retain_refusals(|request| match request {
            RequestName::Query(key) => {
                self.queries.poller.jobs.contains_key(key) || self.streams.feeds.contains_key(key)
            }
            RequestName::Mutation(_) => !self.sender.is_idle(),
        });
        let (peers, sends_for_all) = (&self.peers, self.leading.is_some() || !self.cx.has_channel);
        self.sessions.send_logouts(&mut self.cx, |tab| sends_for_all && !peers.is_ready(tab));
    }

    /// A tab that was asleep cannot know who has signed out meanwhile.
    pub(super) fn distrust_memory(&mut self) {
        self.sessions.wake(&self.cx);
        (0..self.sessions.accounts.len()).for_each(|account| self.forget_data(account));
    }

    fn forget_data(&mut self, account: usize) {
        let account = &mut self.sessions.accounts[account];
        let endpoint = account.session.endpoint.clone();
        account.unconfirmed = None;
        // A reply that is on its way may be from before an invalidation, so those are remembered.
        for (key, old) in
            Vec::from_iter(self.queries.entries.extract_if(.., |key, _| key.is_of(&endpoint)))
        {
            for id in old.record.invalidations {
                touch(&mut self.queries.entries, &key, self.cx.now()).record.invalidate(id);
            }
        }
        self.queries.poller.abort(&mut self.cx, &|key| key.is_of(&endpoint));
        self.queries.sweep_soon();
        self.streams.forget(&mut self.cx, &endpoint);
        self.erase(&endpoint);
    }

    /// Whether `record` belongs to the user whom this tab knows. If not, one of the two is behind.
    pub(super) fn admits(&mut self, key: &CacheKey, record: &Record) -> bool {
        let is_admitted = self.sessions.admits(key, record.session_id());
        if !is_admitted {
            self.sessions.replica.mark_dirty();
        }
        is_admitted && self.postdates_purge(key, record)
    }

    /// Hands the outcome of a poll to the tab's data, unless the sign-in or the poller finds it void.
    pub(super) fn poll_answered(&mut self, ticket: Ticket, outcome: Result<Response, FetchError>) {
        let Some((key, credentials)) = self.queries.poller.request_of(ticket) else { return };
        if let Some(account) = self.sessions.account_for(&key) {
            let (names_user, endpoint) =
                (account.identity_key() == Some(&key), account.endpoint.clone());
            let (cx, name) = (&mut self.cx, RequestName::Query(key.clone()));
            if !self.sessions.review(cx, &endpoint, credentials, &name, names_user, &outcome) {
                return self.queries.poller.repeat(&key);
            }
        }
        match &outcome {
            Err(FetchError::Unreachable) => self.sender.health.poll_unanswered(key.endpoint_name()),
            Err(_) => {}
            Ok(response) => {
                self.sender.health.poll_answered(key.endpoint_name());
                if !self.queries.poller.review(&self.cx, &key, response) {
                    return self.queries.poller.repeat(&key);
                }
            }
        }
        let poller = &mut self.queries.poller;
        let Some(outcome) =
            poller.turn_page(&mut self.cx, &key, outcome, &self.registry, &self.sessions)
        else {
            return;
        };
        if !poller.jobs[&key].runnable.query.reads_denials() {
            self.purge_if_denied(&key, &outcome);
        }
        self.finish(&key, outcome);
    }
}
