//! The places in storage, and the reads and writes that a driver makes of them.

use indexmap::IndexMap;
use serde::{Serialize, de::DeserializeOwned};
use strum::{IntoStaticStr, VariantArray};

use crate::query::CacheKey;

const ROW_PREFIX: &str = "mutation ";

/// An object store. A transaction holds up only those that use the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Store {
    /// The term, the cache's index and the list of tabs.
    Meta,
    /// The results of queries.
    Cache,
    /// The mutations.
    Outbox,
    /// The sessions.
    Credentials,
    /// The notification log.
    Notices,
    /// The list of shared documents.
    #[strum(serialize = "record-list")]
    DocumentList,
    /// Their bodies.
    #[strum(serialize = "records")]
    Documents,
}

impl Store {
    /// Every store that a driver must have.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied()
    }

    /// Its name in the database.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The place of one text in storage.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    /// Its object store.
    pub store: Store,
    /// Its key there.
    pub key: std::borrow::Cow<'static, str>,
}

impl Slot {
    pub(crate) const TERM: Self = Self::fixed(Store::Meta, "term");
    /// The term that its holder last gave up.
    pub(crate) const VACATED: Self = Self::fixed(Store::Meta, "vacated");
    pub(crate) const INDEX: Self = Self::fixed(Store::Meta, "index");
    pub(crate) const PRESENCE: Self = Self::fixed(Store::Meta, "presence");
    pub(crate) const OUTBOX: Self = Self::fixed(Store::Outbox, "queue");
    pub(crate) const SESSIONS: Self = Self::fixed(Store::Credentials, "sessions");
    pub(crate) const NOTICES: Self = Self::fixed(Store::Notices, "ledger");
    pub(crate) const DOCUMENT_LIST: Self = Self::fixed(Store::DocumentList, "list");
    /// The secrets that end with this run of the browser. A driver must make them unreadable then.
    pub const TRANSIENT_SECRETS: Self = Self::fixed(Store::Credentials, "transient");

    const fn fixed(store: Store, key: &'static str) -> Self {
        Self { store, key: std::borrow::Cow::Borrowed(key) }
    }

    pub(crate) fn cache(key: &CacheKey) -> Self {
        Self { store: Store::Cache, key: key.as_str().to_owned().into() }
    }

    pub(crate) fn document(name: &str) -> Self {
        Self { store: Store::Documents, key: name.to_owned().into() }
    }

    pub(crate) fn row(key: &str) -> Self {
        Self { store: Store::Outbox, key: format!("{ROW_PREFIX}{key}").into() }
    }

    /// The key of the mutation, if it is the place of one.
    pub(crate) fn row_key(&self) -> Option<&str> {
        self.key.strip_prefix(ROW_PREFIX).filter(|_| self.store == Store::Outbox)
    }
}

/// What a transaction needs from storage.
#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    /// One text.
    One(Slot),
    /// Every text of a store.
    All(Store),
}

/// The texts that a transaction has read. A slot that is empty is left out.
#[derive(Debug, Default)]
pub struct Found(pub(crate) IndexMap<Slot, String>);

impl Found {
    /// Notes that `slot` holds `text`.
    pub fn insert(&mut self, slot: Slot, text: String) {
        self.0.insert(slot, text);
    }

    pub(crate) fn text(&self, slot: &Slot) -> Option<&str> {
        self.0.get(slot).map(String::as_str)
    }

    /// What cannot be read counts as absent.
    pub(crate) fn parse<T: DeserializeOwned>(&self, slot: &Slot) -> Option<T> {
        serde_json::from_str(self.text(slot)?).ok()
    }
}

/// A change that a transaction makes.
#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    /// Puts a text in a slot.
    Put(Slot, String),
    /// Empties a slot.
    Delete(Slot),
    /// Empties a store.
    Clear(Store),
}

impl Write {
    pub(crate) fn json(slot: Slot, value: &impl Serialize) -> Self {
        Self::Put(slot, serde_json::to_string(value).unwrap_or_default())
    }
}
