//! Reads the cache in any tab, and decides when the leader writes it.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Ticket,
    clock::{LONG_AGO, Reading},
    context::Context,
    entry::{Entries, Record},
    presence::{Roster, Sighting},
    sessions::Era,
    store::{Batch, CACHE_FORMAT, Fault, Outcome, Slot, Term, Transaction},
};
use crate::{
    model::{Millis, decode_text},
    source::Key,
};

const MAX_BYTES: usize = 16 << 20;
const MAX_ENTRY_BYTES: usize = 4 << 20;
/// A full disk halves the cap, down to this.
const MIN_BYTES: usize = 16 << 10;
/// Replies that come together are written together.
const GATHER: Millis = 100;
const THROTTLE: Millis = 2_000;
/// Larger writes are spaced further apart, to spare the disk of a screen that runs for years.
const BYTES_PER_MILLI: usize = 128;
const PRESENCE_EVERY: Millis = 30_000;
/// How long a first request waits for the cache to make it needless, opening it included.
const READ_WAIT: Millis = 800;
const PROBE_EVERY: Millis = 30_000;

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    format: u32,
    /// The run of the tab that wrote it.
    run: u64,
    at: Reading,
    value: T,
}

pub(super) struct Persister {
    /// Why storage is of no use just now.
    pub fault: Option<String>,
    unsaved: Vec<Key>,
    writing: Option<(Ticket, Vec<Key>, usize)>,
    /// The sources whose data storage has yet to drop, each with the transaction that does.
    purging: Vec<((String, String), Option<Ticket>)>,
    write_at: Millis,
    presence_at: Millis,
    answered_at: Millis,
    max_bytes: usize,
}

impl Default for Persister {
    fn default() -> Self {
        Self {
            fault: None,
            unsaved: Vec::new(),
            writing: None,
            purging: Vec::new(),
            write_at: LONG_AGO,
            presence_at: LONG_AGO,
            answered_at: LONG_AGO,
            max_bytes: MAX_BYTES,
        }
    }
}

