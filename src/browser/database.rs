//! Runs `coord`'s transactions in IndexedDB.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gloo::{events::EventListener, utils::window};
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbFactory, IdbRequest, IdbTransaction, IdbTransactionMode};

use super::{error_name, wall_clock};
use crate::coord::store::{Fault, Outcome, Slot, Transaction, Write};

const META: &str = "meta";
const CACHE: &str = "cache";
const STORES: [&str; 2] = [META, CACHE];

// web-sys marks its binding of this standard method as deprecated.
#[wasm_bindgen]
extern "C" {
    type Committable;
    #[wasm_bindgen(method, catch)]
    fn commit(this: &Committable) -> Result<(), JsValue>;
}

pub(super) struct Database {
    name: String,
    open: RefCell<Option<Connection>>,
    /// Transactions that have not been committed yet.
    undecided: RefCell<Vec<IdbTransaction>>,
    is_suspended: Cell<bool>,
}

struct Connection {
    database: IdbDatabase,
    _yields_to_upgrades: EventListener,
}

impl Drop for Connection {
    /// Transactions that have begun still run to their end.
    fn drop(&mut self) {
        self.database.close();
    }
}

fn factory() -> Result<IdbFactory, JsValue> {
    window().indexed_db()?.ok_or_else(|| "IndexedDB is missing".into())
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
        factory().is_ok()
    }

    /// Lets go of everything: a frozen page's open transaction would block every other tab.
    pub fn suspend(&self) {
        self.is_suspended.set(true);
        for transaction in self.undecided.take() {
            _ = transaction.abort();
        }
        self.open.take();
    }

    pub fn resume(&self) {
        self.is_suspended.set(false);
    }

    pub async fn run(&self, transaction: Transaction) -> Result<Outcome, Fault> {
        self.try_run(transaction).await.map_err(|thrown| match error_name(&thrown) {
            name if name == "QuotaExceededError" => Fault::Full,
            name => Fault::Unavailable(name),
        })
    }

    async fn try_run(&self, transaction: Transaction) -> Result<Outcome, JsValue> {
        // The browser closes a connection when site data is cleared, or for no reason that it gives.
        if let Ok(begun) = self.begin(&transaction) {
            return self.complete(begun, transaction).await;
        }
        self.connect().await?;
        self.complete(self.begin(&transaction)?, transaction).await
    }

    fn begin(&self, transaction: &Transaction) -> Result<IdbTransaction, JsValue> {
        let mode = match transaction {
            Transaction::Read(_) => IdbTransactionMode::Readonly,
            _ => IdbTransactionMode::Readwrite,
        };
        let stores: Array = STORES.into_iter().map(JsValue::from).collect();
        let open = self.open.borrow();
        open.as_ref()
            .ok_or("the page is suspended")?
            .database
            .transaction_with_str_sequence_and_mode(&stores, mode)
    }

    async fn complete(
        &self,
        begun: IdbTransaction,
        transaction: Transaction,
    ) -> Result<Outcome, JsValue> {
        self.undecided.borrow_mut().push(begun.clone());
        let decided = decide(&begun, transaction).await;
        self.undecided.borrow_mut().retain(|other| *other != begun);
        let outcome = decided.inspect_err(|_| _ = begun.abort())?;
        let ended = Promise::new(&mut |resolve, reject| {
            begun.set_oncomplete(Some(&resolve));
            begun.set_onabort(Some(&reject));
        });
        // An explicit commit goes through even if this page stalls right after it.
        _ = begun.unchecked_ref::<Committable>().commit();
        JsFuture::from(ended)
            .await
            .map_err(|_| begun.error().map_or("AbortError".into(), JsValue::from))?;
        Ok(outcome)
    }

    /// Opens whichever version is there, so that a build still works after a rollback.
    async fn connect(&self) -> Result<(), JsValue> {
        let mut request = factory()?.open(&self.name)?;
        let database = loop {
            let upgrading = request.clone();
            let _creates = EventListener::new(&request, "upgradeneeded", move |_| {
                if let Ok(database) = upgrading.result().map(JsValue::unchecked_into::<IdbDatabase>)
                {
                    missing_stores(&database)
                        .for_each(|store| _ = database.create_object_store(store));
                }
            });
            let database: IdbDatabase = result(&request).await?.unchecked_into();
            if missing_stores(&database).next().is_none() {
                break database;
            }
            database.close();
            request = factory()?.open_with_f64(&self.name, database.version() + 1.0)?;
        };
        let upgraded = database.clone();
        let yields = EventListener::new(&database, "versionchange", move |_| upgraded.close());
        let connection = Connection { database, _yields_to_upgrades: yields };
        self.open.replace(Some(connection).filter(|_| !self.is_suspended.get()));
        Ok(())
    }
}

async fn result(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let ended = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    match JsFuture::from(ended).await {
        Ok(_) => request.result(),
        Err(_) => Err(request.error()?.into()),
    }
}

async fn decide(begun: &IdbTransaction, transaction: Transaction) -> Result<Outcome, JsValue> {
    let locate = |slot: &Slot| {
        let (store, key) = match slot {
            Slot::Term => (META, "term"),
            Slot::Vacated => (META, "vacated"),
            Slot::Index => (META, "index"),
            Slot::Presence => (META, "presence"),
            Slot::Cache(key) => (CACHE, key.as_str()),
        };
        begun.object_store(store).map(|store| (store, JsValue::from(key)))
    };
    let mut requests = Vec::new();
    for slot in transaction.reads() {
        requests.push(locate(&slot).and_then(|(store, key)| store.get(&key))?);
    }
    // Requests end in order, so the last one is the only one to wait for.
    if let Some(last) = requests.last() {
        result(last).await?;
    }
    let found = requests.iter().map(|request| request.result().ok()?.as_string()).collect();
    let (writes, outcome) = transaction.decide(found, wall_clock());
    for write in writes {
        match write {
            Write::Put(slot, text) => {
                locate(&slot).and_then(|(store, key)| store.put_with_key(&text.into(), &key))?
            }
            Write::Delete(slot) => locate(&slot).and_then(|(store, key)| store.delete(&key))?,
            Write::ClearCache => begun.object_store(CACHE)?.clear()?,
        };
    }
    Ok(outcome)
}

fn missing_stores(database: &IdbDatabase) -> impl Iterator<Item = &'static str> {
    STORES.into_iter().filter(|store| !database.object_store_names().contains(store))
}
