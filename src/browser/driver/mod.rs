//! Connects one tab's state machine to the browser.

mod clients;

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use gloo::{events::EventListener, utils::window};
use js_sys::{JSON, Object, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortController, AbortSignal};

use super::{
    alarm::Alarm, channel::Channel, database::Database, error_name, fetch, lifecycle, locks, now,
    random, run,
};
use crate::{
    coord::{
        Capabilities, Effect, Input, LockEvent, LockRequest, PROTOCOL, Release, Setup, Tab, TabId,
        Ticket,
    },
    model::{Map, PresenceTimings, Source},
    source::MAX_REPLY_BYTES,
};
use clients::Clients;
pub use clients::Subscription;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Tabs that share it share a leader.
    pub namespace: String,
    pub sources: Vec<Source>,
    pub timings: PresenceTimings,
    pub release: Release,
}

/// Where the browser's events go. It does nothing once the driver is gone.
#[derive(Clone)]
pub(super) struct Sink(Weak<Driver>);

impl Sink {
    pub fn send(&self, input: Input) {
        if let Some(driver) = self.0.upgrade() {
            driver.send(input);
        }
    }
}

pub struct Driver {
    tab: RefCell<Tab>,
    id: TabId,
    /// Of the lock, the channel and the database. It has no version, or two builds would both lead.
    name: String,
    sink: Sink,
    alarm: Alarm,
    channel: RefCell<Option<Channel>>,
    database: Rc<Database>,
    locks: RefCell<Map<Ticket, locks::Hold>>,
    requests: RefCell<Map<Ticket, AbortController>>,
    clients: Clients,
    is_running: Cell<bool>,
    is_visible: Cell<bool>,
    _listeners: Vec<EventListener>,
}

impl Driver {
    pub fn start(options: Options) -> Rc<Self> {
        let driver = Rc::new_cyclic(|driver| {
            let sink = Sink(driver.clone());
            // Made anew at each load: a duplicated tab would inherit anything stored.
            let (id, name) = (TabId(random()), format!("lookout:{}", options.namespace));
            let (alarm, channel) = (Alarm::new(sink.clone()), Channel::open(&name, id, &sink));
            let capabilities = Capabilities {
                locks: locks::are_available(),
                channel: channel.is_some(),
                storage: Database::is_available(),
                worker: alarm.has_worker(),
            };
            let Options { sources, timings, release, .. } = options;
            let (lifecycle, (run, hands_on_run)) = (lifecycle::current(), run::join(&name));
            let setup = Setup {
                id,
                seed: random(),
                run,
                protocol: PROTOCOL,
                release,
                capabilities,
                lifecycle,
                timings,
                sources,
            };
            Self {
                tab: Tab::new(setup, now()).into(),
                id,
                alarm,
                channel: channel.into(),
                database: Database::new(&name, sink.clone()),
                name,
                locks: RefCell::default(),
                requests: RefCell::default(),
                clients: Clients::default(),
                is_running: true.into(),
                is_visible: lifecycle.is_visible().into(),
                _listeners: lifecycle::watch(&sink).into_iter().chain([hands_on_run]).collect(),
                sink,
            }
        });
        driver.send(lifecycle::online());
        driver.publish_snapshot();
        driver
    }

    pub fn read<T>(&self, read: impl FnOnce(&Tab) -> T) -> T {
        read(&self.tab.borrow())
    }

    pub fn send(&self, input: Input) {
        if let Input::Lifecycle(lifecycle) = input {
            self.is_visible.set(lifecycle.is_visible());
            if !self.is_running.replace(lifecycle.is_running()) && lifecycle.is_running() {
                self.resume();
            }
        }
        let now = now();
        self.tab.borrow_mut().handle(now, input);
        // Nobody sees a hidden tab, so it does not draw. Becoming visible is an input as well.
        let mut draws = self.is_visible.get();
        // The borrow ends before each effect, since one may send an input of its own.
        while let Some(effect) = { self.tab.borrow_mut().next_effect() } {
            draws |= matches!(effect, Effect::Erase);
            self.carry_out(effect);
        }
        match self.read(Tab::sleep_for) {
            _ if !self.is_running.get() => self.suspend(),
            Some(delay) => self.alarm.ring_within(delay, now.monotonic),
            None => {}
        }
        self.read(|tab| self.clients.notify(tab, draws));
    }

