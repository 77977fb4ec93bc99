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

/// What a paused panel goes on showing: its queries and the count of refreshes, and their results.
type Held = Option<((Vec<Key>, u32), Vec<QueryState>)>;

/// The results, and whether they are held still.
#[hook]
pub fn use_results(
    plan: Option<&Rc<Plan>>,
    nearness: Nearness,
    viewing: Viewing,
) -> (Vec<QueryState>, bool) {
    let Viewing { cadence, is_paused, refreshes, .. } = viewing;
    let asked = plan.into_iter().flat_map(|plan| plan.queries.iter().zip(&plan.content.targets));
    let keys: Vec<Key> = asked.clone().map(|(query, _)| query.key()).collect();
    let occasion = (keys.clone(), refreshes);
    let (held, render) = (use_mut_ref(Held::default), use_force_update());
    held.borrow_mut().take_if(|(since, _)| !is_paused || *since != occasion);
    let still = held.borrow().as_ref().map(|(_, results)| results.clone());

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
    let results: Vec<QueryState> = use_tab(wants.collect(), move |tab| {
        still.clone().unwrap_or_else(|| keys.iter().map(|key| tab.query(key, cadence)).collect())
    });

    let is_fresh = |result: &QueryState| result.data.is_some() && !result.stale;
    if is_paused && is_asking && !results.is_empty() && results.iter().all(is_fresh) {
        held.replace(Some((occasion, results.clone())));
        render.force_update();
    }
    (results, is_held)
}
