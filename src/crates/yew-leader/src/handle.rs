//! What components and tasks can ask of a running tab.

use std::{
    cell::Cell,
    fmt,
    rc::{Rc, Weak},
};

use futures::channel::oneshot;
use leader_proto::{
    AnyMutation, AnyQuery, Data, DocumentCommand, DocumentError, Effect, Event, FetchError,
    FileVersion, Input, Mutation, MutationOptions, Observation, OutboxCommand, Query, QueryKey,
    QueryOptions, QueryState, Release, Secret, SetupError, SubmitError, Subscription, Tab, Ticket,
};
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;

use crate::{browser::page::wall_clock, driver::Driver, listeners::Listener};

/// The running client of this tab. [`use_client`](crate::use_client) gives it.
#[derive(Clone)]
pub struct ClientHandle(pub(crate) Rc<Driver>);

/// Keeps its subscriptions fetched, and its callback called, until it is dropped.
#[derive(Debug)]
#[must_use]
pub struct ListenerGuard(Weak<Driver>, Ticket);

/// Queries.
impl ClientHandle {
    /// Marks stale, in every tab, each query whose key starts with one of `prefixes`. Those that a
    /// visible tab shows are fetched again, once for all tabs.
    pub fn invalidate<K: Into<QueryKey>>(&self, prefixes: impl IntoIterator<Item = K>) {
        self.0.send(Input::Invalidate(prefixes.into_iter().map(Into::into).collect()));
    }

    /// The data that this tab has for `query`, however old.
    pub fn query_data<Q: Query>(&self, query: &Q) -> Option<Rc<Q::Output>> {
        let subscription = Subscription::new(query, QueryOptions::default());
        self.read(|tab| tab.state_of(&subscription)).data?.get().ok()
    }

    /// Gives `query` this data in every tab, as if it had just been fetched.
    pub fn set_query_data<Q>(&self, query: &Q, data: Q::Output) -> Result<(), SetupError>
    where
        Q: Query<Output: Serialize>,
    {
        let key = self.read(|tab| tab.registry().key_of(&AnyQuery::new(query)))?;
        self.0.send(Input::SetData(key, Data::new::<Q>(data)));
        Ok(())
    }

    /// The data of `query`, once that is fresh. It makes no request if some tab has it fresh already.
    /// Stale data is fetched again only while this tab is visible.
    pub async fn fetch_query<Q: Query>(
        &self,
        query: &Q,
        options: QueryOptions,
    ) -> Result<Rc<Q::Output>, FetchError> {
        self.fetch(Subscription::new(query, options.enabled(true))).await?.get()
    }

    /// Has `query` fetched, unless it is fresh, so that a component finds it there.
    pub fn prefetch(&self, query: &impl Query, options: QueryOptions) {
        let (client, subscription) =
            (self.clone(), Subscription::new(query, options.enabled(true)));
        spawn_local(async move { _ = client.fetch(subscription).await });
    }

    async fn fetch(&self, subscription: Subscription) -> Result<Data, FetchError> {
        let key = self.read(|tab| tab.registry().checked_key_of(&subscription.query))?;
        let (options, began) = (subscription.options, wall_clock());
        let _subscribed = self.watch(vec![subscription], |_| {});
        self.0.resubscribe();
        let (done, outcome) = oneshot::channel();
        let done = Cell::new(Some(done));
        let look = move |tab: &Tab| {
            let outcome = match tab.query(&key, &options) {
                QueryState { is_fetching: true, .. } | QueryState { is_retrying: true, .. } => {
                    return;
                }
                QueryState { error: Some(error), .. } => Err(error),
                QueryState { data: Some(data), is_stale, fetched_at, .. }
                    if !is_stale || fetched_at >= Some(began) =>
                {
                    Ok(data)
                }
                _ => return,
            };
            _ = done.take().map(|done| done.send(outcome));
        };
        self.read(&look);
        let _watching = self.watch(Vec::new(), look);
        outcome.await.unwrap_or(Err(FetchError::Unreachable))
    }
}

/// Mutations.
impl ClientHandle {
    /// Puts `mutation` in the outbox at once. The future gives its key when it is stored; from then
    /// on it is sent even if this tab closes. [`Event::Mutation`] tells what becomes of it.
    pub fn mutate<M: Mutation>(
        &self,
        mutation: &M,
        options: MutationOptions,
    ) -> impl Future<Output = Result<String, SubmitError>> + use<M> {
        let (done, answer) = oneshot::channel();
        self.submit(AnyMutation::new(mutation, options), Box::new(|key| _ = done.send(key)));
        async { answer.await.unwrap_or(Err(SubmitError::Interrupted)) }
    }

