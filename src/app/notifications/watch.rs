//! Follows results in hidden tabs too, and reports what is wrong in them.

use std::cell::{Cell, RefCell};

use yew::prelude::*;
use yew_leader::{
    ClientHandle, Duration, ListenerGuard, Observation, QueryState, Subscription, Tab, WallTime,
    secs, use_client,
};

/// Other tabs may have reported something else meanwhile.
const REPEAT_AFTER: Duration = secs(30);

/// Keeps `subscriptions` polled, and calls `changed` whenever their results change.
pub fn watch(
    client: &ClientHandle,
    subscriptions: Vec<Subscription>,
    changed: impl Fn(&[QueryState]) + 'static,
) -> ListenerGuard {
    let (read, seen) = (client.read(|tab| tab.reader(&subscriptions)), RefCell::new(None));
    let notify = move |tab: &Tab| {
        let results = read(tab);
        if seen.borrow().as_ref() != Some(&results) {
            changed(&results);
            seen.replace(Some(results));
        }
    };
    client.read(&notify);
    client.watch(subscriptions, notify)
}

/// Whether the user has opted in. Unlike the other hooks, it renders a hidden tab too.
#[hook]
pub fn use_notices_enabled() -> bool {
    let client = use_client();
    let is_enabled = use_state_eq(|| client.read(Tab::notices_are_enabled));
    use_effect_with((client, is_enabled.setter()), |(client, is_enabled)| {
        let (is_enabled, seen) = (is_enabled.clone(), Cell::new(None));
        let notify = move |tab: &Tab| {
            if seen.replace(Some(tab.notices_are_enabled())) != seen.get() {
                is_enabled.set(tab.notices_are_enabled());
            }
        };
        client.read(&notify);
        let subscription = client.watch(Vec::new(), notify);
        move || drop(subscription)
    });
    *is_enabled
}

/// The id of each notice, and whether it is critical.
type Found = Vec<(String, bool)>;

/// Reports one topic. Most polls find what the last one did, and those cost no write.
pub struct Reporter {
    client: ClientHandle,
    last: RefCell<Option<(WallTime, Found)>>,
}

impl Reporter {
    pub fn new(client: &ClientHandle) -> Self {
        Self { client: client.clone(), last: RefCell::default() }
    }

    pub fn report(&self, observation: Observation) {
        let notices = observation.notices.iter();
        let found: Vec<_> = notices.map(|notice| (notice.id.clone(), notice.is_critical)).collect();
        let is_known = self.last.borrow().as_ref().is_some_and(|(at, known)| {
            *known == found && (*at..*at + REPEAT_AFTER).contains(&observation.as_of)
        });
        if !is_known {
            self.last.replace(Some((observation.as_of, found)));
            self.client.observe(observation);
        }
    }
}
