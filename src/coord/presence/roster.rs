//! The other tabs, judged by their beats.

use super::{Beat, Lifecycle, Liveness, Sighting};
use crate::{
    coord::{TabId, context::Context},
    model::{Map, Millis, PresenceTimings},
};

const MAX_PEERS: usize = 1_000;
/// How long a tab has to speak up once something suggests that it is gone.
const LAST_WORD: Millis = 1_000;

pub(in crate::coord) struct Peer {
    pub beat: Beat,
    pub protocol: u32,
    pub liveness: Liveness,
    pub last_beat_at: Millis,
    /// When its silence began to count against it.
    silent_since: Millis,
    /// Known only from storage, which also remembers tabs from before a restart.
    hearsay: bool,
    woken: bool,
}

impl Peer {
    /// Whether it can be expected to act on a message.
    pub fn is_ready(&self) -> bool {
        self.liveness == Liveness::Alive && self.beat.lifecycle.is_running()
    }
}

pub(in crate::coord) struct Roster {
    peers: Map<TabId, Peer>,
    timings: PresenceTimings,
    /// Counts the changes that matter to who is served.
    pub revision: u64,
}

impl Roster {
    pub fn new(timings: PresenceTimings) -> Self {
        Self { peers: Map::default(), timings, revision: 0 }
    }

    pub fn get(&self, tab: TabId) -> Option<&Peer> {
        self.peers.get(&tab)
    }

    pub fn listed(&self) -> impl Iterator<Item = (TabId, &Peer)> {
        let listed = self.peers.iter().filter(|(_, peer)| peer.liveness != Liveness::Removed);
        listed.map(|(tab, peer)| (*tab, peer))
    }

    /// Returns whether the tab is new here, or back, and so needs to be told who leads.
    pub fn hear(&mut self, cx: &mut Context, tab: TabId, protocol: u32, beat: Beat) -> bool {
        let was_known = self
            .get(tab)
            .is_some_and(|peer| peer.is_ready() && peer.beat.generation >= beat.generation);
        let is_running = beat.lifecycle.is_running();
        self.note(cx, Sighting { tab, protocol, beat, silent_for: 0 }, false)
            && is_running
            && !was_known
    }

    /// Takes the leader's word for who is there, over that of storage.
    pub fn adopt(&mut self, cx: &mut Context, sightings: Vec<Sighting>) {
        self.peers.retain(|_, peer| !peer.hearsay);
        for sighting in sightings {
            self.note(cx, sighting, false);
        }
    }

    pub fn recall(&mut self, cx: &mut Context, stored: Vec<Sighting>, age: Millis) {
        for sighting in stored {
            if !self.peers.contains_key(&sighting.tab) {
                let silent_for = sighting.silent_for.saturating_add(age);
                self.note(cx, Sighting { silent_for, ..sighting }, true);
            }
        }
    }

    /// Every running tab answers a new leader, so those that have not were never there.
    pub fn forget_hearsay(&mut self) {
        self.peers.retain(|_, peer| !peer.hearsay);
    }

    pub fn forget_all(&mut self) {
        self.peers.clear();
    }

    fn note(&mut self, cx: &mut Context, sighting: Sighting, hearsay: bool) -> bool {
        let Sighting { tab, protocol, beat, silent_for } = sighting;
        let order = |beat: &Beat| (beat.generation, beat.seq);
        let known = self.peers.get(&tab);
        let is_news =
            known.map_or(self.peers.len() < MAX_PEERS, |known| order(&beat) > order(&known.beat));
        if tab == cx.me || !is_news {
            return false;
        }
        let at = cx.now() - silent_for.clamp(0, self.timings.remove_after);
        let mut peer = Peer {
            beat,
            protocol,
            liveness: Liveness::Alive,
            last_beat_at: at,
            silent_since: at,
            hearsay,
            woken: false,
        };
        peer.liveness = judge(&self.timings, cx, &peer);
        let state = |peer: &Peer| (peer.liveness, peer.beat.lifecycle.is_running());
        let before = known.filter(|known| !known.hearsay);
        if before.map(state) != Some(state(&peer)) && !hearsay {
            let was_doubted =
                before.is_some_and(|known| known.beat.lifecycle.is_running() && !known.is_ready());
            cx.journal.counters.false_suspicions += u64::from(was_doubted && peer.is_ready());
            cx.log(format!(
                "{} is {} and {}",
                tab.short(),
                peer.beat.lifecycle.word(),
                peer.liveness.word()
            ));
            self.revision += 1;
        }
        self.peers.insert(tab, peer);
        true
    }