    /// `done` is called before any event about it.
    pub(crate) fn submit(
        &self,
        mutation: AnyMutation,
        done: Box<dyn FnOnce(Result<String, SubmitError>)>,
    ) {
        let ticket = self.0.listeners.expect(Box::new(|answer| {
            if let Effect::Submitted(_, key) = answer {
                done(key);
            }
        }));
        self.0.send(Input::Submit(ticket, mutation.into()));
    }

    /// Carries out a person's decision about a mutation of any tab.
    pub fn decide(&self, command: OutboxCommand) {
        self.0.send(Input::Outbox(command));
    }
}

/// Sign-in, shared documents and notices.
impl ClientHandle {
    /// Signs all tabs in to an endpoint. Without a secret, the browser's cookie is tried again.
    pub fn sign_in(&self, endpoint: &str, secret: Option<Secret>, user: Option<String>) {
        self.0.send(Input::SignIn { endpoint: endpoint.into(), secret, user });
    }

    /// Signs all tabs out of an endpoint, and drops its data from them and from storage.
    pub fn sign_out(&self, endpoint: &str) {
        self.0.send(Input::SignOut(endpoint.into()));
    }

    /// Loads, saves or deletes a shared document. It ends after the commit, with the body if that
    /// was asked for.
    pub async fn document(&self, command: DocumentCommand) -> Result<String, DocumentError> {
        let (done, answer) = oneshot::channel();
        let ticket = self.0.listeners.expect(Box::new(|answer| _ = done.send(answer)));
        self.0.send(Input::Document(ticket, command));
        match answer.await {
            Ok(Effect::DocumentDone(_, body)) => body,
            _ => Err(DocumentError::Interrupted),
        }
    }

    /// Opts in to notices, or out, for all tabs.
    pub fn enable_notices(&self, enabled: bool) {
        self.0.send(Input::EnableNotices(enabled));
    }

    /// Reports what this tab sees wrong. One tab then hears what is new as [`Event::Notices`].
    pub fn observe(&self, observation: Observation) {
        self.0.send(Input::Observe(observation));
    }
}

/// The election, and releases.
impl ClientHandle {
    /// Hands the lead to the next tab, if this one has it.
    pub fn step_down(&self) {
        self.0.send(Input::StepDown);
    }

    /// Whether this tab shares results and streams, as it does at first. If not, it fetches and
    /// connects for itself, as it would with no election. Mutations still go through the leader.
    pub fn share(&self, shares: bool) {
        self.0.send(Input::Share(shares));
    }

    /// Says what the host was just found to serve. Tabs that run something else become outdated.
    pub fn report_deployment(&self, release: Release) {
        self.0.send(Input::Deployed(release));
    }

    /// Says that this tab shows a file of the host. It becomes outdated when the file changes.
    pub fn report_file(&self, file: FileVersion) {
        self.0.send(Input::FileRead(file));
    }
}

/// Reading and listening, for what the hooks do not cover.
impl ClientHandle {
    /// Looks at the tab as it is now.
    pub fn read<T>(&self, read: impl FnOnce(&Tab) -> T) -> T {
        self.0.read(read)
    }

    /// Keeps `subscriptions` fetched, and calls `notify` whenever the tab may have changed, also
    /// while it is hidden.
    pub fn watch(
        &self,
        subscriptions: Vec<Subscription>,
        notify: impl Fn(&Tab) + 'static,
    ) -> ListenerGuard {
        self.listen(subscriptions, Listener::Always(Rc::new(notify)))
    }

    /// Calls `hear` with each event, also while the tab is hidden.
    pub fn on_event(&self, hear: impl Fn(Event) + 'static) -> ListenerGuard {
        self.listen(Vec::new(), Listener::Events(Rc::new(hear)))
    }

    pub(crate) fn listen(
        &self,
        subscriptions: Vec<Subscription>,
        listener: Listener,
    ) -> ListenerGuard {
        if !subscriptions.is_empty() {
            self.0.resubscribe_soon();
        }
        ListenerGuard(Rc::downgrade(&self.0), self.0.listeners.add(subscriptions, listener))
    }
}

impl Drop for ListenerGuard {
    fn drop(&mut self) {
        if let Some(driver) = self.0.upgrade().filter(|driver| driver.listeners.remove(self.1)) {
            driver.resubscribe_soon();
        }
    }
}

impl PartialEq for ClientHandle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for ClientHandle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("ClientHandle")
    }
}
