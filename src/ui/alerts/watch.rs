//! Follows results in hidden tabs too, and reports what is wrong in them.

use std::cell::{Cell, RefCell};

use yew::prelude::*;

use crate::{
    browser::Subscription,
    coord::{Input, Observation, QueryState, Tab, Want},
    model::Millis,
    ui::{
        hooks::{results_of, use_service},
        service::Service,
    },
};

/// Other tabs may have reported something else meanwhile.
const REPEAT_AFTER: Millis = 30_000;

/// Keeps `wants` polled, and calls `changed` whenever their results change.
pub fn watch(
    service: &Service,
    wants: Vec<Want>,
    changed: impl Fn(&[QueryState]) + 'static,
) -> Subscription {
    let (read, seen) = (results_of(&wants), RefCell::new(None));
    let notify = move |tab: &Tab| {
        let results = read(tab);
        if seen.borrow().as_ref() != Some(&results) {
            changed(&results);
            seen.replace(Some(results));
        }
    };
    service.read(&notify);
    service.watch(wants, notify)
}

/// Whether the user has opted in. Unlike the other hooks, it renders a hidden tab too.
#[hook]
pub fn use_notices_enabled() -> bool {
    let service = use_service();
    let is_enabled = use_state_eq(|| service.read(Tab::notices_are_enabled));
    use_effect_with((service, is_enabled.setter()), |(service, is_enabled)| {
        let (is_enabled, seen) = (is_enabled.clone(), Cell::new(None));
        let notify = move |tab: &Tab| {
            if seen.replace(Some(tab.notices_are_enabled())) != seen.get() {
                is_enabled.set(tab.notices_are_enabled());
            }
        };
        service.read(&notify);
        let subscription = service.watch(Vec::new(), notify);
        move || drop(subscription)
    });
    *is_enabled
}

/// The id of each notice, and whether it is critical.
type Found = Vec<(String, bool)>;

/// Reports one topic. Most polls find what the last one did, and those cost no write.
pub struct Reporter {
    service: Service,
    last: RefCell<Option<(Millis, Found)>>,
}

impl Reporter {
    pub fn new(service: &Service) -> Self {
        Self { service: service.clone(), last: RefCell::default() }
    }

    pub fn report(&self, observation: Observation) {
        let notices = observation.notices.iter();
        let found: Vec<_> = notices.map(|notice| (notice.id.clone(), notice.is_critical)).collect();
        let is_known = self.last.borrow().as_ref().is_some_and(|(at, known)| {
            *known == found && (*at..at + REPEAT_AFTER).contains(&observation.as_of)
        });
        if !is_known {
            self.last.replace(Some((observation.as_of, found)));
            self.service.send_soon(Input::Observe(observation));
        }
    }
}
