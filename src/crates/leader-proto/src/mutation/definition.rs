//! The trait by which an app defines a kind of mutation.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    exchange::{Exchange, MutationContext, single_request},
    optimistic::OptimisticUpdates,
};
use crate::{
    http::{Endpoint, EndpointId, Method, Request},
    query::QueryKey,
    time::{Duration, minutes},
};

/// A write that is given up may still have its effect, so it gets far longer than a query.
const DEFAULT_TIMEOUT: Duration = minutes(5);

/// A kind of write. A value of it holds the arguments of one.
///
/// It is stored before it counts as accepted, and whichever tab leads sends it, in order. It is
/// repeated only where that can do no harm. Otherwise a lost reply leaves its outcome unknown, and
/// a person decides.
///
/// ```
/// # use leader_proto::{Endpoint, Mutation, Request};
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize, Deserialize)]
/// struct Cancel(u32);
///
/// impl Mutation for Cancel {
///     const KIND: &'static str = "cancel/1";
///
///     fn endpoint(&self) -> &str {
///         "api"
///     }
///
///     fn request(&self, api: &Endpoint) -> Request {
///         api.post(&format!("orders/{}/cancel", self.0))
///     }
/// }
/// ```
pub trait Mutation: Serialize + DeserializeOwned + 'static {
    /// Names the kind, with a version: `"cancel/1"`. Stored mutations outlast a deploy, so keep a
    /// kind registered for as long as one of it may be waiting.
    const KIND: &'static str;

    /// The name of the endpoint that it goes to. It is asked only when the mutation is submitted.
    fn endpoint(&self) -> &str;

    /// The request. By default it gets an `Idempotency-Key`, and is the only one.
    fn request(&self, endpoint: &Endpoint) -> Request;

    /// The prefixes of the queries that it makes stale. By default those are all of its endpoint's.
    fn invalidates(&self) -> Vec<QueryKey> {
        vec![self.endpoint().into()]
    }

    /// Says what queries should show until the server has answered. Every tab applies the updates,
    /// and every tab drops them if the mutation fails or is discarded.
    fn optimistic(&self, _updates: &mut OptimisticUpdates) {}

    /// Whether it leaves one effect, however often it is sent. By default that is so for a PUT, a
    /// DELETE, and anything at an endpoint that honours the key.
    fn is_idempotent(&self, endpoint: &Endpoint) -> bool {
        endpoint.is_idempotent
            || matches!(self.request(endpoint).method, Method::Put | Method::Delete)
    }

    /// How long each of its requests may take. The default is five minutes.
    fn timeout(&self, endpoint: &Endpoint) -> Duration {
        endpoint.timeout.max(DEFAULT_TIMEOUT)
    }

    /// What tells it from another of the same title, in a list.
    fn summary(&self, _endpoint_name: &str) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Begins one attempt. A mutation that takes several requests gives its own [`Exchange`].
    fn begin(&self, cx: &MutationContext) -> (Request, Box<dyn Exchange>) {
        single_request(self.request(cx.endpoint), cx)
    }

    /// What is left to do after a delivery that took several attempts, once no request of an
    /// earlier one can be on its way. It is sent with the same key, and no user sees it.
    fn follow_up(&self) -> Option<Self> {
        None
    }
}

/// How one mutation is shown and sent, where that differs from its kind's defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MutationOptions {
    /// Its name in a list or a message. The default is its kind.
    pub title: Option<String>,
    /// In place of [`Mutation::invalidates`].
    pub invalidates: Option<Vec<QueryKey>>,
    /// One that has waited longer is sent only if a person says so. The default is 15 minutes.
    pub max_age: Option<Duration>,
    /// In place of [`Mutation::timeout`].
    pub timeout: Option<Duration>,
}

/// A mutation of any kind, with its arguments as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnyMutation {
    pub(crate) kind: String,
    pub(crate) args: String,
    /// The request is made from the sender's own endpoint, so a stored mutation can reach no
    /// address that the sender does not have. The address is filled in when it is submitted.
    pub(crate) endpoint: EndpointId,
    pub(crate) title: String,
    pub(crate) invalidates: Vec<QueryKey>,
    pub(crate) max_age: Duration,
    pub(crate) timeout: Option<Duration>,
}

impl AnyMutation {
    /// The default of [`MutationOptions::max_age`].
    pub const DEFAULT_MAX_AGE: Duration = minutes(15);

    /// Erases the type of `mutation`.
    pub fn new<M: Mutation>(mutation: &M, options: MutationOptions) -> Self {
        let mut invalidates = options.invalidates.unwrap_or_else(|| mutation.invalidates());
        // An update lasts until the server's data replaces it.
        let mut updates = OptimisticUpdates::default();
        mutation.optimistic(&mut updates);
        invalidates.extend(updates.0.into_iter().map(|(query, _)| query.key));
        Self {
            kind: M::KIND.into(),
            args: serde_json::to_string(mutation).unwrap_or_default(),
            endpoint: EndpointId(mutation.endpoint().into(), String::new()),
            title: options.title.unwrap_or_else(|| M::KIND.into()),
            invalidates,
            max_age: options.max_age.unwrap_or(Self::DEFAULT_MAX_AGE),
            timeout: options.timeout,
        }
    }

    /// The mutation, if it is an `M`.
    pub fn downcast<M: Mutation>(&self) -> Option<M> {
        (self.kind == M::KIND).then(|| serde_json::from_str(&self.args).ok()).flatten()
    }

    /// Its name in a list or a message.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The name of its endpoint.
    pub fn endpoint(&self) -> &str {
        self.endpoint.name()
    }

    /// How long it may wait before a person must confirm it.
    pub fn max_age(&self) -> Duration {
        self.max_age
    }
}
