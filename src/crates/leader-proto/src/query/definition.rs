//! The trait by which an app defines a kind of query.

use std::rc::Rc;

use serde::{Serialize, de::DeserializeOwned};

use super::{key::QueryKey, options::QueryOptions};
use crate::{
    error::FetchError,
    http::{Endpoint, Request, Response},
    time::{Duration, WallTime},
};

/// A kind of query. A value of it holds the arguments of one.
///
/// The leader fetches for components that it has not mounted, so a query cannot be a closure. Its
/// kind is registered in every tab, and its arguments travel between them as JSON.
///
/// By default a query is a GET of its key's path, and the reply is read as JSON:
///
/// ```
/// # use leader_proto::{Query, QueryKey};
/// # use serde::{Deserialize, Serialize};
/// # #[derive(Serialize, Deserialize)] struct Order;
/// #[derive(Serialize, Deserialize)]
/// struct OrderById(u32);
///
/// impl Query for OrderById {
///     const KIND: &'static str = "order/1";
///     type Output = Order;
///
///     fn key(&self) -> QueryKey {
///         QueryKey::from("api/orders").segment(self.0)
///     }
/// }
/// ```
pub trait Query: Serialize + DeserializeOwned + 'static {
    /// Names the kind, with a version: `"orders/1"`. Raise the version when the arguments or the
    /// output change shape, and tabs of two builds will not read each other's.
    const KIND: &'static str;

    /// If so, no request is made. The leader calls [`decode`](Self::decode) with an empty
    /// response, and every tab gets the output that it works out.
    const IS_LOCAL: bool = false;

    /// If so, a 401 or a 403 is read as any other status, and does not drop the endpoint's data.
    const READS_DENIALS: bool = false;

    /// What it gives. It must also implement `Serialize` for the kind to be registered.
    type Output: DeserializeOwned + 'static;

    /// Its name, which begins with that of its endpoint. Two queries of one kind that have the
    /// same key share one request, so the key must hold every argument that changes the reply.
    fn key(&self) -> QueryKey;

    /// The request. It must go to `cx.endpoint`.
    fn request(&self, cx: &FetchContext<Self::Output>) -> Request {
        cx.endpoint.get(self.key().path())
    }

    /// The request for the page after this one, if there is any. The pages are read together, in
    /// [`decode`](Self::decode), and one that fails makes the query fail.
    fn next_page(&self, _: &Page) -> Result<Option<Request>, FetchError> {
        Ok(None)
    }

    /// Reads a response of any status but 401 and 403. Of several pages it is the last.
    fn decode(&self, response: Response, _: &DecodeContext) -> Result<Self::Output, FetchError> {
        response.json()
    }

    /// Makes data of a request that got no response, as a health check does.
    fn decode_failure(
        &self,
        error: FetchError,
        _: &DecodeContext,
    ) -> Result<Self::Output, FetchError> {
        Err(error)
    }

    /// Arguments that serve both this query and another with the same key, where those differ.
    fn widen(&self, _other: &Self) -> Option<Self> {
        None
    }

    /// Whether the request says what time it is. It is then made again if the reply shows that the
    /// browser's clock is wrong.
    fn depends_on_time(&self) -> bool {
        false
    }

    /// Whether the output is about a past that has settled. It is then polled every half hour at most.
    fn is_final(&self, _output: &Self::Output, _: &DecodeContext) -> bool {
        false
    }

    /// `newer`, with what `older` knows of the past. By default the newer replaces the older.
    ///
    /// A request may ask only for what [`FetchContext::previous`] lacks. That piece is all that
    /// tabs are sent, and each merges it.
    fn merge(_newer: &Self::Output, _older: &Self::Output) -> Option<Self::Output> {
        None
    }

    /// Whether it may be shown. A piece that found nothing to [`merge`](Self::merge) with may not.
    fn is_whole(_output: &Self::Output) -> bool {
        true
    }

    /// The output without what must not be merged with another person's, if it holds any. That is
    /// used after a restart of the browser, where the endpoint cannot name its user.
    fn without_private_history(_output: &Self::Output) -> Option<Self::Output> {
        None
    }

    /// Roughly how many bytes it takes to store, where that is quicker to tell than to measure.
    fn size(_output: &Self::Output) -> Option<usize> {
        None
    }

    /// A large output without its bulk, and that bulk as bytes. Other tabs are sent them beside the
    /// JSON, and read them many times sooner.
    fn detach(_output: &Self::Output) -> Option<(Self::Output, Vec<u8>)> {
        None
    }

    /// Puts together what [`detach`](Self::detach) gave. Nothing, if the two do not fit.
    fn attach(_output: Self::Output, _attachment: &[u8]) -> Option<Self::Output> {
        None
    }
}

