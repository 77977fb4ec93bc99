//! The endpoints and the kinds that a tab knows.

use std::{fmt, rc::Rc};

use serde::Serialize;

use crate::{
    error::SetupError,
    http::{Endpoint, EndpointId},
    mutation::{AnyMutation, ErasedMutation, Mutation, MutationKind},
    query::{AnyQuery, CacheKey, Query, QueryKey, QueryKind, Record, Runnable},
    stream::{RunnableStream, Stream, StreamKind},
};

/// The endpoints that a tab may send requests to, and the kinds of query, stream and mutation that it can
/// run, for itself or for other tabs.
#[derive(Clone)]
pub struct Registry {
    endpoints: Vec<(EndpointId, Endpoint)>,
    queries: Vec<QueryKind>,
    streams: Vec<StreamKind>,
    mutations: Vec<MutationKind>,
    /// The streams that push invalidations, each with the prefixes that it may invalidate.
    invalidators: Vec<(AnyQuery, Vec<QueryKey>)>,
}

impl Default for Registry {
    /// With no endpoint, and no kind but [`Json`](crate::Json).
    fn default() -> Self {
        Self {
            endpoints: Vec::new(),
            queries: vec![QueryKind::JSON],
            streams: Vec::new(),
            mutations: Vec::new(),
            invalidators: Vec::new(),
        }
    }
}

impl Registry {
    /// Adds an endpoint, in place of any of the same name.
    pub fn add_endpoint(&mut self, endpoint: Endpoint) {
        self.endpoints.retain(|(id, _)| id.name() != endpoint.name);
        self.endpoints.push((endpoint.id(), endpoint));
    }

    /// Adds a kind of query.
    pub fn add_query<Q: Query<Output: Serialize>>(&mut self) {
        self.queries.push(QueryKind::of::<Q>());
    }

    /// Adds a kind of stream.
    pub fn add_stream<S: Stream>(&mut self) {
        if self.streams.iter().all(|kind| kind.name != S::KIND) {
            self.streams.push(StreamKind::of::<S>());
        }
    }

    /// Has `stream` open whenever this tab shows a query that it may invalidate.
    pub fn add_invalidator<S: Stream>(&mut self, stream: &S) {
        self.add_stream::<S>();
        self.invalidators.push((AnyQuery::of_stream(stream), stream.may_invalidate()));
    }

