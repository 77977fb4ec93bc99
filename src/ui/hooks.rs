//! How components read the tab's state. All of them need a [`LeaderElection`](super::LeaderElection) above.

use std::rc::Rc;

use yew::{platform::pinned::oneshot, prelude::*};
use yew_hooks::use_latest;

use super::service::Service;
use crate::coord::{
    Input, Leadership, News, OutboxState, Presence, QueryState, RecordCommand, RecordEntry, Tab,
    Want,
};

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
    let value = service.read(&read);
    let rendered = value.clone();
    use_subscription(wants, Box::new(move |tab| read(tab) != rendered));
    value
}

/// Whether what a component last rendered is out of date.
type HasChanged = Box<dyn Fn(&Tab) -> bool>;

#[hook]
fn use_subscription(wants: Vec<Want>, has_changed: HasChanged) {
    let (service, render) = (use_service(), use_force_update());
    // Empty from a change until the render that follows it.
    let latest = use_mut_ref(|| None::<HasChanged>);
    latest.replace(Some(has_changed));
    use_effect_with((service, wants), move |(service, wants)| {
        let notify = move |tab: &Tab| {
            let changed = latest.borrow_mut().take_if(|has_changed| has_changed(tab));
            if changed.is_some() {
                render.force_update();
            }
        };
        // Something may have changed between the render and this effect.
        service.read(&notify);
        let subscription = service.subscribe(wants.clone(), notify);
        move || drop(subscription)
    });
}

/// Hears what the tab has to tell, also while it is hidden.
#[hook]
pub(super) fn use_news<F: Fn(News) + 'static>(hear: F) {
    let (service, hear) = (use_service(), use_latest(Callback::from(hear)));
    use_effect_with(service, move |service| {
        let subscription = service.hear_news(move |news| hear.current().emit(news));
        move || drop(subscription)
    });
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

/// The actions of all tabs that have yet to be delivered, and the latest that were.
#[hook]
pub fn use_outbox() -> OutboxState {
    use_tab(Vec::new(), Tab::outbox)
}

/// What users have saved in this browser. Nothing, until storage has answered.
#[hook]
pub fn use_records() -> Option<Rc<Vec<RecordEntry>>> {
    use_tab(Vec::new(), Tab::records)
}

/// Loads, saves and deletes what [`use_records`] lists.
#[hook]
pub fn use_record_store() -> RecordStore {
    RecordStore(use_service())
}

#[derive(Clone, PartialEq)]
pub struct RecordStore(Service);

impl RecordStore {
    /// Ends after the commit, with the body if one was asked for, or with a sentence for the user.
    pub async fn run(&self, command: RecordCommand) -> Result<String, String> {
        let (done, answer) = oneshot::channel();
        self.0.record(command, move |result| _ = done.send(result));
        answer.await.unwrap_or_else(|_| Err("This tab stopped before storage answered.".into()))
    }
}

/// The latest result of a query, polled by whichever tab leads for as long as this component lives.
#[hook]
pub fn use_query(want: Want) -> QueryState {
    use_queries(vec![want]).remove(0)
}

/// [`use_query`] for any number of queries.
#[hook]
pub fn use_queries(wants: Vec<Want>) -> Vec<QueryState> {
    let read = results_of(&wants);
    use_tab(wants, read)
}

pub(super) fn results_of(wants: &[Want]) -> impl Fn(&Tab) -> Vec<QueryState> + use<> {
    let keys: Vec<_> = wants.iter().map(|want| (want.query.key(), want.cadence)).collect();
    move |tab| keys.iter().map(|(key, cadence)| tab.query(key, *cadence)).collect()
}

/// Marks stale, in every tab, the queries whose keys start with one of the given prefixes: a
/// source's id, or `source/path`.
#[hook]
pub fn use_invalidate() -> Callback<Vec<String>> {
    let service = use_service();
    use_callback(service, |prefixes, service| service.send(Input::Invalidate(prefixes)))
}
