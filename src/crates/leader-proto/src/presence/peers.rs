//! The other tabs, judged by their heartbeats.

use indexmap::IndexMap;
use serde::Serialize;
use strum::Display;

use crate::{
    clock::Stopwatch,
    context::Context,
    id::TabId,
    time::{Duration, Instant, secs},
    timings::PresenceTimings,
    wire::{Beat, Lifecycle, PeerReport},
};

const MAX_PEERS: usize = 1_000;
/// How long a tab has to speak up once something suggests that it is gone.
const LAST_WORD: Duration = secs(1);

/// What others conclude from a tab's silence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Liveness {
    /// Its heartbeats come on time.
    Alive,
    /// It may only be busy. Its queries are polled as if it were hidden.
    Suspect,
    /// Its queries are no longer polled.
    Expired,
    /// It is no longer listed.
    Removed,
}

pub(crate) struct Peer {
    pub beat: Beat,
    pub protocol: u32,
    pub liveness: Liveness,
    pub last_beat_at: Instant,
    silence: Stopwatch,
    /// Known only from storage, which also remembers tabs from before a restart.
    is_unconfirmed: bool,
    was_woken: bool,
}

impl Peer {
    /// Whether it can be expected to act on a message.
    pub(crate) fn is_ready(&self) -> bool {
        self.liveness == Liveness::Alive && self.beat.lifecycle.is_running()
    }

    /// Until a tab is in doubt, its silence does not count while this one is not listening.
    fn silent_since(&self, cx: &Context) -> Instant {
        if self.is_ready() {
            cx.now() - cx.clock.waited(self.silence)
        } else {
            self.silence.started
        }
    }

    fn judge(&mut self, timings: &PresenceTimings, cx: &mut Context) {
        let since = self.silent_since(cx);
        self.silence = cx.clock.stopwatch_from(since);
        let has_closed = self.beat.lifecycle == Lifecycle::Closing;
        self.liveness = if has_closed || cx.reached(since + timings.remove_after) {
            Liveness::Removed
        } else if cx.reached(since + timings.expire_after) {
            Liveness::Expired
        } else if self.is_unconfirmed || cx.reached(since + timings.suspect_after) {
            Liveness::Suspect
        } else {
            Liveness::Alive
        };
    }
}

pub(crate) struct Peers {
    peers: IndexMap<TabId, Peer>,
    timings: PresenceTimings,
    /// Counts the changes that matter to who is served.
    pub revision: u64,
}

impl Peers {
    pub(crate) fn new(timings: PresenceTimings) -> Self {
        Self { peers: IndexMap::new(), timings, revision: 0 }
    }

    pub(crate) fn get(&self, tab: TabId) -> Option<&Peer> {
        self.peers.get(&tab)
    }

    pub(crate) fn is_ready(&self, tab: TabId) -> bool {
        self.get(tab).is_some_and(Peer::is_ready)
    }

    pub(crate) fn listed(&self) -> impl Iterator<Item = (TabId, &Peer)> {
        let listed = self.peers.iter().filter(|(_, peer)| peer.liveness != Liveness::Removed);
        listed.map(|(tab, peer)| (*tab, peer))
    }

    /// Returns whether the tab is new here, or back, and so needs to be told who leads.
    pub(crate) fn hear(&mut self, cx: &mut Context, tab: TabId, protocol: u32, beat: Beat) -> bool {
        let was_known = self
            .get(tab)
            .is_some_and(|peer| peer.is_ready() && peer.beat.generation >= beat.generation);
        let is_running = beat.lifecycle.is_running();
        let report = PeerReport { tab, protocol, beat, silent_for: Duration::ZERO };
        self.note(cx, report, false) && is_running && !was_known
    }

    /// Takes the leader's word for who is there, over that of storage.
    pub(crate) fn adopt(&mut self, cx: &mut Context, reports: Vec<PeerReport>) {
        self.forget_unconfirmed();
        for report in reports {
            self.note(cx, report, false);
        }
    }

    pub(crate) fn recall(&mut self, cx: &mut Context, stored: Vec<PeerReport>, age: Duration) {
        for report in stored {
            if !self.peers.contains_key(&report.tab) {
                self.note(cx, PeerReport { silent_for: report.silent_for + age, ..report }, true);
            }
        }
    }

