//! Mutations: how an app defines one, and what a reply says of its effect.

mod definition;
mod erased;
mod exchange;
mod optimistic;
mod verdict;

pub use definition::{AnyMutation, Mutation, MutationOptions};
pub(crate) use erased::{ErasedMutation, MutationKind};
pub use exchange::{Exchange, MutationContext, Step};
pub use optimistic::OptimisticUpdates;
pub(crate) use optimistic::Update;
pub use verdict::Verdict;
