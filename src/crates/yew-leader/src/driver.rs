//! Connects one tab's state machine to the browser.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use gloo::events::EventListener;
use indexmap::IndexMap;
use leader_proto::{
    Capabilities, ConnectionEvent, Effect, Input, Lifecycle, LockEvent, LockRequest,
    MAX_REPLY_BYTES, Request, Setup, Tab, TabId, Ticket, Transport,
};
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortController, AbortSignal};

use crate::{
    browser::{
        channel::Channel,
        database::Database,
        fetch::{check_health, fetch},
        lifecycle, locks,
        page::{Sink, error_name, now, random},
        run,
        stream::{Socket, read_events},
        timer::Timer,
    },
    client::{ClientBuilder, Interceptor},
    listeners::Listeners,
};

pub(crate) struct Driver {
    pub listeners: Listeners,
    me: Weak<Self>,
    tab: RefCell<Tab>,
    id: TabId,
    /// Of the lock, the channel and the database. It has no version, or two builds would both lead.
    name: String,
    sink: Sink,
    interceptor: Interceptor,
    timer: Timer,
    channel: RefCell<Option<Channel>>,
    database: Rc<Database>,
    locks: RefCell<IndexMap<Ticket, locks::Hold>>,
    requests: RefCell<IndexMap<Ticket, AbortController>>,
    sockets: RefCell<IndexMap<Ticket, Socket>>,
    is_running: Cell<bool>,
    is_visible: Cell<bool>,
    subscriptions_changed: Cell<bool>,
    page_events: RefCell<Vec<EventListener>>,
}

impl Driver {
    pub(crate) fn start(client: ClientBuilder) -> Rc<Self> {
        let ClientBuilder { name, registry, cache_buster, release, timings, interceptor } = client;
        let driver = Rc::new_cyclic(|me: &Weak<Self>| {
            let driver = me.clone();
            let sink: Sink = Rc::new(move |input| _ = driver.upgrade().map(|it| it.send(input)));
            // Made anew at each load: a duplicated tab would inherit anything stored.
            let id = TabId(random());
            let (timer, channel) = (Timer::new(sink.clone()), Channel::open(&name, id, &sink));
            let capabilities = Capabilities {
                locks: locks::are_available(),
                channel: channel.is_some(),
                storage: Database::is_available(),
                worker: timer.has_worker(),
            };
            let (lifecycle, (run, hands_on_run)) = (lifecycle::current(), run::join(&name));
            let seed = random();
            let setup = Setup {
                id,
                seed,
                run,
                cache_buster,
                release,
                capabilities,
                lifecycle,
                timings,
                registry,
            };
            Self {
                listeners: Listeners::default(),
                me: me.clone(),
                tab: Tab::new(setup, now()).into(),
                id,
                interceptor,
                timer,
                channel: channel.into(),
                database: Database::new(&name, sink.clone()),
                name,
                locks: RefCell::default(),
                requests: RefCell::default(),
                sockets: RefCell::default(),
                is_running: true.into(),
                is_visible: lifecycle.is_visible().into(),
                subscriptions_changed: false.into(),
                page_events: RefCell::new(
                    lifecycle::watch(&sink).into_iter().chain([hands_on_run]).collect(),
                ),
                sink,
            }
        });
        driver.send(lifecycle::online());
        driver
    }

