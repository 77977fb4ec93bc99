//! Queries: how an app defines one, and what is known of each.

mod data;
mod definition;
mod erased;
mod json;
mod key;
mod options;
mod record;

pub use data::Data;
pub use definition::{AnyQuery, DecodeContext, FetchContext, Page, Query, Subscription, TabCount};
pub(crate) use erased::{QueryKind, Runnable};
pub use json::Json;
pub use key::{CacheKey, QueryKey};
pub(crate) use options::Schedule;
pub use options::{QueryOptions, Retry};
pub(crate) use record::{Backoff, LastFetch, Recency, Record, Reply};
