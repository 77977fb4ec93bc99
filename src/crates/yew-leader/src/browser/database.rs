//! Runs the protocol's transactions in IndexedDB.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gloo::{events::EventListener, utils::window};
use js_sys::{Array, Object, Promise, Reflect};
use leader_proto::{Decision, Found, Input, Read, Slot, StorageError, Store, Transaction, Write};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{IdbDatabase, IdbFactory, IdbRequest, IdbTransaction};

use super::{
    page::{Sink, error_name, wall_clock},
    sealing::SessionKey,
};

// These are standard, but web-sys marks `commit` as deprecated and durability as unstable.
#[wasm_bindgen]
extern "C" {
    type Committable;
    #[wasm_bindgen(method, catch)]
    fn commit(this: &Committable) -> Result<(), JsValue>;

    type Durable;
    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Durable,
        stores: &Array,
        mode: &str,
        options: &Object,
    ) -> Result<IdbTransaction, JsValue>;
}

pub(crate) struct Database {
    name: String,
    sink: Sink,
    session_key: SessionKey,
    has_asked_to_persist: Cell<bool>,
    open: RefCell<Option<Connection>>,
    opening: RefCell<Option<Promise>>,
    /// Transactions that have not been committed yet.
    undecided: RefCell<Vec<IdbTransaction>>,
    is_suspended: Cell<bool>,
}

struct Connection {
    database: IdbDatabase,
    _listeners: [EventListener; 2],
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
    pub(crate) fn new(name: &str, sink: Sink) -> Rc<Self> {
        Rc::new(Self {
            name: name.into(),
            sink,
            session_key: SessionKey::of(name),
            has_asked_to_persist: Cell::default(),
            open: RefCell::default(),
            opening: RefCell::default(),
            undecided: RefCell::default(),
            is_suspended: Cell::default(),
        })
    }

    pub(crate) fn is_available() -> bool {
        factory().is_ok()
    }

    /// Lets go of everything: a frozen page's open transaction would block every other tab.
    pub(crate) fn suspend(&self) {
        self.is_suspended.set(true);
        for transaction in self.undecided.take() {
            _ = transaction.abort();
        }
        self.open.take();
    }

    pub(crate) fn resume(&self) {
        self.is_suspended.set(false);
    }

    pub(crate) async fn run(
        self: &Rc<Self>,
        transaction: Transaction,
    ) -> Result<Decision, StorageError> {
        if transaction.is_irreplaceable() && !self.has_asked_to_persist.replace(true) {
            ask_to_persist();
        }
        self.try_run(transaction).await.map_err(|thrown| match error_name(&thrown) {
            name if name == "QuotaExceededError" => StorageError::Full,
            name => StorageError::Unavailable(name),
        })
    }

    async fn try_run(self: &Rc<Self>, transaction: Transaction) -> Result<Decision, JsValue> {
        // The browser closes a connection when site data is cleared, or for no reason that it gives.
        if let Ok(begun) = self.begin(&transaction) {
            return self.complete(begun, transaction).await;
        }
        JsFuture::from(self.opening()).await?;
        self.complete(self.begin(&transaction)?, transaction).await
    }

    /// Transactions share one attempt. A second would wait for the first one's upgrade, and the
    /// browser drops a page from the back/forward cache if anything waits for it.
    fn opening(self: &Rc<Self>) -> Promise {
        let database = self.clone();
        let connect = async move {
            let connected = database.connect().await;
            database.opening.take();
            connected.map(|()| JsValue::UNDEFINED)
        };
        self.opening.borrow_mut().get_or_insert_with(|| future_to_promise(connect)).clone()
    }

    fn begin(&self, transaction: &Transaction) -> Result<IdbTransaction, JsValue> {
        let mode = if transaction.only_reads() { "readonly" } else { "readwrite" };
        let stores = transaction.stores().into_iter().map(|store| JsValue::from(store.name()));
        let (options, durability) =
            (Object::new(), if transaction.must_reach_disk() { "strict" } else { "default" });
        Reflect::set(&options, &"durability".into(), &durability.into())?;
        let open = self.open.borrow();
        let database = &open.as_ref().ok_or("the page is suspended")?.database;
        database.unchecked_ref::<Durable>().transaction(&stores.collect(), mode, &options)
    }

