//! One transaction on the outbox: it applies a tab's edits, and says what that tab's copy lacks.
//!
//! An older format is migrated by the first transaction that writes, so that happens once and
//! whole, however many tabs are open.

use std::rc::Rc;

use super::{
    edit::OutboxEdit,
    queue::{OutboxChanges, Queue},
    table::{StoredHeader, Table},
};
use crate::{
    id::Term,
    storage::slot::{Found, Read, Slot, Store, Write},
    time::WallTime,
};

#[derive(Clone, Debug)]
pub(crate) struct OutboxTransaction {
    /// That of the tab which sends the outbox, where tabs elect one.
    pub term: Option<Term>,
    pub edits: Vec<OutboxEdit>,
    /// The tab's own. Storage may have been cleared since it was read.
    pub copy: Rc<Queue>,
}

impl OutboxTransaction {
    /// The term that must be the stored one.
    pub(crate) fn writer(&self) -> Option<Term> {
        self.term.filter(|_| self.edits.iter().any(OutboxEdit::is_fenced))
    }

    pub(crate) fn slots(&self) -> Vec<Slot> {
        let rows = self.edits.iter().filter_map(OutboxEdit::key).map(Slot::row);
        rows.chain([Slot::OUTBOX]).chain(self.writer().map(|_| Slot::TERM)).collect()
    }

    /// The rows that have changed since the copy was read. Nothing, if all rows must be read.
    fn missed(&self, header: &StoredHeader) -> Option<Vec<String>> {
        let StoredHeader::Current(header) = header else { return None };
        let keys = header.changed_after(self.copy.header.version)?;
        let are_enough = !self.edits.iter().any(OutboxEdit::needs_all_rows);
        are_enough.then(|| keys.into_iter().map(Into::into).collect())
    }

    pub(crate) fn further_reads(&self, found: &Found) -> Vec<Read> {
        let header = StoredHeader::among(found);
        match self.missed(&header) {
            Some(keys) => keys.iter().map(|key| Read::One(Slot::row(key))).collect(),
            None if matches!(header, StoredHeader::Newer) => Vec::new(),
            None => vec![Read::All(Store::Outbox)],
        }
    }

    /// The changes are unset if a newer build keeps the outbox.
    pub(crate) fn decide(
        self,
        found: &Found,
        wall: WallTime,
        is_fenced_out: bool,
    ) -> (Vec<Write>, Option<OutboxChanges>) {
        let stored = StoredHeader::among(found);
        let (missed, is_current) =
            (self.missed(&stored), matches!(stored, StoredHeader::Current(_)));
        let mut table = match stored {
            StoredHeader::Current(header) => Table::new(header, Vec::new(), found),
            StoredHeader::Rebuilt(header, migrated) => Table::new(header, migrated, found),
            StoredHeader::Newer => return (Vec::new(), None),
        };
        if missed.is_none() {
            table.recount();
        }
        let needs_repair = is_current && !table.dirty.is_empty() && self.edits.is_empty();
        let mut writes = Vec::new();
        if !self.edits.is_empty() {
            table.restore(&self.copy, wall);
            for edit in self.edits.into_iter().filter(|edit| !(is_fenced_out && edit.is_fenced())) {
                table.apply(edit, wall, self.term.is_some());
            }
            table.header.revise(is_current.then_some(&table.dirty), wall);
            writes = table.writes();
        }
        let (Table { header, rows, dirty }, is_whole) = (table, missed.is_none());
        let keys =
            missed.map_or_else(|| rows.keys().cloned().collect(), |keys| [keys, dirty].concat());
        let rows = keys.into_iter().map(|key| (key.clone(), rows.get(&key).cloned())).collect();
        (writes, Some(OutboxChanges { header, rows, is_whole, needs_repair }))
    }
}
