//! How components read the tab's state. All of them need a [`LeaderElection`](super::LeaderElection) above.

use std::{cell::RefCell, rc::Rc};

use yew::prelude::*;

use super::service::Service;
use crate::coord::{Input, Leadership, Presence, QueryState, Tab, Want};

#[hook]
pub(super) fn use_service() -> Service {
    use_context().expect("this hook needs a <LeaderElection> above it")
}

/// Renders the component again whenever `read` gives something else, and keeps `wants` polled.
#[hook]
pub(super) fn use_tab<T, F>(wants: Vec<Want>, read: F) -> T
where
    T: Clone + PartialEq + 'static,
    F: Fn(&Tab) -> T + 'static,
{
    let service = use_service();
    let render = use_force_update();
    let value = service.0.read(&read);
    let rendered = use_memo((), |_| RefCell::new(value.clone()));
    rendered.replace(value.clone());
    use_effect_with((service, wants), move |(service, wants)| {
        let notify = Rc::new(move |tab: &Tab| {
            let latest = read(tab);
            if *rendered.borrow() != latest {
                rendered.replace(latest);
                render.force_update();
            }
        });
        // Something may have changed between the render and this effect.
        service.0.read(&*notify);
        let subscription = service.0.subscribe(wants.clone(), move |tab| notify(tab));
        move || drop(subscription)
    });
    value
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

/// The latest result of a query, polled by whichever tab leads for as long as this component lives.
#[hook]
pub fn use_query(want: Want) -> QueryState {
    use_queries(vec![want]).remove(0)
}

/// [`use_query`] for any number of queries.
#[hook]
pub fn use_queries(wants: Vec<Want>) -> Vec<QueryState> {
    let keys: Vec<_> = wants.iter().map(|want| (want.query.key(), want.cadence)).collect();
    use_tab(wants, move |tab| keys.iter().map(|(key, cadence)| tab.query(key, *cadence)).collect())
}

/// Marks stale, in every tab, the queries whose keys start with one of the given prefixes: a
/// source's id, or `source/path`.
#[hook]
pub fn use_invalidate() -> Callback<Vec<String>> {
    let service = use_service();
    use_callback(service, |prefixes, service| service.0.send(Input::Invalidate(prefixes)))
}