    /// The streams that may invalidate any of `keys`.
    pub(crate) fn invalidators_of<'a>(
        &self,
        keys: impl Iterator<Item = &'a CacheKey> + Clone,
    ) -> Vec<AnyQuery> {
        let covers = |prefixes: &[QueryKey]| keys.clone().any(|key| key.is_under_any(prefixes));
        let needed = self.invalidators.iter().filter(|(_, prefixes)| covers(prefixes));
        needed.map(|(stream, _)| stream.clone()).collect()
    }

    /// Adds a kind of mutation.
    pub fn add_mutation<M: Mutation>(&mut self) {
        self.mutations.push(MutationKind::of::<M>());
    }

    /// All the endpoints.
    pub fn endpoints(&self) -> impl Iterator<Item = &Endpoint> {
        self.endpoints.iter().map(|(_, endpoint)| endpoint)
    }

    pub(crate) fn endpoint_ids(&self) -> impl Iterator<Item = &EndpointId> {
        self.endpoints.iter().map(|(id, _)| id)
    }

    /// Those of streams too.
    pub(crate) fn query_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.queries.iter().map(|kind| kind.name).chain(self.streams.iter().map(|kind| kind.name))
    }

    pub(crate) fn mutation_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.mutations.iter().map(|kind| kind.name)
    }

    pub(crate) fn id_of(&self, name: &str) -> Result<&EndpointId, SetupError> {
        let id = self.endpoint_ids().find(|id| id.name() == name);
        id.ok_or_else(|| SetupError::UnknownEndpoint(name.into()))
    }

    pub(crate) fn endpoint(&self, id: &EndpointId) -> Option<&Endpoint> {
        self.endpoints.iter().find(|(own, _)| own == id).map(|(_, endpoint)| endpoint)
    }

    pub(crate) fn endpoint_for(&self, key: &CacheKey) -> Option<(&EndpointId, &Endpoint)> {
        self.endpoints.iter().find(|(id, _)| key.is_of(id)).map(|(id, endpoint)| (id, endpoint))
    }

    /// The name that the results of `query` go by.
    pub fn key_of(&self, query: &AnyQuery) -> Result<CacheKey, SetupError> {
        let kind = self.query_kinds().find(|kind| *kind == query.kind);
        let kind = kind.ok_or_else(|| SetupError::UnknownKind(query.kind.into()))?;
        Ok(CacheKey::new(&query.key, kind, self.id_of(query.key.endpoint())?))
    }

    /// The same, once it is known that the arguments survive the way to another tab.
    pub fn checked_key_of(&self, query: &AnyQuery) -> Result<CacheKey, SetupError> {
        let key = self.key_of(query)?;
        let is_readable = self.runnable(&key, query.args.clone()).is_some()
            || self.runnable_stream(&key, query.args.clone()).is_some();
        is_readable.then_some(key).ok_or_else(|| SetupError::Arguments(query.kind.into()))
    }

    fn kind_for(&self, key: &CacheKey) -> Option<&QueryKind> {
        let is_its_kind = key.kind_matcher();
        self.queries.iter().find(|kind| is_its_kind(kind.name))
    }

    /// The query that some tab has named `key`, if this one has its kind and its endpoint.
    pub(crate) fn runnable(&self, key: &CacheKey, args: Rc<str>) -> Option<Runnable> {
        let (kind, (endpoint, _)) = (self.kind_for(key)?, self.endpoint_for(key)?);
        let query = (kind.read_args)(&args)?;
        (CacheKey::new(&query.key(), kind.name, endpoint) == *key)
            .then_some(Runnable { query, args })
    }

    /// The same for a stream.
    pub(crate) fn runnable_stream(&self, key: &CacheKey, args: Rc<str>) -> Option<RunnableStream> {
        let is_its_kind = key.kind_matcher();
        let kind = self.streams.iter().find(|kind| is_its_kind(kind.name))?;
        let (stream, (endpoint, _)) = ((kind.read_args)(&args)?, self.endpoint_for(key)?);
        (CacheKey::new(&stream.key(), kind.name, endpoint) == *key)
            .then_some(RunnableStream { stream, args })
    }

    /// Reads the data of a record that came as JSON. That of a kind which this tab does not know
    /// stays text. Nothing, if it does not fit its kind.
    pub(crate) fn typed(&self, key: &CacheKey, mut record: Record) -> Option<Record> {
        if let (Some(kind), Some(reply)) = (self.kind_for(key), &mut record.reply) {
            reply.data = (kind.read_output)(&reply.data)?;
        }
        Some(record)
    }

    pub(crate) fn has_mutation(&self, kind: &str) -> bool {
        self.mutation_kinds().any(|own| own == kind)
    }

    pub(crate) fn mutation(
        &self,
        AnyMutation { kind, args, .. }: &AnyMutation,
    ) -> Result<Rc<dyn ErasedMutation>, SetupError> {
        let own = self.mutations.iter().find(|own| own.name == kind);
        let own = own.ok_or_else(|| SetupError::UnknownKind(kind.clone()))?;
        (own.read_args)(args).ok_or_else(|| SetupError::Arguments(kind.clone()))
    }
}

impl PartialEq for Registry {
    fn eq(&self, other: &Self) -> bool {
        self.endpoints == other.endpoints
            && self.invalidators == other.invalidators
            && self.query_kinds().eq(other.query_kinds())
            && self.mutation_kinds().eq(other.mutation_kinds())
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kinds = self.query_kinds().chain(self.mutation_kinds());
        f.debug_list().entries(self.endpoints()).entries(kinds).finish()
    }
}
