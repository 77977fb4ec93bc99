//! One tab's copy of a stream, and how it follows the leader's.

use crate::{
    clock::Stopwatch,
    context::Context,
    id::Stamp,
    stream::{ErasedStream, Log},
    time::{Duration, Instant, WallTime, millis, secs},
    wire::{Change, Link, StreamUpdate},
};

/// The leader speaks of each stream at least this often, so that silence shows a stall.
pub(crate) const KEEPALIVE: Duration = secs(1);
/// What the leader says of a connection holds for so long, which outlasts a takeover.
const BELIEVED_FOR: Duration = secs(4);
/// An update that does not fit waits this long for the one before it.
const REORDER_WAIT: Duration = millis(100);
const MAX_EARLY: usize = 16;

pub(crate) struct Replica {
    pub log: Log,
    pub link: Link,
    /// When the log was last known to be complete.
    pub alive_at: Option<WallTime>,
    /// When an update last fitted.
    pub synced_at: Instant,
    /// Since the leader last spoke of it, or this tab began to expect that.
    pub silence: Stopwatch,
    /// Since this tab has had an update that does not fit.
    behind_since: Option<Instant>,
    pub unused_since: Option<Instant>,
    applied: Stamp,
    early: Vec<StreamUpdate>,
}

impl Replica {
    pub(super) fn new(cx: &Context) -> Self {
        Self {
            log: Log::default(),
            link: Link::Connecting,
            alive_at: None,
            synced_at: Instant::LONG_AGO,
            silence: cx.stopwatch(),
            behind_since: None,
            unused_since: None,
            applied: Stamp::default(),
            early: Vec::new(),
        }
    }

    pub(super) fn disconnect(&mut self) {
        self.link = Link::Connecting;
    }

    pub(super) fn await_leader(&mut self, cx: &Context) {
        (self.silence, self.behind_since) = (cx.stopwatch(), None);
        self.early.clear();
    }

    pub(crate) fn believed_until(&self) -> Instant {
        self.synced_at + BELIEVED_FOR
    }

    /// When to ask the leader for its log, given when this tab last did.
    pub(crate) fn repair_at(&self, asked_at: Instant) -> Instant {
        let overdue_at = self.silence.started + KEEPALIVE * 3 / 2;
        let due = self.behind_since.map_or(overdue_at, |since| since + REORDER_WAIT);
        if asked_at < due { due } else { asked_at + KEEPALIVE }
    }

    /// Takes an update that was `sent_at` then, and any that came before their turn.
    pub(crate) fn hear(
        &mut self,
        cx: &Context,
        stream: &dyn ErasedStream,
        update: StreamUpdate,
        sent_at: Instant,
    ) {
        self.silence = cx.stopwatch();
        if update.stamp <= self.applied {
            return;
        }
        if self.early.len() == MAX_EARLY {
            self.early.remove(0);
        }
        self.early.insert(self.early.partition_point(|it| it.stamp < update.stamp), update);
        while let Some(place) = self.early.iter().position(|update| self.fits(update)) {
            let StreamUpdate { stamp, header, link, change } = self.early.remove(place);
            match change {
                Change::Append { entries, to, .. } => self.log.append(stream, &entries, to),
                Change::Snapshot(log) => self.log.replace(stream, *log),
                Change::Wanted => {}
            }
            self.early.retain(|update| update.stamp > stamp);
            (self.applied, self.link, self.alive_at) = (stamp, link, header.alive_at);
            (self.synced_at, self.behind_since) = (sent_at, None);
        }
        if !self.early.is_empty() {
            self.behind_since.get_or_insert(cx.now());
        }
    }

    fn fits(&self, update: &StreamUpdate) -> bool {
        match &update.change {
            Change::Append { after, .. } => *after == self.log.position,
            Change::Snapshot(_) => true,
            Change::Wanted => false,
        }
    }
}
