//! Keeps a panel's queries polled, except while it is far off screen or paused.

use std::rc::Rc;

use yew::prelude::*;

use super::{Viewing, nearness::Nearness};
use crate::{
    coord::{QueryState, Want},
    model::Subject,
    source::{Key, Plan},
    ui::hooks::use_tab,
};

/// The results, and whether they are held still.
#[hook]
pub fn use_results(
    plan: Option<&Rc<Plan>>,
    nearness: Nearness,
    viewing: &Viewing,
) -> (Vec<QueryState>, bool) {
    let (cadence, pause, render) = (viewing.cadence, viewing.pause.as_ref(), use_force_update());
    let asked = plan.into_iter().flat_map(|plan| plan.queries.iter().zip(&plan.content.targets));
    let keys: Vec<Key> = asked.clone().map(|(query, _)| query.key()).collect();
    let still = pause.and_then(|pause| pause.held(&keys));

    let looks_back = plan.is_some_and(|plan| plan.content.looks_back());
    let is_asking = still.is_none() && nearness != Nearness::Far;
    let wants = asked.filter(|_| is_asking).map(|(query, target)| Want {
        track: match &target.subject {
            Subject::Path(lookup) if looks_back => vec![lookup.selection.clone()],
            _ => Vec::new(),
        },
        off_screen: nearness != Nearness::InView,
        ..Want::new(query.clone(), cadence)
    });
    let is_held = still.is_some();
    let results: Vec<QueryState> = use_tab(wants.collect(), {
        let keys = keys.clone();
        move |tab| {
            still
                .clone()
                .unwrap_or_else(|| keys.iter().map(|key| tab.query(key, cadence)).collect())
        }
    });

    let is_fresh = |result: &QueryState| result.data.is_some() && !result.stale;
    if let Some(pause) = pause
        && is_asking
        && !results.is_empty()
        && results.iter().all(is_fresh)
    {
        pause.hold(&keys, &results);
        render.force_update();
    }
    (results, is_held)
}
