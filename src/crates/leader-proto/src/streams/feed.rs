//! A stream that this tab holds open: it gathers the events, and passes them on in batches.

use super::{
    connection::Connection,
    replica::{KEEPALIVE, Replica},
};
use crate::{
    context::Context,
    id::Stamp,
    query::{CacheKey, QueryKey},
    stream::{ConnectionEvent, Entry, Position, RunnableStream},
    time::{Duration, Instant, millis},
    wire::{Change, Link},
};

/// More than this between two batches is a flood. Tabs are then sent the state, and not the events.
const MAX_BATCH_BYTES: usize = 256 << 10;
/// Invalidations wait this long for the rest of their burst, and keep this far apart.
const BURST: Duration = millis(5);
const INVALIDATION_GAP: Duration = millis(250);
/// How long the queries that it invalidates wait for its first connection.
const OPENING: Duration = millis(400);

pub(crate) struct Feed {
    pub runnable: RunnableStream,
    pub connection: Connection,
    /// Set once a follower has shown that its log is more recent.
    pub awaits_offer_until: Option<Instant>,
    /// What it may invalidate.
    prefixes: Vec<QueryKey>,
    opening_until: Instant,
    pending: Vec<Entry>,
    pending_bytes: usize,
    /// The log has moved on by more than any batch has told.
    owes_snapshot: bool,
    next_batch: Instant,
    last_batch: Instant,
    stale: Vec<QueryKey>,
    invalidate_at: Instant,
}

impl Feed {
    pub(super) fn new(cx: &Context, runnable: RunnableStream, not_before: Instant) -> Self {
        Self {
            prefixes: runnable.stream.may_invalidate(),
            runnable,
            connection: Connection::new(not_before),
            awaits_offer_until: None,
            opening_until: cx.now() + OPENING,
            pending: Vec::new(),
            pending_bytes: 0,
            owes_snapshot: false,
            next_batch: Instant::LONG_AGO,
            last_batch: cx.now(),
            stale: Vec::new(),
            invalidate_at: Instant::LONG_AGO,
        }
    }

    /// Its log has been replaced, so what the connection brings would not follow from it.
    pub(crate) fn restart(&mut self, cx: &mut Context) {
        self.connection.close(cx);
        (self.pending, self.pending_bytes, self.owes_snapshot) = (Vec::new(), 0, true);
    }

    /// Whether its log has all that the connection has brought.
    pub(crate) fn is_flushed(&self) -> bool {
        self.pending.is_empty()
    }

    pub(super) fn delays(&self, key: &CacheKey) -> Option<Instant> {
        let is_opening = !self.connection.has_opened && self.connection.error.is_none();
        (is_opening && key.is_under_any(&self.prefixes)).then_some(self.opening_until)
    }

    pub(crate) fn hear(&mut self, cx: &mut Context, event: ConnectionEvent, replica: &Replica) {
        if matches!(event, ConnectionEvent::Opened) {
            self.mark_stale(cx.now(), self.prefixes.clone());
        }
        let stream = &*self.runnable.stream;
        let entries = self.connection.hear(cx, event, stream, &replica.log, replica.alive_at);
        self.gather(cx, entries);
    }

    pub(crate) fn gather(&mut self, cx: &Context, entries: Vec<Entry>) {
        for entry in entries {
            let prefixes = match &entry {
                Entry::Event(event) => self.runnable.stream.invalidates(event),
                Entry::Gap(_) => self.prefixes.clone(),
                Entry::Began(_) | Entry::Cursor(_) => Vec::new(),
            };
            self.mark_stale(cx.now() + BURST, prefixes);
            self.pending_bytes += entry.size();
            self.pending.push(entry);
        }
    }

    fn mark_stale(&mut self, at: Instant, prefixes: Vec<QueryKey>) {
        for prefix in prefixes {
            if self.stale.is_empty() {
                self.invalidate_at = self.invalidate_at.max(at);
            }
            if !self.stale.contains(&prefix) {
                self.stale.push(prefix);
            }
        }
    }

    /// The prefixes that are to be invalidated now.
    pub(crate) fn due_invalidation(&mut self, cx: &mut Context) -> Option<Vec<QueryKey>> {
        if self.stale.is_empty() || !cx.reached(self.invalidate_at) {
            return None;
        }
        self.invalidate_at = cx.now() + INVALIDATION_GAP;
        Some(std::mem::take(&mut self.stale))
    }

    pub(crate) fn link(&self) -> Link {
        match &self.connection.error {
            _ if self.connection.is_open() => Link::Open,
            Some(error) => Link::Down(error.clone()),
            None => Link::Connecting,
        }
    }

    /// Adds what it has gathered to the log, if that is due, and returns what other tabs are to be
    /// told. `stamp` is that of the message.
    pub(crate) fn due_change(
        &mut self,
        cx: &mut Context,
        replica: &mut Replica,
        stamp: Option<Stamp>,
    ) -> Option<Change> {
        let has_news =
            !self.pending.is_empty() || self.owes_snapshot || self.link() != replica.link;
        let is_due =
            cx.reached(if has_news { self.next_batch } else { self.last_batch + KEEPALIVE });
        let is_flood = self.pending_bytes > MAX_BATCH_BYTES;
        if !is_due && !is_flood {
            return None;
        }
        let (after, entries) = (replica.log.position, std::mem::take(&mut self.pending));
        let to = match entries.is_empty() {
            true => after,
            false => Position { stamp: stamp.unwrap_or(after.stamp), nonce: cx.rng.u32(1..) },
        };
        replica.log.append(&*self.runnable.stream, &entries, to);
        replica.alive_at = self.connection.alive_at(cx).or(replica.alive_at);
        (self.pending_bytes, self.owes_snapshot) = (0, self.owes_snapshot || is_flood);
        if !is_due {
            return None;
        }
        (replica.link, replica.synced_at) = (self.link(), cx.now());
        let count = if self.owes_snapshot { usize::MAX } else { entries.len() };
        (self.last_batch, self.next_batch) = (cx.now(), cx.now() + pause_after(count));
        cx.reached(self.last_batch + KEEPALIVE);
        Some(match std::mem::take(&mut self.owes_snapshot) {
            true => Change::Snapshot(replica.log.clone().into()),
            false => Change::Append { after, entries, to },
        })
    }
}

/// Each event of a batch puts off the next, so a busy stream draws seldom, and a flood twice a second.
fn pause_after(events: usize) -> Duration {
    millis(25) * events.min(10) as i64 + millis(events.min(250) as i64)
}
