//! Drops a source's data when it denies access, since whoever is at the screen may be another person.
//!
//! Each purge is known by its time, and each result carries the latest that its sender knew. So a
//! tab that has missed a purge learns of it from the next result, and refuses any from before it.

use super::{Tab, queries::Queries};
use crate::{
    coord::{Effect, entry::Record, outbox::Edit},
    model::Millis,
    source::{FORBIDDEN, Failure, Key, Response},
};

impl Queries {
    pub fn purges(&self) -> Vec<((String, String), Millis)> {
        let purged = self.poller.sources.iter().filter(|(_, state)| state.purged_at > 0);
        purged.map(|(source, state)| (source.clone(), state.purged_at)).collect()
    }

    /// What the cache holds from before a purge is not taken, whether or not storage has dropped it.
    pub fn screen(&self, key: &Key, mut cached: Record) -> Option<Record> {
        let purged_at = self.poller.source(&key.origin()).purged_at;
        cached.attempt.as_mut()?.purged_at = purged_at;
        (cached.reply.as_ref()?.fetched_at > purged_at).then_some(cached)
    }
}

impl Tab {
    /// A query that goes on being denied purges once, so that the source's other queries can go on.
    pub(super) fn purge_if_denied(&mut self, key: &Key, outcome: &Result<Response, Failure>) {
        let failure =
            outcome.as_ref().map_or_else(|failure| Some(failure.clone()), Response::denial);
        let record = self.queries.record(key);
        let is_new = |failure: &Failure| {
            record.and_then(Record::setback).is_none_or(|last| last.failure != *failure)
        };
        let Some(denial) = failure.filter(Failure::is_denial).filter(is_new) else { return };
        let (source, wall) = (key.origin(), self.cx.clock.wall());
        // One path may always have been forbidden to the same person.
        let may_be_another =
            denial != Failure::Status(FORBIDDEN) || record.is_some_and(|old| old.reply.is_some());
        // A source with a sign-in knows whose each action is.
        if may_be_another && self.sessions.account_for(key).is_none() {
            self.outbox.mirror.edit(Edit::Hold(source.0.clone(), wall));
            self.outbox.mirror.edit(Edit::ForgetHistory(source.0.clone()));
        }
        let after = self.queries.poller.source(&source).purged_at.saturating_add(1);
        self.purge(&source, wall.max(after));
        self.persister.purge(&mut self.cx, &source);
    }

    pub(super) fn hear_purge(&mut self, source: &(String, String), at: Millis) {
        if at > self.queries.poller.source(source).purged_at {
            self.purge(source, at);
            if self.leading.is_some() {
                self.persister.purge(&mut self.cx, source);
            }
        }
    }

    /// Whether another tab's record is from after the last purge. If not, the leader is told of that.
    pub(super) fn postdates_purge(&mut self, key: &Key, record: &Record) -> bool {
        let (source, theirs) =
            (key.origin(), record.attempt.as_ref().map_or(0, |last| last.purged_at));
        self.hear_purge(&source, theirs);
        let is_behind =
            record.reply.is_some() && theirs < self.queries.poller.source(&source).purged_at;
        if is_behind {
            self.demand_changed();
        }
        !is_behind
    }

    fn purge(&mut self, source: &(String, String), at: Millis) {
        self.queries.poller.source_mut(source).purged_at = at;
        let mut had_data = false;
        for (_, entry) in self.queries.entries.iter_mut().filter(|(key, _)| key.is_of(source)) {
            if entry.record.reply.take().is_some() {
                // A failure stays, with the pause that it brings.
                entry.record.attempt.take_if(|attempt| attempt.setback.is_none());
                had_data = true;
            }
        }
        if had_data {
            self.cx.log(format!("the source {} denies access, and its data is dropped", source.0));
            self.erase();
            self.demand_changed();
        }
    }

    /// Takes data that has been forgotten out of the page too.
    pub(super) fn erase(&mut self) {
        self.queries.erasures += 1;
        self.cx.emit(Effect::Erase);
    }
}
