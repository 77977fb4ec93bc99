//! Runs in which tabs also show a stream, and what must hold of it.

use super::{
    app::Tally,
    page::{Page, PageId},
    stream_server::Resuming,
    world::World,
};
use crate::{http::Scheme, storage::SessionStatus, wire::Mode};

/// A tab that is steady lacks no more of the latest events than these.
const IN_TRANSIT: usize = 3;

impl World {
    pub(super) fn has_stream(&self) -> bool {
        !self.stream_server.events.is_empty()
    }

    pub(super) fn streaming_day(&mut self, tabs: usize) {
        use Resuming::{ByOpaqueIds, Exactly, Never, WithRepeats, WithoutIds};
        let resuming = self.pick(&[Exactly, ByOpaqueIds, WithRepeats, Never, WithoutIds]);
        self.note(|| format!("the stream resumes: {resuming:?}"));
        self.start_events(resuming);
        match self.rng.0.u8(..4) {
            0 => self.fair_weather(tabs),
            1 => self.workday(tabs),
            _ => _ = self.storm(tabs),
        }
    }

    /// One thing that befalls the stream, ahead of a fault.
    pub(super) fn strike_stream(&mut self) {
        match self.has_stream().then(|| self.rng.0.u8(..12)) {
            Some(0) => self.drop_streams(),
            Some(1) => self.silence_streams(),
            Some(2) => self.push("message", 40),
            _ => {}
        }
    }

    pub(super) fn check_stream(&mut self, id: PageId) {
        let page = &self.pages[id];
        let Some(tally) = self.has_stream().then(|| page.tally()).flatten() else { return };
        let Tally { doubled, skipped, skipped_in_silence, users, .. } = &*tally;
        // Only a server that never had a cursor for it, or takes none, excuses a gap.
        let lost = skipped_in_silence.or(skipped.filter(|_| self.stream_server.resuming.works()));
        let has_users = page.profile.auth == Some(Scheme::Bearer) && page.is_running();
        let is_foreign = |user: &String| {
            page.status() == Some(SessionStatus::SignedOut)
                || page.user().is_some_and(|own| own != *user)
        };
        let is_leak = has_users && users.iter().any(is_foreign);
        self.require(doubled.is_none(), || {
            format!("an event counts once: tab {id} has {doubled:?} twice")
        });
        self.require(lost.is_none(), || format!("an event counts once: tab {id} lacks {lost:?}"));
        self.require(!is_leak, || format!("one user's data: tab {id} shows events of {users:?}"));
    }

    /// In fair weather a tab never lets go of an event that it has shown.
    pub(super) fn check_stream_is_whole(&mut self) {
        let is_broken =
            |page: &Page| page.tally().is_some_and(|it| it.gaps > 0 || it.first > Some(5));
        let broken = self.pages.iter().position(|page| page.is_running() && is_broken(page));
        let is_steady = self.stream_steadiness();
        self.require(broken.is_none() || !self.stream_server.resuming.works(), || {
            format!("an event counts once: tab {broken:?} has lost the past")
        });
        self.require(is_steady.is_ok(), || is_steady.unwrap_err());
    }

    /// Every visible tab that shows it is live, and none holds a connection that it need not.
    pub(super) fn stream_steadiness(&self) -> Result<(), String> {
        let latest = self.stream_server.events.len();
        for (id, page) in self.pages.iter().enumerate() {
            if !(page.is_watched() && page.profile.shows_stream) {
                continue;
            }
            let is_current =
                page.tally().and_then(|it| it.last).is_some_and(|it| it + IN_TRANSIT >= latest);
            if page.stream().is_stale || !is_current {
                return Err(format!("no follower is second class: the stream of tab {id} lags"));
            }
        }
        let holders =
            self.stream_server.connections.iter().map(|it| (it.page, &self.pages[it.page]));
        for (id, page) in holders.filter(|(_, page)| page.is_running() && !page.leads()) {
            // A tab whose timers are throttled takes long to see that it is served again.
            let is_throttled = !page.profile.visible && !page.profile.capabilities.worker;
            if !(self.is_on_its_own(page) || is_throttled) {
                return Err(format!("one connection: tab {id} need not hold one"));
            }
        }
        Ok(())
    }

    /// Whether no leader can serve it.
    pub(super) fn is_on_its_own(&self, Page { tab, profile, .. }: &Page) -> bool {
        // Credentials pass between tabs through storage alone.
        let cannot_share = profile.auth.is_some() && !profile.capabilities.storage;
        let differs = |leader: &Page| {
            (leader.profile.cache_buster, leader.profile.address)
                != (profile.cache_buster, profile.address)
        };
        tab.leadership().mode == Mode::Solo
            || cannot_share
            || self.pages.iter().filter(|page| page.leads()).any(differs)
    }
}