    /// Every running tab answers a new leader, so those that have not were never there.
    pub(crate) fn forget_unconfirmed(&mut self) {
        self.peers.retain(|_, peer| !peer.is_unconfirmed);
    }

    pub(crate) fn forget_all(&mut self) {
        self.peers.clear();
    }

    fn note(&mut self, cx: &mut Context, report: PeerReport, is_unconfirmed: bool) -> bool {
        let PeerReport { tab, protocol, beat, silent_for } = report;
        let order = |beat: &Beat| (beat.generation, beat.seq);
        let known = self.peers.get(&tab);
        let is_news =
            known.map_or(self.peers.len() < MAX_PEERS, |known| order(&beat) > order(&known.beat));
        if tab == cx.me || !is_news {
            return false;
        }
        let at = cx.now() - silent_for.min(self.timings.remove_after).max(Duration::ZERO);
        let mut peer = Peer {
            beat,
            protocol,
            liveness: Liveness::Alive,
            last_beat_at: at,
            silence: cx.clock.stopwatch_from(at),
            is_unconfirmed,
            was_woken: false,
        };
        peer.judge(&self.timings, cx);
        let state = |peer: &Peer| (peer.liveness, peer.beat.lifecycle.is_running());
        let before = known.filter(|known| !known.is_unconfirmed);
        if before.map(state) != Some(state(&peer)) && !is_unconfirmed {
            let was_doubted =
                before.is_some_and(|known| known.beat.lifecycle.is_running() && !known.is_ready());
            cx.journal.counters.false_suspicions += u64::from(was_doubted && peer.is_ready());
            cx.log(format!("{} is {} and {}", tab.short(), peer.beat.lifecycle, peer.liveness));
            self.revision += 1;
        }
        self.peers.insert_sorted(tab, peer);
        true
    }

    /// For a leader that went without a word.
    pub(crate) fn suspect_soon(&mut self, cx: &Context, tab: TabId) {
        if let Some(peer) = self.peers.get_mut(&tab) {
            let since =
                peer.silent_since(cx).min(cx.now() - self.timings.suspect_after + LAST_WORD);
            (peer.silence, peer.was_woken) = (cx.clock.stopwatch_from(since), true);
        }
    }

    /// How many of the tabs that `competes` picks go before this one. Visible tabs go first, and
    /// every tab works out the same order.
    pub(crate) fn rank(
        &self,
        me: TabId,
        own: Lifecycle,
        competes: impl Fn(TabId, &Peer) -> bool,
    ) -> i64 {
        let place = |tab: TabId, lifecycle: Lifecycle| (!lifecycle.is_visible(), tab);
        let rivals = self.listed().filter(|(tab, peer)| peer.is_ready() && competes(*tab, peer));
        rivals.filter(|(tab, peer)| place(*tab, peer.beat.lifecycle) < place(me, own)).count()
            as i64
    }

    pub(crate) fn reports(&self, cx: &Context) -> Vec<PeerReport> {
        let seen = self.listed().filter(|(_, peer)| !peer.is_unconfirmed);
        seen.map(|(tab, peer)| PeerReport {
            tab,
            protocol: peer.protocol,
            beat: peer.beat.clone(),
            silent_for: cx.now() - peer.silent_since(cx),
        })
        .collect()
    }

    /// Whether some tab's beat is late. Any message wakes a tab whose timers are throttled, so
    /// that it beats before it is suspected.
    pub(crate) fn someone_needs_waking(&mut self, cx: &mut Context) -> bool {
        let (longest, suspect) = (self.timings.longest_pause(), self.timings.suspect_after);
        let late = longest + (suspect - longest) / 4;
        let mut any = false;
        for peer in self.peers.values_mut().filter(|peer| peer.is_ready() && !peer.was_woken) {
            peer.was_woken = cx.has_waited(peer.silence, late);
            any |= peer.was_woken;
        }
        any
    }

    pub(crate) fn advance(&mut self, cx: &mut Context) {
        self.peers.retain(|tab, peer| {
            let before = peer.liveness;
            peer.judge(&self.timings, cx);
            if peer.liveness != before {
                self.revision += 1;
                cx.log(format!("{} is {}", tab.short(), peer.liveness));
            }
            // One that said goodbye stays as long, unlisted, to outrank its own late beats.
            cx.now() < peer.silent_since(cx) + self.timings.remove_after
        });
    }
}