    /// Leaves the election for good, whoever still holds the driver.
    pub(crate) fn stop(&self) {
        self.page_events.take();
        self.send(Input::Lifecycle(Lifecycle::Closing));
        self.listeners.close();
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Tab) -> T) -> T {
        read(&self.tab.borrow())
    }

    pub(crate) fn send(&self, input: Input) {
        if self.tab.try_borrow_mut().is_ok() {
            return self.handle(input);
        }
        // A listener is reading the tab. The input waits only once: after a panic the tab stays
        // borrowed, and waiting again would hang the page.
        let driver = self.me.clone();
        spawn_local(async move { _ = driver.upgrade().map(|driver| driver.handle(input)) });
    }

    fn handle(&self, input: Input) {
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
            Some(delay) => self.timer.fire_within(delay, now.monotonic),
            None => {}
        }
        self.read(|tab| self.listeners.notify(tab, draws));
    }

    /// The components of one render make one demand.
    pub(crate) fn resubscribe_soon(&self) {
        if !self.subscriptions_changed.replace(true) {
            let driver = self.me.clone();
            spawn_local(async move { _ = driver.upgrade().map(|driver| driver.resubscribe()) });
        }
    }

    pub(crate) fn resubscribe(&self) {
        if self.subscriptions_changed.replace(false) {
            self.send(Input::Subscribe(self.listeners.subscriptions()));
        }
    }

    fn carry_out(&self, effect: Effect) {
        match effect {
            Effect::Send(to, packet) => {
                let sent = self.channel.borrow().as_ref().map(|channel| channel.send(to, packet));
                if let Some(Err(_)) = sent {
                    self.send(Input::UnsentMessage);
                }
            }
            Effect::Lock(ticket, request) => {
                self.lock(ticket, self.name.clone(), request, Input::Lock)
            }
            Effect::ShortLock(ticket, name, request) => {
                self.lock(ticket, format!("{}:{name}", self.name), request, Input::ShortLock)
            }
            Effect::Store(ticket, transaction) => {
                let database = self.database.clone();
                self.await_input(
                    async move { Input::Stored(ticket, database.run(transaction).await) },
                );
            }
            Effect::Fetch(ticket, mut request) => {
                (self.interceptor.0)(&mut request);
                self.abortable(ticket, async move |signal| {
                    Input::Fetched(ticket, fetch(&request, MAX_REPLY_BYTES, signal.as_ref()).await)
                })
            }
            Effect::CheckHealth(ticket, url) => self.abortable(ticket, async move |signal| {
                Input::HealthChecked(ticket, check_health(&url, signal.as_ref()).await)
            }),
            Effect::Connect(ticket, request, transport) => self.connect(ticket, request, transport),
            Effect::Abort(ticket) => {
                self.sockets.borrow_mut().swap_remove(&ticket);
                if let Some(controller) = self.requests.borrow_mut().swap_remove(&ticket) {
                    controller.abort();
                }
            }
            Effect::Submitted(ticket, _) | Effect::DocumentDone(ticket, _) => {
                self.listeners.answer(ticket, effect)
            }
            Effect::Tell(event) => self.listeners.tell(&event),
            Effect::Erase => {}
        }
    }

    fn await_input(&self, input: impl Future<Output = Input> + 'static) {
        let sink = self.sink.clone();
        spawn_local(async move { sink(input.await) });
    }

    fn lock(
        &self,
        ticket: Ticket,
        name: String,
        request: LockRequest,
        input: fn(Ticket, LockEvent) -> Input,
    ) {
        match request {
            LockRequest::Queue | LockRequest::Try | LockRequest::Steal => {
                let sink = self.sink.clone();
                let tell = Rc::new(move |event| sink(input(ticket, event)));
                self.locks.borrow_mut().insert(ticket, locks::Hold::request(&name, request, tell));
            }
            LockRequest::Release => _ = self.locks.borrow_mut().swap_remove(&ticket),
            LockRequest::Confirm => {
                let is_held = locks::is_held_here(name, format!("{}:{}", self.name, self.id));
                self.await_input(async move {
                    let event = match is_held.await {
                        Ok(true) => LockEvent::Confirmed,
                        Ok(false) => LockEvent::Lost,
                        Err(thrown) => LockEvent::Failed(error_name(&thrown)),
                    };
                    input(ticket, event)
                });
            }
        }
    }

    fn connect(&self, ticket: Ticket, mut request: Request, transport: Transport) {
        (self.interceptor.0)(&mut request);
        let sink = self.sink.clone();
        let tell = Rc::new(move |event| sink(Input::Connection(ticket, event)));
        let Transport::WebSocket { subscription, .. } = transport else {
            return self.abortable(ticket, async move |signal| {
                Input::Connection(ticket, read_events(&request, signal.as_ref(), tell).await)
            });
        };
        match Socket::open(&request.url, subscription, tell) {
            Ok(socket) => _ = self.sockets.borrow_mut().insert(ticket, socket),
            Err(error) => self.await_input(async move {
                Input::Connection(ticket, ConnectionEvent::Closed(error))
            }),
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
        let driver = self.me.clone();
        self.await_input(async move {
            let answer = request(signal).await;
            if let Some(driver) = driver.upgrade() {
                driver.requests.borrow_mut().swap_remove(&ticket);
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
}
