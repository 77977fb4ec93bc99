//! What components ask of the driver: to be told of changes, and to have something stored.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use wasm_bindgen_futures::spawn_local;

use super::Driver;
use crate::{
    coord::{Draft, Input, News, OutboxCommand, RecordCommand, Tab, Want},
    model::Map,
};

type Done = Box<dyn FnOnce(Result<String, String>)>;

#[derive(Clone)]
enum Listener {
    WhileVisible(Rc<dyn Fn(&Tab)>),
    Always(Rc<dyn Fn(&Tab)>),
    News(Rc<dyn Fn(News)>),
}

#[derive(Default)]
pub(super) struct Clients {
    subscribers: RefCell<Map<u32, (Vec<Want>, Listener)>>,
    awaiting: RefCell<Map<u32, Done>>,
    last_id: Cell<u32>,
    wants_changed: Cell<bool>,
}

/// Keeps its queries polled, and its callback called, until it is dropped.
pub struct Subscription {
    driver: Weak<Driver>,
    id: u32,
}

impl Clients {
    fn next_id(&self) -> u32 {
        self.last_id.set(self.last_id.get().wrapping_add(1));
        self.last_id.get()
    }

    /// A copy, since a callback may subscribe.
    fn listeners(&self) -> Vec<Listener> {
        self.subscribers.borrow().values().map(|(_, listener)| listener.clone()).collect()
    }

    pub fn notify(&self, tab: &Tab, draws: bool) {
        for listener in self.listeners() {
            match listener {
                Listener::WhileVisible(notify) if draws => notify(tab),
                Listener::Always(notify) => notify(tab),
                _ => {}
            }
        }
    }

    pub fn tell(&self, news: &News) {
        for listener in self.listeners() {
            if let Listener::News(hear) = listener {
                hear(news.clone());
            }
        }
    }

    pub fn answer(&self, id: u32, answer: Result<String, String>) {
        let done = self.awaiting.borrow_mut().remove(&id);
        if let Some(done) = done {
            done(answer);
        }
    }
}

impl Driver {
    /// `notify` is called after every input while the tab is visible, and must send none itself.
    pub fn subscribe(&self, wants: Vec<Want>, notify: impl Fn(&Tab) + 'static) -> Subscription {
        self.listen(wants, Listener::WhileVisible(Rc::new(notify)))
    }

    /// The same, in a hidden tab too.
    pub fn watch(&self, wants: Vec<Want>, notify: impl Fn(&Tab) + 'static) -> Subscription {
        self.listen(wants, Listener::Always(Rc::new(notify)))
    }

    pub fn hear_news(&self, hear: impl Fn(News) + 'static) -> Subscription {
        self.listen(Vec::new(), Listener::News(Rc::new(hear)))
    }

    pub fn tell(&self, news: &News) {
        self.clients.tell(news);
    }

    /// `done` gets the action's key once it is stored, or why it is not.
    pub fn submit(&self, draft: Draft, done: impl FnOnce(Result<String, String>) + 'static) {
        self.send(Input::Outbox(OutboxCommand::Submit(self.expect(Box::new(done)), draft.into())));
    }

    /// `done` is called after the commit, with the body if one was asked for.
    pub fn record(
        &self,
        command: RecordCommand,
        done: impl FnOnce(Result<String, String>) + 'static,
    ) {
        self.send(Input::Record(self.expect(Box::new(done)), command));
    }

    /// For a subscriber's callback, which runs while the tab is being read.
    pub fn send_soon(&self, input: Input) {
        self.await_input(async { input });
    }

    fn expect(&self, done: Done) -> u32 {
        let id = self.clients.next_id();
        self.clients.awaiting.borrow_mut().insert(id, done);
        id
    }

    fn listen(&self, wants: Vec<Want>, listener: Listener) -> Subscription {
        let id = self.clients.next_id();
        self.announce_soon(&wants);
        self.clients.subscribers.borrow_mut().insert(id, (wants, listener));
        Subscription { driver: self.sink.0.clone(), id }
    }

    /// The panels of one render make one demand.
    fn announce_soon(&self, changed: &[Want]) {
        if changed.is_empty() || self.clients.wants_changed.replace(true) {
            return;
        }
        let driver = self.sink.0.clone();
        spawn_local(async move {
            let Some(driver) = driver.upgrade() else { return };
            let Clients { subscribers, wants_changed, .. } = &driver.clients;
            wants_changed.set(false);
            let wants =
                subscribers.borrow().values().flat_map(|(wants, _)| wants.clone()).collect();
            driver.send(Input::Want(wants));
        });
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let Some(driver) = self.driver.upgrade() else { return };
        let gone = driver.clients.subscribers.borrow_mut().remove(&self.id);
        driver.announce_soon(&gone.map(|(wants, _)| wants).unwrap_or_default());
    }
}
