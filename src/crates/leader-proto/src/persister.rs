//! Reads the cache in any tab, and decides when the leader writes it.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    clock::Reading,
    context::Context,
    entries::{Entries, Entry, touch},
    error::StorageError,
    http::EndpointId,
    id::{SessionId, Term, Ticket},
    presence::Peers,
    query::{CacheKey, Record, Reply},
    storage::{CacheBatch, Operation, Outcome, Slot},
    time::{Duration, Instant, millis, secs},
    wire::PeerReport,
};

const MAX_BYTES: usize = 16 << 20;
const MAX_ENTRY_BYTES: usize = 4 << 20;
/// A full disk halves the cap, down to this.
const MIN_BYTES: usize = 16 << 10;
/// Replies that come together are written together.
const GATHER: Duration = millis(100);
const THROTTLE: Duration = secs(2);
/// Larger writes are spaced further apart, to spare the disk of a screen that runs for years.
const BYTES_PER_MILLI: usize = 128;
const PRESENCE_EVERY: Duration = secs(30);
/// How long a first request waits for the cache to make it needless, opening it included.
const READ_WAIT: Duration = millis(800);
const RECHECK_EVERY: Duration = secs(30);

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    /// The protocol of the tab that wrote it, and its run.
    format: u32,
    run: u64,
    at: Reading,
    value: T,
}

pub(crate) struct Persister {
    /// Why storage is of no use just now.
    pub error: Option<StorageError>,
    unsaved: Vec<CacheKey>,
    writing: Option<(Ticket, Vec<CacheKey>, usize)>,
    /// The endpoints whose data storage has yet to drop, each with the transaction that does.
    purging: Vec<(EndpointId, Option<Ticket>)>,
    write_at: Instant,
    presence_at: Instant,
    answered_at: Instant,
    max_bytes: usize,
}

impl Default for Persister {
    fn default() -> Self {
        Self {
            error: None,
            unsaved: Vec::new(),
            writing: None,
            purging: Vec::new(),
            write_at: Instant::LONG_AGO,
            presence_at: Instant::LONG_AGO,
            answered_at: Instant::LONG_AGO,
            max_bytes: MAX_BYTES,
        }
    }
}