/// What is known when a query's request is made.
#[derive(Debug)]
pub struct FetchContext<'a, Output> {
    /// The endpoint that the query's key names.
    pub endpoint: &'a Endpoint,
    /// The present by the server's clock, as far as that is known.
    pub server_time: WallTime,
    /// How often the query is polled; [`Duration::FOREVER`] if it is not.
    pub interval: Duration,
    /// The data so far, if it is from the last hour.
    pub previous: Option<Rc<Output>>,
    /// The request follows an invalidation.
    pub is_forced: bool,
}

/// What is known when a query's response is read.
#[derive(Debug)]
pub struct DecodeContext<'a> {
    /// The request that it answers.
    pub request: &'a Request,
    /// The pages before it.
    pub earlier_pages: &'a [Page],
    /// It names a next page, which is past [`MAX_PAGES`](crate::MAX_PAGES).
    pub has_more_pages: bool,
    /// How long it took, with all its pages.
    pub took: Duration,
    /// When it came.
    pub received_at: WallTime,
    /// How long until the next one is expected.
    pub interval: Duration,
    /// The request before it failed, or was made before all tabs had closed.
    pub is_resumed: bool,
    /// How many tabs seem to be open.
    pub tabs: TabCount,
}

/// A successful response, which may be one of several to a query.
#[derive(Clone, Debug)]
pub struct Page {
    /// The request, without its credentials.
    pub request: Request,
    /// The response.
    pub response: Response,
}

/// How many tabs seem to be open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TabCount {
    /// All that are alive.
    pub open: usize,
    /// Those of them that are visible.
    pub visible: usize,
}

/// A query or a stream of any kind, with its arguments as JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct AnyQuery {
    pub(crate) kind: &'static str,
    pub(crate) key: QueryKey,
    pub(crate) args: Rc<str>,
    pub(crate) depends_on_time: bool,
}

impl AnyQuery {
    /// Erases the type of `query`.
    pub fn new<Q: Query>(query: &Q) -> Self {
        let args = serde_json::to_string(query).unwrap_or_default();
        Self {
            kind: Q::KIND,
            key: query.key(),
            args: args.into(),
            depends_on_time: query.depends_on_time(),
        }
    }

    /// What [`Query::key`] gave.
    pub fn key(&self) -> &QueryKey {
        &self.key
    }

    /// What [`Query::depends_on_time`] gave.
    pub fn depends_on_time(&self) -> bool {
        self.depends_on_time
    }

    /// The query, if it is a `Q`.
    pub fn downcast<Q: Query>(&self) -> Option<Q> {
        (self.kind == Q::KIND).then(|| serde_json::from_str(&self.args).ok()).flatten()
    }
}

/// A query or a stream that a tab shows, and how fresh it is wanted.
#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    /// The query.
    pub query: AnyQuery,
    /// Its options.
    pub options: QueryOptions,
}

impl Subscription {
    /// A subscription to `query`.
    pub fn new(query: &impl Query, options: QueryOptions) -> Self {
        Self { query: AnyQuery::new(query), options }
    }
}
