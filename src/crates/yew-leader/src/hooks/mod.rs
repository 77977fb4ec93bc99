//! The hooks. Each needs a [`LeaderElection`](crate::LeaderElection) above its component.

mod leader_task;
mod mutation;
mod paged;
mod query;
mod stream;
mod tab;

pub use leader_task::use_leader_task;
pub use mutation::{UseMutationHandle, use_mutation};
pub use paged::{PagedResult, use_paged_query};
pub use query::{
    QueryResult, use_dependent_query, use_invalidate, use_queries, use_query, use_subscriptions,
    use_suspense_query,
};
pub use stream::{StreamResult, use_stream};
pub use tab::{use_client, use_event, use_leadership, use_outbox, use_presence, use_tab};