    async fn complete(
        &self,
        begun: IdbTransaction,
        transaction: Transaction,
    ) -> Result<Decision, JsValue> {
        self.undecided.borrow_mut().push(begun.clone());
        let decided = decide(&begun, transaction, &self.session_key).await;
        self.undecided.borrow_mut().retain(|other| *other != begun);
        let decision = decided.inspect_err(|_| _ = begun.abort())?;
        let ended = Promise::new(&mut |resolve, reject| {
            begun.set_oncomplete(Some(&resolve));
            begun.set_onabort(Some(&reject));
        });
        // An explicit commit goes through even if this page stalls right after it.
        _ = begun.unchecked_ref::<Committable>().commit();
        JsFuture::from(ended)
            .await
            .map_err(|_| begun.error().map_or("AbortError".into(), JsValue::from))?;
        Ok(decision)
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
        let sink = self.sink.clone();
        let closed = EventListener::new(&database, "close", move |_| sink(Input::StorageClosed));
        let connection = Connection { database, _listeners: [yields, closed] };
        self.open.replace(Some(connection).filter(|_| !self.is_suspended.get()));
        Ok(())
    }
}

/// Or the browser may evict the database when space runs low. Plain HTTP has no way to ask.
fn ask_to_persist() {
    let storage = window().navigator().storage();
    if let Some(Ok(asked)) = storage.is_object().then(|| storage.persist()) {
        wasm_bindgen_futures::spawn_local(async { _ = JsFuture::from(asked).await });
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

async fn decide(
    begun: &IdbTransaction,
    transaction: Transaction,
    key: &SessionKey,
) -> Result<Decision, JsValue> {
    let mut found = Found::default();
    read(begun, transaction.reads(), key, &mut found).await?;
    read(begun, transaction.further_reads(&found), key, &mut found).await?;
    let (writes, decision) = transaction.decide(found, wall_clock());
    let store_of = |slot: &Slot| begun.object_store(slot.store.name());
    for write in writes {
        match write {
            Write::Put(slot, text) => {
                let text = if slot == Slot::TRANSIENT_SECRETS { key.seal(&text)? } else { text };
                store_of(&slot)?.put_with_key(&text.into(), &slot.key.as_ref().into())?
            }
            Write::Delete(slot) => {
                if slot == Slot::TRANSIENT_SECRETS {
                    key.forget();
                }
                store_of(&slot)?.delete(&slot.key.as_ref().into())?
            }
            Write::Clear(store) => begun.object_store(store.name())?.clear()?,
        };
    }
    Ok(decision)
}

async fn read(
    begun: &IdbTransaction,
    reads: Vec<Read>,
    key: &SessionKey,
    found: &mut Found,
) -> Result<(), JsValue> {
    let mut requests = Vec::new();
    for read in reads {
        match read {
            Read::One(slot) => {
                let request =
                    begun.object_store(slot.store.name())?.get(&slot.key.as_ref().into())?;
                requests.push((slot, request));
            }
            Read::All(store) => read_all(begun, store, found).await?,
        }
    }
    // Requests end in order, so the last one is the only one to wait for.
    if let Some((_, last)) = requests.last() {
        result(last).await?;
    }
    for (slot, request) in requests {
        let text = request.result()?.as_string();
        let text =
            if slot == Slot::TRANSIENT_SECRETS { text.and_then(|it| key.open(&it)) } else { text };
        if let Some(text) = text {
            found.insert(slot, text);
        }
    }
    Ok(())
}

async fn read_all(begun: &IdbTransaction, store: Store, found: &mut Found) -> Result<(), JsValue> {
    let objects = begun.object_store(store.name())?;
    let (keys, texts) = (objects.get_all_keys()?, objects.get_all()?);
    let texts: Array = result(&texts).await?.unchecked_into();
    for (key, text) in keys.result()?.unchecked_into::<Array>().iter().zip(texts.iter()) {
        if let Some((key, text)) = key.as_string().zip(text.as_string()) {
            found.insert(Slot { store, key: key.into() }, text);
        }
    }
    Ok(())
}

fn missing_stores(database: &IdbDatabase) -> impl Iterator<Item = &'static str> {
    Store::all().map(Store::name).filter(|store| !database.object_store_names().contains(store))
}
