//! A query behind a table of functions, so that the rest of the crate is compiled once.

use std::{any::Any, rc::Rc};

use serde::{Serialize, de::IgnoredAny};

use super::{
    data::Data,
    definition::{AnyQuery, DecodeContext, FetchContext, Page, Query},
    json::Json,
    key::QueryKey,
};
use crate::{
    error::FetchError,
    http::{Request, Response},
};

type Outcome = Result<Response, FetchError>;

/// A [`Query`] whose type is known only to itself.
pub(crate) trait ErasedQuery: Any {
    fn key(&self) -> QueryKey;
    fn is_local(&self) -> bool;
    fn depends_on_time(&self) -> bool;
    /// `cx.previous` has the erased output.
    fn request(&self, cx: FetchContext<Data>) -> Request;
    /// The output, and whether it is final.
    fn decode(&self, outcome: Outcome, cx: &DecodeContext) -> Result<(Data, bool), FetchError>;

    fn reads_denials(&self) -> bool {
        false
    }

    fn next_page(&self, _: &Page) -> Result<Option<Request>, FetchError> {
        Ok(None)
    }

    fn widen(&self, _other: &dyn ErasedQuery) -> Option<Runnable> {
        None
    }
}

/// A query that this tab can run, with the arguments that it was read from.
#[derive(Clone)]
pub(crate) struct Runnable {
    pub query: Rc<dyn ErasedQuery>,
    pub args: Rc<str>,
}

impl Runnable {
    /// One that also serves `other`, which has the same key.
    pub(crate) fn widen(&mut self, other: &Self) {
        if self.args != other.args
            && let Some(widened) = self.query.widen(&*other.query)
        {
            *self = widened;
        }
    }
}

/// How the arguments and the output of one kind are read from JSON.
#[derive(Clone, Copy)]
pub(crate) struct QueryKind {
    pub name: &'static str,
    pub read_args: fn(&str) -> Option<Rc<dyn ErasedQuery>>,
    pub read_output: fn(&Data) -> Option<Data>,
}

impl QueryKind {
    /// Its output stays text, since the leader cannot know the types that tabs read it as.
    pub(crate) const JSON: Self = Self {
        name: Json::<IgnoredAny>::KIND,
        read_args: |args| Some(Rc::new(Untyped(serde_json::from_str(args).ok()?))),
        read_output: |data| Some(data.clone()),
    };

    pub(crate) fn of<Q: Query<Output: Serialize>>() -> Self {
        Self {
            name: Q::KIND,
            read_args: |args| Some(Rc::new(Typed::<Q>(serde_json::from_str(args).ok()?))),
            read_output: |data| {
                if data.downcast_ref::<Q::Output>().is_some() {
                    return Some(data.clone());
                }
                let output = serde_json::from_str(data.json()).ok()?;
                Some(Data::new::<Q>(match data.attachment() {
                    Some(attachment) => Q::attach(output, attachment)?,
                    None => output,
                }))
            },
        }
    }
}

struct Typed<Q>(Q);

impl<Q: Query<Output: Serialize>> ErasedQuery for Typed<Q> {
    fn key(&self) -> QueryKey {
        self.0.key()
    }

    fn is_local(&self) -> bool {
        Q::IS_LOCAL
    }

    fn depends_on_time(&self) -> bool {
        self.0.depends_on_time()
    }

    fn request(&self, cx: FetchContext<Data>) -> Request {
        let FetchContext { endpoint, server_time, interval, previous, is_forced } = cx;
        let previous = previous.and_then(|data| data.get().ok());
        self.0.request(&FetchContext { endpoint, server_time, interval, previous, is_forced })
    }

    fn reads_denials(&self) -> bool {
        Q::READS_DENIALS
    }

    fn next_page(&self, page: &Page) -> Result<Option<Request>, FetchError> {
        self.0.next_page(page)
    }

    fn decode(&self, outcome: Outcome, cx: &DecodeContext) -> Result<(Data, bool), FetchError> {
        let output = match outcome {
            Ok(response) => self.0.decode(response, cx)?,
            Err(error) => self.0.decode_failure(error, cx)?,
        };
        let is_final = self.0.is_final(&output, cx);
        Ok((Data::new::<Q>(output), is_final))
    }

    fn widen(&self, other: &dyn ErasedQuery) -> Option<Runnable> {
        let Self(other) = (other as &dyn Any).downcast_ref()?;
        let widened = self.0.widen(other)?;
        Some(Runnable { args: AnyQuery::new(&widened).args, query: Rc::new(Self(widened)) })
    }
}

struct Untyped(Json<IgnoredAny>);

impl ErasedQuery for Untyped {
    fn key(&self) -> QueryKey {
        self.0.key()
    }

    fn is_local(&self) -> bool {
        false
    }

    fn depends_on_time(&self) -> bool {
        false
    }

    fn request(&self, cx: FetchContext<Data>) -> Request {
        cx.endpoint.get(self.key().path())
    }

    fn decode(&self, outcome: Outcome, _: &DecodeContext) -> Result<(Data, bool), FetchError> {
        let response = outcome?;
        response.json::<IgnoredAny>()?;
        Ok((Data::from_json(response.body), false))
    }
}