    /// Silence does not count for the time that this tab was not listening.
    pub fn forgive(&mut self, cx: &Context, overslept: Millis) {
        for peer in self.peers.values_mut().filter(|peer| peer.is_ready()) {
            peer.silent_since = cx.now().min(peer.silent_since + overslept);
        }
    }

    /// For a leader that went without a word.
    pub fn doubt(&mut self, cx: &Context, tab: TabId) {
        if let Some(peer) = self.peers.get_mut(&tab) {
            peer.silent_since =
                peer.silent_since.min(cx.now() - self.timings.suspect_after + LAST_WORD);
            peer.woken = true;
        }
    }

    /// How many of the tabs that `competes` picks go before this one. Visible tabs go first, and
    /// every tab works out the same order.
    pub fn rank(
        &self,
        me: TabId,
        own: Lifecycle,
        competes: impl Fn(TabId, &Peer) -> bool,
    ) -> usize {
        let place = |tab: TabId, lifecycle: Lifecycle| (!lifecycle.is_visible(), tab);
        let rivals = self.listed().filter(|(tab, peer)| peer.is_ready() && competes(*tab, peer));
        rivals.filter(|(tab, peer)| place(*tab, peer.beat.lifecycle) < place(me, own)).count()
    }

    pub fn sightings(&self, now: Millis) -> Vec<Sighting> {
        let seen = self.listed().filter(|(_, peer)| !peer.hearsay);
        seen.map(|(tab, peer)| Sighting {
            tab,
            protocol: peer.protocol,
            beat: peer.beat.clone(),
            silent_for: now - peer.silent_since,
        })
        .collect()
    }

    /// Whether some tab's beat is late. Any message wakes a tab whose timers are throttled, so
    /// that it beats before it is suspected.
    pub fn someone_needs_waking(&mut self, cx: &mut Context) -> bool {
        let (longest, suspect) = (self.timings.longest_pause(), self.timings.suspect_after);
        let late = longest + (suspect - longest) / 4;
        let mut any = false;
        for peer in self.peers.values_mut().filter(|peer| peer.is_ready() && !peer.woken) {
            peer.woken = cx.reached(peer.silent_since + late);
            any |= peer.woken;
        }
        any
    }

    pub fn advance(&mut self, cx: &mut Context) {
        self.peers.retain(|tab, peer| {
            let liveness = judge(&self.timings, cx, peer);
            if liveness != peer.liveness {
                peer.liveness = liveness;
                self.revision += 1;
                cx.log(format!("{} is {}", tab.short(), liveness.word()));
            }
            // One that said goodbye stays as long, unlisted, to outrank its own late beats.
            cx.now() < peer.silent_since + self.timings.remove_after
        });
    }
}

fn judge(timings: &PresenceTimings, cx: &mut Context, peer: &Peer) -> Liveness {
    let since = peer.silent_since;
    if peer.beat.lifecycle == Lifecycle::Closing || cx.reached(since + timings.remove_after) {
        Liveness::Removed
    } else if cx.reached(since + timings.expire_after) {
        Liveness::Expired
    } else if peer.hearsay || cx.reached(since + timings.suspect_after) {
        Liveness::Suspect
    } else {
        Liveness::Alive
    }
}
