//! A mutation behind a table of functions.

use std::rc::Rc;

use super::{
    definition::Mutation,
    exchange::{Exchange, MutationContext},
    optimistic::OptimisticUpdates,
};
use crate::{
    http::{Endpoint, Request},
    time::Duration,
};

/// A [`Mutation`] whose type is known only to itself.
pub(crate) trait ErasedMutation {
    fn body_size(&self, endpoint: &Endpoint) -> usize;
    fn optimistic(&self, updates: &mut OptimisticUpdates);
    fn is_idempotent(&self, endpoint: &Endpoint) -> bool;
    fn timeout(&self, endpoint: &Endpoint) -> Duration;
    fn summary(&self, endpoint_name: &str) -> String;
    fn begin(&self, cx: &MutationContext) -> (Request, Box<dyn Exchange>);
    /// Its arguments.
    fn follow_up(&self) -> Option<String>;
}

/// How the arguments of one kind are read from JSON.
#[derive(Clone, Copy)]
pub(crate) struct MutationKind {
    pub name: &'static str,
    pub read_args: fn(&str) -> Option<Rc<dyn ErasedMutation>>,
}

impl MutationKind {
    pub(crate) fn of<M: Mutation>() -> Self {
        Self { name: M::KIND, read_args: |args| Some(Rc::new(Typed::<M>(read(args)?))) }
    }
}

fn read<M: Mutation>(args: &str) -> Option<M> {
    serde_json::from_str(args).ok()
}

struct Typed<M>(M);

impl<M: Mutation> ErasedMutation for Typed<M> {
    fn body_size(&self, endpoint: &Endpoint) -> usize {
        self.0.request(endpoint).body.map_or(0, |body| body.len())
    }

    fn optimistic(&self, updates: &mut OptimisticUpdates) {
        self.0.optimistic(updates);
    }

    fn is_idempotent(&self, endpoint: &Endpoint) -> bool {
        self.0.is_idempotent(endpoint)
    }

    fn timeout(&self, endpoint: &Endpoint) -> Duration {
        self.0.timeout(endpoint)
    }

    fn summary(&self, endpoint_name: &str) -> String {
        self.0.summary(endpoint_name)
    }

    fn begin(&self, cx: &MutationContext) -> (Request, Box<dyn Exchange>) {
        self.0.begin(cx)
    }

    fn follow_up(&self) -> Option<String> {
        serde_json::to_string(&self.0.follow_up()?).ok()
    }
}