    fn carry_out(&self, effect: Effect) {
        match effect {
            Effect::Send(to, envelope) => {
                let sent =
                    self.channel.borrow().as_ref().map(|channel| channel.send(to, &envelope));
                if let Some(Err(_)) = sent {
                    self.sink.send(Input::UnsentMessage);
                }
            }
            Effect::Lock(ticket, request) => {
                self.use_lock(ticket, self.name.clone(), request, Input::Lock)
            }
            Effect::ShortLock(ticket, name, request) => {
                self.use_lock(ticket, format!("{}:{name}", self.name), request, Input::ShortLock)
            }
            Effect::Store(ticket, transaction) => {
                let database = self.database.clone();
                self.await_input(async move {
                    Input::Stored(ticket, database.run(ticket, transaction).await)
                });
            }
            Effect::Fetch(ticket, request) => self.abortable(ticket, async move |signal| {
                Input::Fetched(
                    ticket,
                    fetch::send(&request, MAX_REPLY_BYTES, signal.as_ref()).await,
                )
            }),
            Effect::Probe(ticket, url) => self.abortable(ticket, async move |signal| {
                Input::Probed(ticket, fetch::probe(&url, signal.as_ref()).await)
            }),
            Effect::Abort(ticket) => {
                if let Some(controller) = self.requests.borrow_mut().remove(&ticket) {
                    controller.abort();
                }
            }
            Effect::Answer(id, answer) => self.clients.answer(id, answer),
            Effect::Tell(news) => self.clients.tell(&news),
            Effect::Erase => {}
        }
    }

    fn await_input(&self, input: impl Future<Output = Input> + 'static) {
        let sink = self.sink.clone();
        spawn_local(async move { sink.send(input.await) });
    }

    fn use_lock(
        &self,
        ticket: Ticket,
        name: String,
        request: LockRequest,
        input: fn(Ticket, LockEvent) -> Input,
    ) {
        match request {
            LockRequest::Queue | LockRequest::Try | LockRequest::Steal => {
                let sink = self.sink.clone();
                let tell = Rc::new(move |event| sink.send(input(ticket, event)));
                self.locks.borrow_mut().insert(ticket, locks::Hold::request(&name, request, tell));
            }
            LockRequest::Release => _ = self.locks.borrow_mut().remove(&ticket),
            LockRequest::Confirm => {
                let is_held = locks::is_held_here(name, format!("{}:{}", self.name, self.id));
                self.await_input(async move {
                    input(
                        ticket,
                        match is_held.await {
                            Ok(true) => LockEvent::Confirmed,
                            Ok(false) => LockEvent::Lost,
                            Err(thrown) => LockEvent::Failed(error_name(&thrown)),
                        },
                    )
                });
            }
        }
    }

    fn abortable(
        &self,
        ticket: Ticket,
        request: impl AsyncFnOnce(Option<AbortSignal>) -> Input + 'static,
    ) {
        let controller = AbortController::new().ok();
        let signal = controller.as_ref().map(AbortController::signal);
        if let Some(controller) = controller {
            self.requests.borrow_mut().insert(ticket, controller);
        }
        let driver = self.sink.0.clone();
        self.await_input(async move {
            let answer = request(signal).await;
            if let Some(driver) = driver.upgrade() {
                driver.requests.borrow_mut().remove(&ticket);
            }
            answer
        });
    }

    fn suspend(&self) {
        // A message to a page in the back/forward cache would evict it.
        self.channel.take();
        // After the last transaction, which was queued the same way, has begun.
        let database = self.database.clone();
        spawn_local(async move { database.suspend() });
    }

    fn resume(&self) {
        self.channel.replace(Channel::open(&self.name, self.id, &self.sink));
        let database = self.database.clone();
        spawn_local(async move { database.resume() });
        self.await_input(async { lifecycle::online() });
    }

    /// Sets `window.lookout.snapshot`.
    fn publish_snapshot(&self) {
        let driver = self.sink.0.clone();
        let snapshot = Closure::<dyn Fn() -> JsValue>::new(move || {
            let text = driver
                .upgrade()
                .and_then(|driver| serde_json::to_string(&driver.read(Tab::snapshot)).ok());
            text.and_then(|text| JSON::parse(&text).ok()).unwrap_or(JsValue::NULL)
        });
        let lookout = Object::new();
        _ = Reflect::set(&lookout, &"snapshot".into(), &snapshot.into_js_value());
        _ = Reflect::set(&window(), &"lookout".into(), &Object::freeze(&lookout));
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.send(Input::Lifecycle(crate::coord::Lifecycle::Closing));
    }
}
