//! What a tab's place in the election looks like from outside.

use std::rc::Rc;

use super::Tab;
use crate::{
    election::{Degradation, Role},
    error::StorageError,
    id::{Epoch, TabId},
    journal::Journal,
    presence::{Heartbeat, Liveness},
    query::TabCount,
    release::Releases,
    storage::DocumentEntry,
    time::{Duration, Instant},
    wire::{Beat, Lifecycle, Mode},
};

/// A tab's place in the election.
#[derive(Clone, Debug, PartialEq)]
pub struct Leadership {
    /// This tab.
    pub tab_id: TabId,
    /// Its role.
    pub role: Role,
    /// How tabs elect.
    pub mode: Mode,
    /// The current term.
    pub epoch: Epoch,
    /// The tab that holds it.
    pub leader: Option<TabId>,
    /// Why the mode is not `Locks`.
    pub degradation: Option<Degradation>,
    /// Why storage is of no use just now.
    pub storage_error: Option<StorageError>,
    /// Another release is deployed.
    pub outdated: bool,
    /// The browser has a network.
    pub online: bool,
}

impl Leadership {
    /// Whether this tab leads.
    pub fn is_leader(&self) -> bool {
        self.role == Role::Leader
    }

    /// Names the mode and its cause in English, if anything is less than it could be.
    pub fn shortfall(&self) -> Option<String> {
        let degradation = self.degradation.iter().map(ToString::to_string);
        let causes: Vec<_> =
            degradation.chain(self.storage_error.iter().map(ToString::to_string)).collect();
        let mode = match self.mode {
            Mode::Locks if causes.is_empty() => return None,
            Mode::Locks => "Running from memory",
            Mode::Lease => "Lease mode",
            Mode::Solo => "Solo mode",
        };
        Some(format!("{mode}: {}", causes.join("; ")))
    }
}

/// The tabs that one knows of. It is a guess: a tab may have gone, or come, since its last beat.
#[derive(Clone, Debug, PartialEq)]
pub struct Presence {
    /// This tab comes first.
    pub tabs: Vec<TabSummary>,
}

/// One tab, as its heartbeats show it.
#[derive(Clone, Debug, PartialEq)]
pub struct TabSummary {
    /// Its id.
    pub tab_id: TabId,
    /// What it last said of itself.
    pub lifecycle: Lifecycle,
    /// What its silence suggests.
    pub liveness: Liveness,
    /// It is alive and running, and can share results with this tab.
    pub ready: bool,
    /// How often it has been restored.
    pub generation: u32,
    /// That of its release.
    pub version: String,
    /// The time since its last beat.
    pub silent_for: Duration,
}

impl Presence {
    /// How many tabs are alive.
    pub fn open(&self) -> usize {
        self.tabs.iter().filter(|tab| tab.liveness == Liveness::Alive).count()
    }
}

impl Tab {
    /// Its place in the election.
    pub fn leadership(&self) -> Leadership {
        let election = &self.election;
        Leadership {
            tab_id: self.cx.me,
            role: election.role(),
            mode: election.mode,
            epoch: election.own_term.as_ref().map_or(election.epoch, |term| term.epoch),
            leader: election.own_term.as_ref().map(|_| self.cx.me).or(election.leader),
            degradation: election.degradation.clone(),
            storage_error: self.persister.error.clone(),
            outdated: self.releases.is_outdated() || self.releases.has_outdated_file(),
            online: self.online,
        }
    }

    /// Whether it leads and has no reason to doubt that, as it has for a moment after a stall.
    pub fn is_sure_to_lead(&self) -> bool {
        self.election.is_sure_to_lead()
    }

    /// The tabs that seem to be open.
    pub fn presence(&self) -> Presence {
        let summary = |tab_id, beat: &Beat, liveness, ready, at: Instant| TabSummary {
            tab_id,
            lifecycle: beat.lifecycle,
            liveness,
            ready,
            generation: beat.generation,
            version: beat.app.clone(),
            silent_for: self.cx.now() - at,
        };
        let Heartbeat { beat, last_at, .. } = &self.heartbeat;
        let own = summary(self.cx.me, beat, Liveness::Alive, self.is_running(), *last_at);
        let others = self.peers.listed().map(|(tab, peer)| {
            let ready = peer.is_ready() && peer.protocol == self.cx.protocol;
            summary(tab, &peer.beat, peer.liveness, ready, peer.last_beat_at)
        });
        Presence { tabs: std::iter::once(own).chain(others).collect() }
    }

    /// How many tabs seem to be open, this one included.
    pub fn tab_count(&self) -> TabCount {
        let alive = || self.peers.listed().filter(|(_, peer)| peer.liveness == Liveness::Alive);
        let visible = alive().filter(|(_, peer)| peer.beat.lifecycle.is_visible()).count();
        TabCount { open: alive().count() + 1, visible: visible + usize::from(self.is_visible()) }
    }

    /// The shared documents. Nothing, until storage has answered.
    pub fn documents(&self) -> Option<Rc<Vec<DocumentEntry>>> {
        self.documents.list.clone()
    }

    /// Its own release, and the deployed one.
    pub fn releases(&self) -> &Releases {
        &self.releases
    }

    /// Whether the user has opted in to notices.
    pub fn notices_are_enabled(&self) -> bool {
        self.notices.are_enabled()
    }

    /// What it has seen of the protocol.
    pub fn journal(&self) -> &Journal {
        &self.cx.journal
    }
}
