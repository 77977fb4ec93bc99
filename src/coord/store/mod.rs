//! Storage transactions as pure functions: what each reads, and what it then writes.
//!
//! A driver reads [`Transaction::reads`], calls [`Transaction::decide`] and applies the writes,
//! all in one transaction of its own. So the epoch is checked where the write happens, and by the
//! same code in the browser and in the simulator.

mod decide;

use std::{fmt, rc::Rc};

use serde::{Deserialize, Serialize};

use super::{
    Epoch, Notice, Queue, RecordCommand, RecordEntry, TabId,
    notices::ledger::{self, Ledger},
    outbox,
    sessions::book::{self, Era, Session},
};
use crate::{
    model::{Millis, keyword},
    source::Key,
};
pub(super) use decide::put;

/// How long a lease lasts unless it is renewed.
pub const LEASE: Millis = 2_500;
/// A transaction that takes this long waits for a tab that has stalled.
pub(super) const BLOCKED_AFTER: Millis = 3_000;
/// The buster: raise it when a stored record changes shape, and the cache is dropped.
pub(super) const CACHE_FORMAT: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Term,
    /// The term that its holder last gave up.
    Vacated,
    Index,
    Presence,
    Cache(Key),
    Outbox,
    Sessions,
    /// The secrets that end with this run of the browser. A driver must make them unreadable then.
    TransientSecrets,
    Notices,
    RecordList,
    Record(String),
}

keyword! {
    /// A part of storage. A transaction holds up only those that use the same parts.
    pub enum Area {
        Meta = "meta",
        Cache = "cache",
        Outbox = "outbox",
        Credentials = "credentials",
        Notices = "notices",
        RecordList = "record-list",
        Records = "records",
    }
}

impl Slot {
    /// Its area, and its name there.
    pub fn place(&self) -> (Area, &str) {
        match self {
            Self::Term => (Area::Meta, "term"),
            Self::Vacated => (Area::Meta, "vacated"),
            Self::Index => (Area::Meta, "index"),
            Self::Presence => (Area::Meta, "presence"),
            Self::Cache(key) => (Area::Cache, key.as_str()),
            Self::Outbox => (Area::Outbox, "queue"),
            Self::Sessions => (Area::Credentials, "sessions"),
            Self::TransientSecrets => (Area::Credentials, "transient"),
            Self::Notices => (Area::Notices, "ledger"),
            Self::RecordList => (Area::RecordList, "list"),
            Self::Record(name) => (Area::Records, name),
        }
    }
}

/// A leader and its epoch: the fence that writes must match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub epoch: Epoch,
    pub holder: TabId,
}

#[derive(Clone, Debug)]
pub enum Transaction {
    Read(Vec<Slot>),
    Claim(Claim),
    Write(Batch),
    /// Reads nothing, so that it can be committed at once by a page that is going away.
    Vacate(Term),
    /// Takes the data of the source with this id and address out of the cache.
    Purge((String, String)),
    /// Each of these edits a shared document, or with no edits only reads it. The term is that of
    /// the tab that sends the outbox, where tabs elect one.
    Outbox(Option<Term>, Vec<outbox::Edit>),
    Sessions(Vec<book::Edit>),
    Notices(Vec<ledger::Edit>),
    Records(Option<RecordCommand>),
}

#[derive(Clone, Debug)]
pub struct Claim {
    /// The epoch is the lowest that will do.
    pub term: Term,
    /// Keeps the stored term if it is this one.
    pub renew: bool,
    /// For a lease: another's holds, unless it has expired or its epoch is this or lower. The
    /// holder of the lock needs no one's leave.
    pub overrules: Option<Epoch>,
}

