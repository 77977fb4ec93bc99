//! Keeps a panel's queries polled, except while it is far off screen or paused.

use std::rc::Rc;

use lookout_sources::Plan;
use yew::prelude::*;
use yew_leader::{AnyQuery, QueryOptions, QueryState, Subscription};

use super::{pacing::use_paced, pause::use_held, viewing::Viewing, visibility::Visibility};

/// The results, and whether they are held still.
#[hook]
pub fn use_results(
    plan: Option<&Rc<Plan>>,
    visibility: Visibility,
    viewing: &Viewing,
) -> (Vec<QueryState>, bool) {
    let is_low_priority = visibility != Visibility::InView;
    let options = QueryOptions { is_low_priority, ..viewing.refresh.options() };
    let subscribe = |query: &AnyQuery| Subscription { query: query.clone(), options };
    let subscriptions = plan.into_iter().flat_map(|plan| &plan.queries).map(subscribe);
    let (results, is_held) =
        use_held(subscriptions.collect(), visibility != Visibility::Far, viewing.pause.as_ref());
    (use_paced(plan.cloned(), results, viewing.refresh.interval), is_held)
}
