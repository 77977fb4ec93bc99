//! The part of the outbox that one transaction has read, and the rows that it changes.

use indexmap::IndexMap;
use serde::Deserialize;

use super::{
    header::{Header, OUTBOX_FORMAT},
    item::{OutboxItem, Row},
    migration::from_format_2,
};
use crate::storage::slot::{Found, Slot, Write};

/// Of deliveries, and of discarded mutations.
const MAX_REMEMBERED: usize = 20;

/// What the header's slot holds.
pub(super) enum StoredHeader {
    Current(Header),
    /// There is none, or it is damaged or older. It is made from these rows and the stored ones.
    Rebuilt(Header, Vec<Row>),
    /// A newer build wrote it, and this one must keep out.
    Newer,
}

impl StoredHeader {
    pub(super) fn among(found: &Found) -> Self {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }
        let Some(text) = found.text(&Slot::OUTBOX) else {
            return Self::Rebuilt(Header::default(), Vec::new());
        };
        let read = match found.parse(&Slot::OUTBOX) {
            Some(Head { format: OUTBOX_FORMAT }) => found.parse(&Slot::OUTBOX).map(Self::Current),
            Some(Head { format: 2 }) => {
                from_format_2(text).map(|(header, rows)| Self::Rebuilt(header, rows))
            }
            Some(Head { format }) if format > OUTBOX_FORMAT => Some(Self::Newer),
            _ => None,
        };
        let damaged = || Header { unreadable: Some(text.into()), ..Header::default() };
        read.unwrap_or_else(|| Self::Rebuilt(damaged(), Vec::new()))
    }
}

pub(super) struct Table {
    pub header: Header,
    pub rows: IndexMap<String, Row>,
    /// The keys of the rows to write or delete.
    pub dirty: Vec<String>,
}

impl Table {
    /// With the rows among `found`, and those of an older format.
    pub(super) fn new(header: Header, migrated: Vec<Row>, found: &Found) -> Self {
        let mut table = Self { header, rows: IndexMap::new(), dirty: Vec::new() };
        for (slot, text) in &found.0 {
            let Some(key) = slot.row_key() else { continue };
            match found.parse(slot).filter(|row: &Row| row.key() == key) {
                Some(row) => _ = table.rows.insert(key.into(), row),
                None => {
                    table.header.keep_unreadable(text);
                    table.dirty.push(key.into());
                }
            }
        }
        migrated.into_iter().for_each(|row| table.put(row));
        table
    }

    /// Makes the header agree with the rows, which must all have been read.
    pub(super) fn recount(&mut self) {
        let Header { positions, length, sent, discarded, .. } = &mut self.header;
        *length = 0;
        for (key, row) in &self.rows {
            if let Row::Queued(item) | Row::Discarded(item) = row {
                let after = item.position.saturating_add(1);
                *positions = positions.start.min(item.position)..positions.end.max(after);
            }
            match row {
                Row::Queued(_) => *length += 1,
                Row::Sent(_) if !sent.contains(key) => sent.push(key.clone()),
                Row::Discarded(_) if !discarded.contains(key) => discarded.push(key.clone()),
                _ => {}
            }
        }
    }

    pub(super) fn queued(&self, key: &str) -> Option<OutboxItem> {
        self.rows.get(key)?.queued().cloned()
    }

    pub(super) fn push_back(&mut self, item: OutboxItem) {
        let position = self.header.positions.end;
        self.header.positions.end = position.saturating_add(1);
        self.put(Row::Queued(OutboxItem { position, ..item }));
    }

    pub(super) fn push_front(&mut self, item: OutboxItem) {
        let position = self.header.positions.start.saturating_sub(1);
        self.header.positions.start = position;
        self.put(Row::Queued(OutboxItem { position, ..item }));
    }

    /// In place of any row with its key.
    pub(super) fn put(&mut self, row: Row) {
        let key = row.key().to_owned();
        self.remove(&key);
        let latest = match &row {
            // No person is asked about a follow-up.
            Row::Queued(item) if item.is_follow_up() && item.needs_user() => return,
            Row::Queued(_) => {
                self.header.length = self.header.length.saturating_add(1);
                &mut Vec::new()
            }
            Row::Discarded(_) => &mut self.header.discarded,
            Row::Sent(_) => &mut self.header.sent,
        };
        latest.insert(0, key.clone());
        let forgotten = latest.split_off(latest.len().min(MAX_REMEMBERED));
        forgotten.iter().for_each(|key| self.remove(key));
        self.rows.insert(key, row);
    }

    pub(super) fn remove(&mut self, key: &str) {
        if let Some(Row::Queued(_)) = self.rows.swap_remove(key) {
            self.header.length = self.header.length.saturating_sub(1);
        }
        self.header.sent.retain(|other| other != key);
        self.header.discarded.retain(|other| other != key);
        if !self.dirty.iter().any(|other| other == key) {
            self.dirty.push(key.into());
        }
    }

    pub(super) fn writes(&self) -> Vec<Write> {
        let rows = self.dirty.iter().map(|key| match self.rows.get(key) {
            Some(row) => Write::json(Slot::row(key), row),
            None => Write::Delete(Slot::row(key)),
        });
        rows.chain([Write::json(Slot::OUTBOX, &self.header)]).collect()
    }
}
