//! What time it is for a dashboard: its server's present, or the moment at which it is paused.

use lookout_dashboard::{Dashboard, Refresh, Subject};
use lookout_data::Millis;
use lookout_sources::Moment;
use yew::prelude::*;
use yew_leader::{QueryState, Subscription, WallTime, use_tab};

use crate::app::{
    card::{Pause, use_held},
    same::Same,
    time::{use_minute, wall_millis},
};

pub struct Present {
    /// By the server's clock.
    pub now: Millis,
    /// By the wall clock. Unset unless it is paused, and while the leader has yet to say.
    pub paused_at: Option<Millis>,
}

/// One for each source that is asked about a range, so that invalidating any of them moves time on.
pub fn queries(dashboard: &Dashboard) -> Vec<Moment> {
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
    sources
        .into_iter()
        .map(|source| Moment { source: source.id.clone(), dashboard: dashboard.id.clone() })
        .collect()
}

#[hook]
pub fn use_present(
    dashboard: &Same<Dashboard>,
    pause: Option<&Same<Pause>>,
    interval: Millis,
) -> Present {
    let queries = use_memo(dashboard.clone(), |dashboard| queries(dashboard));
    let ahead = use_tab(Vec::new(), {
        let queries = queries.clone();
        move |tab| queries.first().map_or(0, |query| tab.clock_offset(&query.source).as_millis())
    });
    let minute = use_minute(ahead);
    let refresh =
        Refresh { background: None, ..Refresh::every(interval.min(Refresh::WHILE_PAUSED)) };
    let asked = queries.iter().filter(|_| pause.is_some());
    let (results, _) = use_held(
        asked.map(|query| Subscription::new(query, refresh.options())).collect(),
        true,
        pause,
    );
    // A source that waits for a sign-in says nothing.
    let answered = results.iter().filter(|result| result.error.is_none());
    let times: Option<Vec<Millis>> = answered.map(time_in).collect();
    let own = *use_memo(pause.cloned(), |_| wall_millis());
    let paused_at =
        times.filter(|_| pause.is_some()).map(|times| times.into_iter().max().unwrap_or(own));
    let now = match pause {
        Some(_) => (paused_at.unwrap_or(own) + ahead) / 1_000 * 1_000,
        None => minute,
    };
    Present { now, paused_at }
}

fn time_in(result: &QueryState) -> Option<Millis> {
    Some(result.data.as_ref().filter(|_| !result.is_stale)?.downcast_ref::<WallTime>()?.as_millis())
}
