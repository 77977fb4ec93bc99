//! Runs `coord`'s transactions in IndexedDB.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gloo::events::EventListener;
use indexed_db_futures::{
    Build, BuildPrimitive,
    database::Database as Connection,
    error::{Error, OpenDbError},
    internals::SystemRepr,
    query_source::QuerySource,
    transaction::TransactionMode,
};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{IdbDatabase, IdbTransaction};

use super::wall_clock;
use crate::coord::store::{Fault, Outcome, Slot, Transaction, Write};

const META: &str = "meta";
const CACHE: &str = "cache";
const STORES: [&str; 2] = [META, CACHE];

pub(super) struct Database {
    name: String,
    open: RefCell<Option<(Connection, EventListener)>>,
    /// Transactions that have not been committed yet.
    undecided: RefCell<Vec<IdbTransaction>>,
    is_suspended: Cell<bool>,
}

impl Database {
    pub fn new(name: &str) -> Rc<Self> {
        Rc::new(Self {
            name: name.into(),
            open: RefCell::default(),
            undecided: RefCell::default(),
            is_suspended: Cell::default(),
        })
    }

    pub fn is_available() -> bool {
        js_sys::Reflect::get(&js_sys::global(), &"indexedDB".into())
            .is_ok_and(|factory| factory.is_object())
    }

    /// Lets go of everything: a frozen page's open transaction would block every other tab.
    pub fn suspend(&self) {
        self.is_suspended.set(true);
        for transaction in self.undecided.take() {
            _ = transaction.abort();
        }
        self.close();
    }

    pub fn resume(&self) {
        self.is_suspended.set(false);
    }

    pub async fn run(&self, transaction: Transaction) -> Result<Outcome, Fault> {
        let mode = match transaction {
            Transaction::Read(_) => TransactionMode::Readonly,
            _ => TransactionMode::Readwrite,
        };
        // The browser closes a connection when site data is cleared, or for no reason that it gives.
        let known = self.open.borrow().as_ref().map(|(connection, _)| connection.clone());
        let reopened;
        let begun = match known
            .as_ref()
            .and_then(|known| known.transaction(STORES).with_mode(mode).build().ok())
        {
            Some(begun) => begun,
            None => {
                reopened = self.connect().await?;
                reopened.transaction(STORES).with_mode(mode).build().map_err(fault)?
            }
        };
        let raw: IdbTransaction = begun.as_sys().clone().unchecked_into();
        self.undecided.borrow_mut().push(raw.clone());
        let decided = decide(&begun, transaction).await;
        self.undecided.borrow_mut().retain(|other| *other != raw);
        let outcome = decided.map_err(fault)?;
        // An explicit commit goes through even if this page stalls right after it.
        let committed = begun.commit().await;
        committed.map_err(|error| {
            raw.error().map_or_else(|| fault(error), |cause| named(&cause.name()))
        })?;
        Ok(outcome)
    }

    /// Opens whichever version is there, so that a build still works after a rollback.
    async fn connect(&self) -> Result<Connection, Fault> {
        if !Self::is_available() {
            return Err(named("IndexedDB is missing or denied"));
        }
        let request = || {
            Connection::open(&self.name)
                .with_on_upgrade_needed(|_, connection| create_stores(&connection))
        };
        let mut connection = request().await.map_err(open_fault)?;
        if missing_stores(&connection).next().is_some() {
            let version = connection.version() + 1.0;
            connection.close();
            connection = request().with_version(version).await.map_err(open_fault)?;
        }
        if self.is_suspended.get() {
            connection.close();
            return Err(named("the page is suspended"));
        }
        let raw: IdbDatabase = connection.as_sys().clone().unchecked_into();
        // Never blocks another tab's upgrade.
        let yields = EventListener::new(&raw.clone(), "versionchange", move |_| raw.close());
        self.close();
        self.open.replace(Some((connection.clone(), yields)));
        Ok(connection)
    }

    /// Transactions that have begun still run to their end.
    fn close(&self) {
        if let Some((connection, _)) = self.open.take() {
            connection.close();
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}

async fn decide(
    begun: &indexed_db_futures::transaction::Transaction<'_>,
    transaction: Transaction,
) -> Result<Outcome, Error> {
    let mut requests = Vec::new();
    for slot in transaction.reads() {
        let (store, key) = locate(&slot);
        requests.push(begun.object_store(store)?.get::<JsValue, _, _>(key).primitive()?);
    }
    let mut found = Vec::new();
    for request in requests {
        found.push(request.await?.and_then(|value| value.as_string()));
    }
    let (writes, outcome) = transaction.decide(found, wall_clock());
    for write in writes {
        match write {
            Write::Put(slot, text) => {
                let (store, key) = locate(&slot);
                drop(
                    begun
                        .object_store(store)?
                        .put(text)
                        .with_key(key)
                        .without_key_type()
                        .primitive()?,
                );
            }
            Write::Delete(slot) => {
                let (store, key) = locate(&slot);
                drop(begun.object_store(store)?.delete(key).primitive()?);
            }
            Write::ClearCache => drop(begun.object_store(CACHE)?.clear()?),
        }
    }
    Ok(outcome)
}

fn locate(slot: &Slot) -> (&'static str, String) {
    match slot {
        Slot::Term => (META, "term".into()),
        Slot::Vacated => (META, "vacated".into()),
        Slot::Index => (META, "index".into()),
        Slot::Presence => (META, "presence".into()),
        Slot::Cache(key) => (CACHE, key.as_str().into()),
    }
}

fn missing_stores(connection: &Connection) -> impl Iterator<Item = &'static str> {
    STORES.into_iter().filter(|store| !connection.object_store_names().any(|name| name == *store))
}

fn create_stores(connection: &Connection) -> Result<(), Error> {
    missing_stores(connection)
        .try_for_each(|store| connection.create_object_store(store).build().map(drop))
}

fn fault(error: Error) -> Fault {
    match error {
        Error::DomException(thrown) => named(&thrown.as_sys().name()),
        other => named(&other.to_string()),
    }
}

fn open_fault(error: OpenDbError) -> Fault {
    match error {
        OpenDbError::Base(error) => fault(error),
        other => named(&other.to_string()),
    }
}

fn named(cause: &str) -> Fault {
    if cause == "QuotaExceededError" { Fault::Full } else { Fault::Unavailable(cause.into()) }
}
