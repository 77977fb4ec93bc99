//! Who is to be told of a tab's changes, its events and the answers to its calls.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use indexmap::IndexMap;
use leader_proto::{Effect, Event, Subscription, Tab, Ticket};

#[derive(Clone)]
pub(crate) enum Listener {
    WhileVisible(Rc<dyn Fn(&Tab)>),
    Always(Rc<dyn Fn(&Tab)>),
    Events(Rc<dyn Fn(Event)>),
}

/// Is given the effect that answers a call.
pub(crate) type Done = Box<dyn FnOnce(Effect)>;

#[derive(Default)]
pub(crate) struct Listeners {
    all: RefCell<IndexMap<Ticket, (Vec<Subscription>, Listener)>>,
    awaiting: RefCell<IndexMap<Ticket, Done>>,
    last_ticket: Cell<Ticket>,
    is_closed: Cell<bool>,
}

impl Listeners {
    fn ticket(&self) -> Ticket {
        self.last_ticket.set(self.last_ticket.get().wrapping_add(1));
        self.last_ticket.get()
    }

    pub(crate) fn add(&self, subscriptions: Vec<Subscription>, listener: Listener) -> Ticket {
        let ticket = self.ticket();
        if !self.is_closed.get() {
            self.all.borrow_mut().insert(ticket, (subscriptions, listener));
        }
        ticket
    }

    /// Drops every callback, now and from now on. That ends the futures which wait for one, and
    /// which would otherwise keep the driver for ever.
    pub(crate) fn close(&self) {
        self.is_closed.set(true);
        self.all.take();
        self.awaiting.take();
    }

    /// Returns whether it had any subscription.
    pub(crate) fn remove(&self, ticket: Ticket) -> bool {
        let gone = self.all.borrow_mut().shift_remove(&ticket);
        gone.is_some_and(|(subscriptions, _)| !subscriptions.is_empty())
    }

    pub(crate) fn subscriptions(&self) -> Vec<Subscription> {
        self.all.borrow().values().flat_map(|(subscriptions, _)| subscriptions.clone()).collect()
    }

    /// A copy, since a callback may add or remove one.
    fn copy(&self) -> Vec<Listener> {
        self.all.borrow().values().map(|(_, listener)| listener.clone()).collect()
    }

    pub(crate) fn notify(&self, tab: &Tab, draws: bool) {
        for listener in self.copy() {
            match listener {
                Listener::WhileVisible(notify) if draws => notify(tab),
                Listener::Always(notify) => notify(tab),
                _ => {}
            }
        }
    }

    pub(crate) fn tell(&self, event: &Event) {
        for listener in self.copy() {
            if let Listener::Events(hear) = listener {
                hear(event.clone());
            }
        }
    }

    pub(crate) fn expect(&self, done: Done) -> Ticket {
        let ticket = self.ticket();
        if !self.is_closed.get() {
            self.awaiting.borrow_mut().insert(ticket, done);
        }
        ticket
    }

    pub(crate) fn answer(&self, ticket: Ticket, answer: Effect) {
        let done = self.awaiting.borrow_mut().swap_remove(&ticket);
        if let Some(done) = done {
            done(answer);
        }
    }
}