impl Persister {
    /// Asks the cache for those of `keys` that this tab has nothing for.
    pub fn read<'a>(
        &self,
        cx: &mut Context,
        entries: &mut Entries,
        keys: impl Iterator<Item = &'a Key>,
    ) {
        let mut slots = Vec::new();
        for key in keys {
            let entry = super::entry::touch(entries, key, cx.now());
            if entry.record.reply.is_none() && entry.cache_wait.is_none() {
                entry.cache_wait =
                    Some(cx.now() + if self.fault.is_some() { 0 } else { READ_WAIT });
                slots.push(Slot::Cache(key.clone()));
            }
        }
        if !slots.is_empty() {
            cx.store(Transaction::Read(slots));
        }
    }

    pub fn record_from(cx: &Context, text: &str, knows_user: bool) -> Option<Record> {
        let (Saved { run, value: record, .. }, shift) = open::<Record>(cx, text)?;
        let mut record = record.shifted(shift, cx.now());
        // The browser may have quit since, and somebody else may have signed in.
        if run != cx.run {
            if let Some(reply) = record.reply.as_mut().filter(|_| !knows_user) {
                reply.data = reply.data.for_anyone().into();
            }
            record.expire();
        }
        // Epochs start again when site data is cleared, so a stored stamp orders nothing.
        record.reply.as_mut()?.origin.stamp = None;
        let attempt = record.attempt.as_mut()?;
        attempt.origin.stamp = None;
        if let Some(setback) = &mut attempt.setback {
            // Whoever reloads a failing page expects it to try.
            setback.in_a_row = 0;
        }
        Some(record)
    }

    pub fn recall_presence(cx: &mut Context, roster: &mut Roster, text: &str) {
        if let Some((saved, shift)) = open::<(Millis, Vec<Sighting>)>(cx, text) {
            let (saved_at, sightings) = saved.value;
            let age = cx.now().saturating_sub(saved_at.saturating_add(shift));
            roster.recall(cx, sightings, age);
        }
    }

    pub fn changed(&mut self, now: Millis, key: &Key) {
        if self.unsaved.is_empty() {
            self.write_at = self.write_at.max(now + GATHER);
        }
        if !self.unsaved.contains(key) {
            self.unsaved.push(key.clone());
        }
    }

    pub fn purge(&mut self, cx: &mut Context, source: &(String, String)) {
        self.purging.retain(|(other, _)| other != source);
        self.purging.push((source.clone(), Some(cx.store(Transaction::Purge(source.clone())))));
    }

    pub fn stop_writing(&mut self) {
        self.unsaved.clear();
        self.writing = None;
    }

    pub fn write_due(
        &mut self,
        cx: &mut Context,
        term: Term,
        entries: &Entries,
        sightings: impl Fn() -> Vec<Sighting>,
    ) {
        let due = if self.unsaved.is_empty() {
            self.presence_at.max(self.write_at)
        } else {
            self.write_at
        };
        if self.writing.is_some() || !cx.reached(due) {
            return;
        }
        let keys = std::mem::take(&mut self.unsaved);
        let fits = |record: &Record| {
            record
                .reply
                .as_ref()
                .is_some_and(|reply| reply.data.bytes() <= MAX_ENTRY_BYTES.min(self.max_bytes))
        };
        let records: Vec<(Key, Era, String)> = (keys.iter())
            .filter_map(|key| Some((key, &entries.get(key)?.record)))
            .filter(|(_, record)| fits(record))
            .map(|(key, record)| (key.clone(), record.era(), seal(cx, record)))
            .collect();
        let presence = (cx.now() >= self.presence_at).then(|| {
            self.presence_at = cx.now() + PRESENCE_EVERY;
            seal(cx, (cx.now(), sightings()))
        });
        let bytes: usize = records.iter().map(|(.., text)| text.len()).sum();
        if bytes > 0 {
            self.write_at = cx.now() + THROTTLE.max((bytes / BYTES_PER_MILLI) as Millis);
        }
        let batch = Batch { term, records, presence, max_bytes: self.max_bytes };
        self.writing = Some((cx.store(Transaction::Write(batch)), keys, bytes));
    }

    /// Hears the answer to any transaction, since each says something of storage's health.
    pub fn answered(&mut self, cx: &mut Context, ticket: Ticket, answer: &Result<Outcome, Fault>) {
        self.set_fault(cx, answer.as_ref().err().map(Fault::to_string));
        self.answered_at = cx.now();
        self.purging.retain_mut(|(source, under_way)| {
            let was_answered = under_way.take_if(|own| *own == ticket).is_some();
            // Any other success shows that storage is worth another try.
            if answer.is_ok() && !was_answered && under_way.is_none() {
                *under_way = Some(cx.store(Transaction::Purge(source.clone())));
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
            Err(Fault::Full) => {
                self.max_bytes = MIN_BYTES.max(self.max_bytes.min(bytes.max(MIN_BYTES) * 4) / 2)
            }
            _ => {}
        }
        keys.iter().for_each(|key| self.changed(cx.now(), key));
        self.write_at = self.write_at.max(cx.now() + THROTTLE);
    }

    /// A follower seldom uses storage, and would otherwise never learn that a fault has passed.
    pub fn probe_if_faulty(&mut self, cx: &mut Context) {
        if self.fault.is_some()
            && cx.awaited.is_empty()
            && cx.reached(self.answered_at + PROBE_EVERY)
        {
            cx.store(Transaction::Read(vec![Slot::Term]));
        }
    }

    pub fn watch_for_block(&mut self, cx: &mut Context) {
        if let Some(&(oldest, _)) = cx.awaited.first()
            && cx.is_blocked(oldest)
        {
            self.set_fault(cx, Some("storage does not answer".into()));
        }
    }

    fn set_fault(&mut self, cx: &mut Context, fault: Option<String>) {
        if fault != self.fault {
            cx.log(fault.as_deref().unwrap_or("storage works again"));
            self.fault = fault;
        }
    }
}

fn seal(cx: &Context, value: impl Serialize) -> String {
    serde_json::to_string(&Saved {
        format: CACHE_FORMAT,
        run: cx.run,
        at: cx.clock.reading(),
        value,
    })
    .unwrap_or_default()
}

/// The value, and what to add to its times.
fn open<T: DeserializeOwned>(cx: &Context, text: &str) -> Option<(Saved<T>, Millis)> {
    let saved: Saved<T> = decode_text(text)?;
    let shift = cx.clock.shift_for_record(saved.at);
    (saved.format == CACHE_FORMAT).then_some((saved, shift))
}
