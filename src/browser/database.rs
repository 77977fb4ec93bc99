//! Runs `coord`'s transactions in IndexedDB.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use gloo::{events::EventListener, utils::window};
use js_sys::{Array, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{IdbDatabase, IdbFactory, IdbRequest, IdbTransaction};

use super::{driver::Sink, error_name, sealing::SessionKey, wall_clock};
use crate::coord::{
    Input, Ticket,
    store::{Area, Fault, Outcome, Slot, Transaction, Write},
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

pub(super) struct Database {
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
    pub fn new(name: &str, sink: Sink) -> Rc<Self> {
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

    pub async fn run(
        self: &Rc<Self>,
        ticket: Ticket,
        transaction: Transaction,
    ) -> Result<Outcome, Fault> {
        if transaction.is_irreplaceable() && !self.has_asked_to_persist.replace(true) {
            ask_to_persist();
        }
        self.try_run(ticket, transaction).await.map_err(|thrown| match error_name(&thrown) {
            name if name == "QuotaExceededError" => Fault::Full,
            name => Fault::Unavailable(name),
        })
    }

    async fn try_run(
        self: &Rc<Self>,
        ticket: Ticket,
        transaction: Transaction,
    ) -> Result<Outcome, JsValue> {
        // The browser closes a connection when site data is cleared, or for no reason that it gives.
        if let Ok(begun) = self.begin(&transaction) {
            return self.complete(begun, ticket, transaction).await;
        }
        JsFuture::from(self.opening()).await?;
        self.complete(self.begin(&transaction)?, ticket, transaction).await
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
        let stores = transaction.areas().into_iter().map(|area| JsValue::from(area.word()));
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
        ticket: Ticket,
        transaction: Transaction,
    ) -> Result<Outcome, JsValue> {
        self.undecided.borrow_mut().push(begun.clone());
        let is_awaited = transaction.is_irreplaceable();
        let decided = decide(&begun, transaction, &self.session_key).await;
        self.undecided.borrow_mut().retain(|other| *other != begun);
        let outcome = decided.inspect_err(|_| _ = begun.abort())?;
        let ended = Promise::new(&mut |resolve, reject| {
            begun.set_oncomplete(Some(&resolve));
            begun.set_onabort(Some(&reject));
        });
        // An explicit commit goes through even if this page stalls right after it.
        _ = begun.unchecked_ref::<Committable>().commit();
        if is_awaited {
            self.sink.send(Input::Committing(ticket));
        }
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
        let sink = self.sink.clone();
        let closed =
            EventListener::new(&database, "close", move |_| sink.send(Input::StorageClosed));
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
) -> Result<Outcome, JsValue> {
    let locate = |slot: &Slot| {
        let (area, key) = slot.place();
        begun.object_store(area.word()).map(|store| (store, JsValue::from(key)))
    };
    let (slots, mut requests) = (transaction.reads(), Vec::new());
    for slot in &slots {
        requests.push(locate(slot).and_then(|(store, key)| store.get(&key))?);
    }
    // Requests end in order, so the last one is the only one to wait for.
    if let Some(last) = requests.last() {
        result(last).await?;
    }
    let found = requests.iter().zip(slots).map(|(request, slot)| {
        let text = request.result().ok()?.as_string()?;
        if slot == Slot::TransientSecrets { key.open(&text) } else { Some(text) }
    });
    let (writes, outcome) = transaction.decide(found.collect(), wall_clock());
    for mut write in writes {
        match &mut write {
            Write::Put(Slot::TransientSecrets, text) => *text = key.seal(text)?,
            Write::Delete(Slot::TransientSecrets) => key.forget(),
            _ => {}
        }
        match write {
            Write::Put(slot, text) => {
                locate(&slot).and_then(|(store, key)| store.put_with_key(&text.into(), &key))?
            }
            Write::Delete(slot) => locate(&slot).and_then(|(store, key)| store.delete(&key))?,
            Write::ClearCache => begun.object_store(Area::Cache.word())?.clear()?,
        };
    }
    Ok(outcome)
}

fn missing_stores(database: &IdbDatabase) -> impl Iterator<Item = &'static str> {
    Area::ALL
        .iter()
        .map(|area| area.word())
        .filter(|store| !database.object_store_names().contains(store))
}
