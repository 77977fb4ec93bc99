//! Keeps a panel's queries polled, except while it is far off screen or paused.

use std::rc::Rc;

use yew::prelude::*;

use super::{Viewing, nearness::Nearness, pause::use_held};
use crate::{
    coord::{QueryState, Want},
    model::Subject,
    source::Plan,
};

/// The results, and whether they are held still.
#[hook]
pub fn use_results(
    plan: Option<&Rc<Plan>>,
    nearness: Nearness,
    viewing: &Viewing,
) -> (Vec<QueryState>, bool) {
    let wants = plan.into_iter().flat_map(|plan| {
        plan.queries.iter().enumerate().map(|(index, query)| Want {
            track: match plan.content.targets.get(index).map(|target| &target.subject) {
                Some(Subject::Path(lookup)) if plan.content.looks_back() => {
                    vec![lookup.selection.clone()]
                }
                _ => Vec::new(),
            },
            off_screen: nearness != Nearness::InView,
            ..Want::new(query.clone(), viewing.cadence)
        })
    });
    use_held(wants.collect(), nearness != Nearness::Far, viewing.pause.as_ref())
}
