//! What a sign-in means for a tab's data: whose it is, when it may show, and when it must go.

use super::Tab;
use crate::{
    coord::{
        Effect, News, Ticket,
        entry::{self, Record},
        outbox::Edit,
        sessions::Shift,
    },
    source::{Failure, Key, Response},
};

impl Tab {
    pub(super) fn follow_sessions(&mut self) {
        for Shift { account, is_new_era, has_expired, is_parting, is_reopened } in
            self.sessions.advance(&mut self.cx)
        {
            if is_new_era || has_expired {
                self.forget_data(account);
            }
            let account = &mut self.sessions.accounts[account];
            if is_new_era {
                self.cx.emit(Effect::Tell(News::UserChanged(account.source.id.clone())));
            }
            if is_parting {
                self.outbox.mirror.edit(Edit::ForgetHistory(account.source.id.clone()));
                self.notices.forget(&account.source.id);
            }
            if let Some(want) = account.identity.as_ref().filter(|_| is_reopened) {
                let mark = *account.unconfirmed.insert(self.cx.rng.u32(..));
                entry::touch(&mut self.queries.entries, &want.query.key(), self.cx.now())
                    .record
                    .mark(mark);
            }
            self.demand_changed();
        }
        for account in
            self.sessions.accounts.iter_mut().filter(|account| account.unconfirmed.is_some())
        {
            let record =
                account.identity.as_ref().and_then(|want| self.queries.record(&want.query.key()));
            account
                .unconfirmed
                .take_if(|mark| record.is_none_or(|record| !record.marks.contains(mark)));
        }
        let (roster, sends_for_all) =
            (&self.roster, self.leading.is_some() || !self.cx.has_channel);
        self.sessions.send_logouts(&mut self.cx, |tab| {
            sends_for_all && !roster.get(tab).is_some_and(|peer| peer.is_ready())
        });
    }

    /// A tab that was asleep cannot know who has signed out meanwhile.
    pub(super) fn distrust_memory(&mut self) {
        self.sessions.wake(&self.cx);
        (0..self.sessions.accounts.len()).for_each(|account| self.forget_data(account));
    }

    fn forget_data(&mut self, account: usize) {
        let account = &mut self.sessions.accounts[account];
        let source = &account.session.source;
        self.queries.entries.retain(|key, _| !key.is_of(source));
        self.queries.poller.abort(&mut self.cx, |key| key.is_of(source));
        account.unconfirmed = None;
        self.erase();
    }

    /// Whether `record` belongs to the user whom this tab knows. If not, one of the two is behind.
    pub(super) fn admits(&mut self, key: &Key, record: &Record) -> bool {
        let is_admitted = self.sessions.admits(key, record.era());
        if !is_admitted {
            self.sessions.mirror.doubt();
        }
        is_admitted && self.postdates_purge(key, record)
    }

    /// Hands the outcome of a poll to the tab's data, unless the sign-in or the poller finds it void.
    pub(super) fn poll_answered(&mut self, ticket: Ticket, outcome: Result<Response, Failure>) {
        let Some((key, pass)) = self.queries.poller.flight_of(ticket) else { return };
        if let Some(account) = self.sessions.account_for(&key) {
            let names_user = account.identity.as_ref().is_some_and(|want| want.query.key() == key);
            let source = account.source.clone();
            if !self.sessions.review(
                &mut self.cx,
                &source,
                pass,
                key.as_str(),
                names_user,
                &outcome,
            ) {
                return self.queries.poller.repeat(&key);
            }
        }
        if outcome == Err(Failure::Unreachable) {
            self.courier.probes.poll_unanswered(&key.origin().0);
        }
        if let Ok(response) = &outcome {
            self.courier.probes.poll_answered(&key.origin().0);
            if !self.queries.poller.review(&self.cx, &key, response) {
                return self.queries.poller.repeat(&key);
            }
        }
        self.purge_if_denied(&key, &outcome);
        self.finish(&key, outcome);
    }
}
