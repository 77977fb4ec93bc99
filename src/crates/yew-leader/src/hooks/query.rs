//! The hooks that show queries.

use std::{cell::RefCell, rc::Rc};

use leader_proto::{
    FetchError, Query, QueryKey, QueryOptions, QueryState, Subscription, Tab, WallTime,
};
use serde::de::DeserializeOwned;
use yew::{
    prelude::*,
    suspense::{Suspension, SuspensionResult},
};

use super::tab::{use_client, use_tab};

/// What a component has of a query.
#[derive(Debug, PartialEq)]
pub struct QueryResult<T> {
    /// The last good data. It stays when a later request fails.
    pub data: Option<Rc<T>>,
    /// Why the latest request failed, or why its reply is no `T`.
    pub error: Option<FetchError>,
    /// When the data left the server.
    pub updated_at: Option<WallTime>,
    /// Its own data is on the way. That lasts until there is some, or the retries have run out.
    pub is_loading: bool,
    /// The data was invalidated, or followed by a failure, or is old, or is another key's.
    pub is_stale: bool,
    /// The data is that of the key before, by [`QueryOptions::keep_previous_data`].
    pub is_previous: bool,
    /// The data shows a mutation that the server has yet to confirm.
    pub is_optimistic: bool,
}

impl<T> Clone for QueryResult<T> {
    fn clone(&self) -> Self {
        Self { data: self.data.clone(), error: self.error.clone(), ..*self }
    }
}

impl<T: DeserializeOwned + 'static> From<QueryState> for QueryResult<T> {
    /// Gives the data its type.
    fn from(state: QueryState) -> Self {
        Self::new(state, true)
    }
}

impl<T: DeserializeOwned + 'static> QueryResult<T> {
    fn new(state: QueryState, is_enabled: bool) -> Self {
        let (data, decode_error) = match state.data.map(|data| data.get()).transpose() {
            Ok(data) => (data, None),
            Err(error) => (None, Some(error)),
        };
        let has_failed = decode_error.is_some() || (state.error.is_some() && !state.is_retrying);
        Self {
            is_loading: is_enabled && data.is_none() && !has_failed,
            data,
            error: state.error.or(decode_error),
            updated_at: state.fetched_at,
            is_stale: state.is_stale,
            is_previous: false,
            is_optimistic: state.is_optimistic,
        }
    }
}

/// The latest result of `query`. Whichever tab leads fetches it, for as long as some component in
/// some tab shows it. A hidden tab's components are not rendered until it is shown.
///
/// ```no_run
/// # use yew::prelude::*;
/// # use yew_leader::{Json, QueryOptions, secs, use_query};
/// #[component]
/// fn OpenOrders() -> Html {
///     let open = use_query(Json::<u32>::get("api/orders/count"), QueryOptions::every(secs(5)));
///     html! { <p class={open.is_stale.then_some("stale")}>{ open.data.map(|count| *count) }</p> }
/// }
/// ```
#[hook]
pub fn use_query<Q: Query>(query: Q, options: QueryOptions) -> QueryResult<Q::Output> {
    use_dependent_query(Some(query), options)
}

/// [`use_query`] for a query that needs the result of another, and is `None` until that has come.
#[hook]
pub fn use_dependent_query<Q: Query>(
    query: Option<Q>,
    options: QueryOptions,
) -> QueryResult<Q::Output> {
    let subscription = query.map(|query| Subscription::new(&query, options));
    let is_enabled = options.enabled && subscription.is_some();
    let query = subscription.as_ref().map(|subscription| subscription.query.clone());
    let state = use_subscriptions(Vec::from_iter(subscription)).pop().unwrap_or_default();
    let has_reply = state.data.is_some();
    let result = QueryResult::new(state, is_enabled);
    let previous = use_previous(result.data.is_some().then(|| (query.clone(), result.clone())));
    let Some((previous_query, QueryResult { data, updated_at, .. })) = previous else {
        return result;
    };
    let is_previous = options.keep_previous_data && result.is_loading;
    // Each tab gives a `Json` reply its type, so the leader cannot tell that one has the wrong shape.
    let has_wrong_shape = has_reply && result.data.is_none() && previous_query == query;
    if is_previous || has_wrong_shape {
        return QueryResult { data, updated_at, is_stale: true, is_previous, ..result };
    }
    result
}

/// The latest `value` that was set. It is forgotten when the tab has to forget a user's data.
#[hook]
pub(super) fn use_previous<T: Clone + 'static>(value: Option<T>) -> Option<T> {
    let erasures = use_tab(Vec::new(), Tab::erasures);
    let latest = use_memo(erasures, |_| RefCell::new(None));
    if value.is_some() {
        latest.replace(value);
    }
    latest.borrow().clone()
}

/// [`use_query`] for any number of queries of one kind.
#[hook]
pub fn use_queries<Q: Query>(queries: &[Q], options: QueryOptions) -> Vec<QueryResult<Q::Output>> {
    let states =
        use_subscriptions(queries.iter().map(|query| Subscription::new(query, options)).collect());
    states.into_iter().map(|state| QueryResult::new(state, options.enabled)).collect()
}

/// [`use_query`] for queries of any kinds, with their types erased.
#[hook]
pub fn use_subscriptions(subscriptions: Vec<Subscription>) -> Vec<QueryState> {
    let client = use_client();
    let read = use_memo((client, subscriptions.clone()), |(client, subscriptions)| {
        client.read(|tab| tab.reader(subscriptions))
    });
    use_tab(subscriptions, move |tab| read(tab))
}

/// [`use_query`] that suspends its component, for a `<Suspense>` above it, until there is data or
/// an error.
#[hook]
pub fn use_suspense_query<Q: Query>(
    query: Q,
    options: QueryOptions,
) -> SuspensionResult<QueryResult<Q::Output>> {
    let result = use_query(query, options);
    let is_pending = result.is_loading && !result.is_previous;
    // The component is resumed when the handle is dropped.
    let pending = use_memo(is_pending, |is_pending| is_pending.then(Suspension::new));
    match &*pending {
        Some((suspension, _)) => Err(suspension.clone()),
        None => Ok(result),
    }
}

/// A callback that marks stale, in every tab, each query whose key starts with the one it is given,
/// such as `api` or `api/orders`.
#[hook]
pub fn use_invalidate() -> Callback<QueryKey> {
    let client = use_client();
    use_callback(client, |prefix: QueryKey, client| client.invalidate([prefix]))
}