#[derive(Clone, Debug)]
pub struct Batch {
    pub term: Term,
    pub records: Vec<(Key, Era, String)>,
    pub presence: Option<String>,
    pub max_bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    Put(Slot, String),
    Delete(Slot),
    ClearCache,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Read(Vec<(Slot, Option<String>)>),
    Claimed(Epoch),
    /// Another tab holds the lease for this much longer.
    Occupied(Millis),
    Written,
    Purged,
    /// The stored term is not the writer's. Carries its epoch, or 0 if there is none.
    Fenced(Epoch),
    /// The queue is unset if a newer build keeps it. `fenced` is as above, for the sender's edits.
    Outbox {
        queue: Option<Rc<Queue>>,
        fenced: Option<Epoch>,
    },
    Sessions(Vec<Session>),
    /// With the notices that were taken from it.
    Notices(Ledger, Vec<Notice>),
    /// With the body that was asked for, which is unset if the command found no such record.
    Records(Vec<RecordEntry>, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Full,
    Unavailable(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Full => f.write_str("storage is full"),
            Self::Unavailable(cause) => write!(f, "storage is unavailable ({cause})"),
        }
    }
}

impl Transaction {
    pub fn only_reads(&self) -> bool {
        match self {
            Self::Read(_) => true,
            Self::Claim(_) | Self::Write(_) | Self::Vacate(_) | Self::Purge(_) => false,
            Self::Outbox(_, edits) => edits.is_empty(),
            Self::Sessions(edits) => edits.is_empty(),
            Self::Notices(edits) => edits.is_empty(),
            Self::Records(command) => matches!(command, None | Some(RecordCommand::Load(_))),
        }
    }

    /// Whether losing it in a power cut would lose an action, a refresh token or a record.
    pub fn must_reach_disk(&self) -> bool {
        match self {
            Self::Outbox(_, edits) => edits.iter().any(outbox::Edit::must_reach_disk),
            Self::Sessions(_) | Self::Records(_) => !self.only_reads(),
            _ => false,
        }
    }

    /// Whether it stores something of the user's that cannot be fetched again.
    pub fn is_irreplaceable(&self) -> bool {
        let remembers = |edit: &book::Edit| matches!(&edit.change, book::Change::SignIn(secret, ..) if !secret.is_transient);
        match self {
            Self::Outbox(_, edits) => {
                edits.iter().any(|edit| matches!(edit, outbox::Edit::Add(..)))
            }
            Self::Sessions(edits) => edits.iter().any(remembers),
            Self::Records(command) => matches!(command, Some(RecordCommand::Put { .. })),
            _ => false,
        }
    }

    /// All that it may read or write.
    pub fn areas(&self) -> Vec<Area> {
        let reads = self.reads();
        let written = match self {
            Self::Vacate(_) => Some(Area::Meta),
            Self::Records(Some(_)) => Some(Area::Records),
            _ => reads.contains(&Slot::Index).then_some(Area::Cache),
        };
        reads.iter().map(|slot| slot.place().0).chain(written).collect()
    }

    pub fn reads(&self) -> Vec<Slot> {
        match self {
            Self::Read(slots) => slots.clone(),
            Self::Claim(_) => vec![Slot::Term, Slot::Vacated],
            Self::Write(_) => vec![Slot::Term, Slot::Index, Slot::Sessions],
            Self::Vacate(_) => Vec::new(),
            Self::Purge(_) => vec![Slot::Index],
            Self::Outbox(Some(_), edits) if edits.iter().any(outbox::Edit::is_fenced) => {
                vec![Slot::Term, Slot::Outbox]
            }
            Self::Outbox(..) => vec![Slot::Outbox],
            Self::Sessions(edits) if edits.is_empty() => {
                vec![Slot::Sessions, Slot::TransientSecrets]
            }
            Self::Sessions(_) => vec![Slot::Sessions, Slot::TransientSecrets, Slot::Index],
            Self::Notices(_) => vec![Slot::Notices],
            Self::Records(Some(RecordCommand::Load(name))) => {
                vec![Slot::RecordList, Slot::Record(name.clone())]
            }
            Self::Records(_) => vec![Slot::RecordList],
        }
    }
}
