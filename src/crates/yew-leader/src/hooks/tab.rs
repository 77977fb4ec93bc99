//! The hooks that read a tab's state, and the one that all others are made of.

use std::rc::Rc;

use leader_proto::{Event, Leadership, OutboxState, Presence, Subscription, Tab};
use yew::prelude::*;
use yew_hooks::use_latest;

use crate::{handle::ClientHandle, listeners::Listener};

/// The running client, for what a component does in answer to a click or in a task.
///
/// # Panics
///
/// Like every hook of this crate, if there is no [`LeaderElection`](crate::LeaderElection) above.
#[hook]
pub fn use_client() -> ClientHandle {
    use_context().expect("this hook needs a <LeaderElection> above it")
}

/// What `select` makes of the tab. The component renders again whenever that changes while the tab
/// is visible, and keeps `subscriptions` fetched.
#[hook]
pub fn use_tab<T, F>(subscriptions: Vec<Subscription>, select: F) -> T
where
    T: Clone + PartialEq + 'static,
    F: Fn(&Tab) -> T + 'static,
{
    let value = use_client().read(&select);
    let rendered = value.clone();
    use_listener(subscriptions, Box::new(move |tab| select(tab) != rendered));
    value
}

/// Whether what a component last rendered is out of date.
type HasChanged = Box<dyn Fn(&Tab) -> bool>;

#[hook]
fn use_listener(subscriptions: Vec<Subscription>, has_changed: HasChanged) {
    let (client, render) = (use_client(), use_force_update());
    // Empty from a change until the render that follows it.
    let latest = use_mut_ref(|| None::<HasChanged>);
    latest.replace(Some(has_changed));
    // Not an effect, since a component that is suspended runs none.
    use_memo((client, subscriptions), move |(client, subscriptions)| {
        let notify = move |tab: &Tab| {
            let changed = latest.borrow_mut().take_if(|has_changed| has_changed(tab));
            if changed.is_some() {
                render.force_update();
            }
        };
        client.listen(subscriptions.clone(), Listener::WhileVisible(Rc::new(notify)))
    });
}

/// Calls `hear` with each [`Event`], also while the tab is hidden.
#[hook]
pub fn use_event<F: Fn(Event) + 'static>(hear: F) {
    let (client, hear) = (use_client(), use_latest(Callback::from(hear)));
    use_memo(client, move |client| client.on_event(move |event| hear.current().emit(event)));
}

/// This tab's role, and the mode and epoch of the election.
#[hook]
pub fn use_leadership() -> Leadership {
    use_tab(Vec::new(), Tab::leadership)
}

/// The tabs that seem to be open.
#[hook]
pub fn use_presence() -> Presence {
    use_tab(Vec::new(), Tab::presence)
}

/// The mutations of all tabs that have yet to be delivered, and the latest that were.
#[hook]
pub fn use_outbox() -> OutboxState {
    use_tab(Vec::new(), Tab::outbox)
}