impl Persister {
    /// Asks the cache for those of `keys` that this tab has nothing for.
    pub(crate) fn read<'a>(
        &self,
        cx: &mut Context,
        entries: &mut Entries,
        keys: impl Iterator<Item = &'a CacheKey>,
    ) {
        let mut slots = Vec::new();
        for key in keys {
            let entry = touch(entries, key, cx.now());
            if entry.record.reply.is_none() && entry.cache_wait.is_none() {
                let wait = if self.error.is_some() { Duration::ZERO } else { READ_WAIT };
                entry.cache_wait = Some(cx.now() + wait);
                slots.push(Slot::cache(key));
            }
        }
        if !slots.is_empty() {
            cx.store(Operation::Read(slots));
        }
    }

    /// The record in a stored text, and whether it is from another run of the browser.
    pub(crate) fn record_from(cx: &Context, text: &str) -> Option<(Record, bool)> {
        let (Saved { run, value: record, .. }, shift) = open::<Record>(cx, text)?;
        let mut record = record.shifted(shift, cx.now());
        // Epochs start again when site data is cleared, so a stored stamp orders nothing.
        record.set_stamp(None);
        if let Some(backoff) = &mut record.last_fetch.as_mut()?.backoff {
            // Whoever reloads a failing page expects it to try.
            backoff.failures = 0;
        }
        Some((record, run != cx.run))
    }

    pub(crate) fn recall_presence(cx: &mut Context, peers: &mut Peers, text: &str) {
        if let Some((saved, shift)) = open::<(Instant, Vec<PeerReport>)>(cx, text) {
            let (saved_at, reports) = saved.value;
            peers.recall(cx, reports, cx.now() - (saved_at + shift));
        }
    }

    pub(crate) fn changed(&mut self, now: Instant, key: &CacheKey) {
        if self.unsaved.is_empty() {
            self.write_at = self.write_at.max(now + GATHER);
        }
        if !self.unsaved.contains(key) {
            self.unsaved.push(key.clone());
        }
    }

    pub(crate) fn purge(&mut self, cx: &mut Context, endpoint: &EndpointId) {
        self.purging.retain(|(other, _)| other != endpoint);
        self.purging.push((endpoint.clone(), Some(cx.store(Operation::Purge(endpoint.clone())))));
    }

    pub(crate) fn stop_writing(&mut self) {
        self.unsaved.clear();
        self.writing = None;
    }

    pub(crate) fn write_due(
        &mut self,
        cx: &mut Context,
        term: Term,
        entries: &Entries,
        peers: &Peers,
    ) {
        let due = match self.unsaved.is_empty() {
            true => self.presence_at.max(self.write_at),
            false => self.write_at,
        };
        if self.writing.is_some() || !cx.reached(due) {
            return;
        }
        let keys = std::mem::take(&mut self.unsaved);
        // Storage takes only JSON, and a tab that lacks the kind cannot put an attachment back into that.
        let fits = |Reply { data, .. }: &Reply| {
            data.attachment().is_none() && data.size() <= MAX_ENTRY_BYTES.min(self.max_bytes)
        };
        let is_kept = |entry: &&Entry| {
            entry.cache_time != Some(Duration::ZERO)
                && entry.record.reply.as_ref().is_some_and(fits)
        };
        let records: Vec<(CacheKey, SessionId, String)> = (keys.iter())
            .filter_map(|key| Some((key, &entries.get(key).filter(is_kept)?.record)))
            .map(|(key, record)| (key.clone(), record.session_id(), save(cx, record)))
            .collect();
        let presence = (cx.now() >= self.presence_at).then(|| {
            self.presence_at = cx.now() + PRESENCE_EVERY;
            save(cx, (cx.now(), peers.reports(cx)))
        });
        let bytes: usize = records.iter().map(|(.., text)| text.len()).sum();
        if bytes > 0 {
            self.write_at = cx.now() + THROTTLE.max(millis((bytes / BYTES_PER_MILLI) as i64));
        }
        let (protocol, max_bytes) = (cx.protocol, self.max_bytes);
        let batch = CacheBatch { term, protocol, records, presence, max_bytes };
        self.writing = Some((cx.store(Operation::Write(batch)), keys, bytes));
    }

    /// Hears the answer to any transaction, since each says something of storage's health.
    pub(crate) fn answered(
        &mut self,
        cx: &mut Context,
        ticket: Ticket,
        answer: &Result<Outcome, StorageError>,
    ) {
        self.set_error(cx, answer.as_ref().err().cloned());
        self.answered_at = cx.now();
        self.purging.retain_mut(|(endpoint, under_way)| {
            let was_answered = under_way.take_if(|own| *own == ticket).is_some();
            // Any other success shows that storage is worth another try.
            if answer.is_ok() && !was_answered && under_way.is_none() {
                *under_way = Some(cx.store(Operation::Purge(endpoint.clone())));
            }
            !(was_answered && answer.is_ok())
        });
        let Some((_, keys, bytes)) = self.writing.take_if(|(writing, ..)| *writing == ticket)
        else {
            return;
        };
        match answer {
            Ok(Outcome::Written) => {
                cx.journal.counters.cache_writes += 1;
                // Space may have been freed since; creep back up to find out.
                self.max_bytes = MAX_BYTES.min(self.max_bytes + self.max_bytes / 16);
                return;
            }
            Err(StorageError::Full) => {
                self.max_bytes = MIN_BYTES.max(self.max_bytes.min(bytes.max(MIN_BYTES) * 4) / 2)
            }
            _ => {}
        }
        keys.iter().for_each(|key| self.changed(cx.now(), key));
        self.write_at = self.write_at.max(cx.now() + THROTTLE);
    }

    /// A follower seldom uses storage, and would otherwise never learn that a fault has passed.
    pub(crate) fn recheck_after_error(&mut self, cx: &mut Context) {
        if self.error.is_some()
            && cx.awaited.is_empty()
            && cx.reached(self.answered_at + RECHECK_EVERY)
        {
            cx.store(Operation::Read(vec![Slot::TERM]));
        }
    }

    pub(crate) fn watch_for_block(&mut self, cx: &mut Context) {
        if let Some(&(oldest, _)) = cx.awaited.first()
            && cx.is_blocked(oldest)
        {
            self.set_error(cx, Some(StorageError::Blocked));
        }
    }

    fn set_error(&mut self, cx: &mut Context, error: Option<StorageError>) {
        if error != self.error {
            cx.log(error.as_ref().map_or("storage works again".into(), ToString::to_string));
            self.error = error;
        }
    }
}

fn save(cx: &Context, value: impl Serialize) -> String {
    let saved = Saved { format: cx.protocol, run: cx.run, at: cx.clock.reading(), value };
    serde_json::to_string(&saved).unwrap_or_default()
}

/// The value, and what to add to its times.
fn open<T: DeserializeOwned>(cx: &Context, text: &str) -> Option<(Saved<T>, Duration)> {
    let saved: Saved<T> = serde_json::from_str(text).ok()?;
    let shift = cx.clock.shift_for_record(saved.at);
    (saved.format == cx.protocol).then_some((saved, shift))
}
