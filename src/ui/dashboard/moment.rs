//! What time it is for a dashboard: its server's present, or the moment at which it is paused.

use yew::prelude::*;

use crate::{
    coord::{QueryState, Want},
    model::{Cadence, Dashboard, Millis, Subject},
    source::Query,
    ui::{
        card::{Pause, use_held},
        hooks::use_tab,
        same::Same,
        time::use_minute,
    },
};

pub struct Moment {
    /// By the server's clock.
    pub now: Millis,
    /// By the wall clock. Unset unless it is paused, and while the leader has yet to say.
    pub paused_at: Option<Millis>,
}

/// One for each source that is asked about a range, so that invalidating any of them moves time on.
pub fn queries(dashboard: &Dashboard) -> Vec<Query> {
    let targets = dashboard.contents().flat_map(|content| &content.targets);
    let mut sources = Vec::new();
    for target in targets.filter(|target| matches!(target.subject, Subject::Expression(_))) {
        let others = target.switch.iter().flat_map(|switch| &switch.among);
        for source in [&target.source].into_iter().chain(others) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
    }
    sources.into_iter().map(|source| Query::moment(source, &dashboard.id)).collect()
}

#[hook]
pub fn use_moment(
    dashboard: &Same<Dashboard>,
    pause: Option<&Same<Pause>>,
    refresh: Millis,
) -> Moment {
    let queries = use_memo(dashboard.clone(), |dashboard| queries(dashboard));
    let ahead = use_tab(Vec::new(), {
        let queries = queries.clone();
        move |tab| queries.first().map_or(0, |query| tab.clock_offset(query.origin()))
    });
    let minute = use_minute(ahead);
    let cadence =
        Cadence { background: None, ..Cadence::every(refresh.min(Cadence::WHILE_PAUSED)) };
    let asked = queries.iter().filter(|_| pause.is_some());
    let (results, _) =
        use_held(asked.map(|query| Want::new(query.clone(), cadence)).collect(), true, pause);
    // A source that waits for a sign-in says nothing.
    let answered = results.iter().filter(|result| result.failure.is_none());
    let times: Option<Vec<Millis>> = answered.map(time_in).collect();
    let own = *use_memo(pause.cloned(), |_| crate::browser::wall_clock());
    let paused_at =
        times.filter(|_| pause.is_some()).map(|times| times.into_iter().max().unwrap_or(own));
    let now = match pause {
        Some(_) => (paused_at.unwrap_or(own) + ahead) / 1_000 * 1_000,
        None => minute,
    };
    Moment { now, paused_at }
}

fn time_in(result: &QueryState) -> Option<Millis> {
    result.data.as_ref().filter(|_| !result.stale)?.document()?.json().as_i64()
}
