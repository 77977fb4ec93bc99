//! Drops an endpoint's data when it denies access, since another person may be at the screen.
//!
//! Each purge is known by its time, and each result carries the latest that its sender knew. So a
//! tab that has missed a purge learns of it from the next result, and refuses any from before it.

use super::Tab;
use crate::{
    error::FetchError,
    http::{EndpointId, Response},
    io::Effect,
    query::{CacheKey, Record},
    storage::OutboxEdit,
    time::{WallTime, millis},
};

impl Tab {
    /// A query that goes on being denied purges once, so that the endpoint's others can go on.
    pub(super) fn purge_if_denied(
        &mut self,
        key: &CacheKey,
        outcome: &Result<Response, FetchError>,
    ) {
        let error = outcome.as_ref().map_or_else(|error| Some(error.clone()), Response::denial);
        let record = self.queries.record(key);
        let is_new = |error: &FetchError| {
            record.and_then(Record::backoff).is_none_or(|it| it.error != *error)
        };
        if let Some(denial) = error.filter(FetchError::is_denial).filter(is_new) {
            self.purge_for(key, &denial, record.is_some_and(|old| old.reply.is_some()));
        }
    }

    /// `had_data` is whether `key` was served before it met this denial.
    pub(super) fn purge_for(&mut self, key: &CacheKey, denial: &FetchError, had_data: bool) {
        let (endpoint, wall) = (key.endpoint(), self.cx.clock.wall());
        // One path may always have been forbidden to the same person.
        let may_be_another = *denial != FetchError::Status(Response::FORBIDDEN) || had_data;
        // An endpoint with a sign-in knows whose each mutation is.
        if may_be_another && self.sessions.account_for(key).is_none() {
            self.outbox.replica.edit(OutboxEdit::Hold(endpoint.name().into(), wall));
            self.outbox.replica.edit(OutboxEdit::ForgetHistory(endpoint.name().into()));
        }
        let after = self.queries.poller.endpoint(&endpoint).purged_at + millis(1);
        self.purge(&endpoint, wall.max(after));
        self.persister.purge(&mut self.cx, &endpoint);
    }

    pub(super) fn hear_purge(&mut self, endpoint: &EndpointId, at: WallTime) {
        if at > self.queries.poller.endpoint(endpoint).purged_at {
            self.purge(endpoint, at);
            if self.leading.is_some() {
                self.persister.purge(&mut self.cx, endpoint);
            }
        }
    }

    /// Whether another tab's record is from after the last purge. If not, the leader is told of that.
    pub(super) fn postdates_purge(&mut self, key: &CacheKey, record: &Record) -> bool {
        let theirs = record.last_fetch.as_ref().map_or(WallTime::UNIX_EPOCH, |last| last.purged_at);
        let endpoint = key.endpoint();
        self.hear_purge(&endpoint, theirs);
        let is_behind =
            record.reply.is_some() && theirs < self.queries.poller.endpoint(&endpoint).purged_at;
        if is_behind {
            self.demand_changed();
        }
        !is_behind
    }

    fn purge(&mut self, endpoint: &EndpointId, at: WallTime) {
        self.queries.poller.endpoint_mut(endpoint).purged_at = at;
        self.reconnect_beside(endpoint);
        let mut had_data = self.streams.forget(&mut self.cx, endpoint);
        for (_, entry) in self.queries.entries.iter_mut().filter(|(key, _)| key.is_of(endpoint)) {
            if entry.record.reply.take().is_some() {
                // A failure stays, with the pause that it brings.
                entry.record.last_fetch.take_if(|fetch| fetch.backoff.is_none());
                had_data = true;
            }
        }
        if had_data {
            self.cx.log(format!("{} denies access, and its data is dropped", endpoint.name()));
            self.erase(endpoint);
            self.demand_changed();
        }
    }

    /// Takes data that has been forgotten out of the page too.
    pub(super) fn erase(&mut self, endpoint: &EndpointId) {
        self.overlay.forget(&|key| key.is_of(endpoint));
        self.queries.erasures += 1;
        self.cx.emit(Effect::Erase);
    }
}
