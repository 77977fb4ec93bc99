//! Follows every Alertmanager from every page, and reports the alerts that fire.

use gloo::utils::document;
use lookout_dashboard::{Refresh, Site, Source};
use lookout_sources::{
    JsonQuery,
    alertmanager::{ALERTS, Alert, Severity},
};
use yew::prelude::*;
use yew_leader::{Notice, Observation, Subscription, use_client};

use super::feed::{self, Doubt, Feed, alertmanagers};
use crate::app::{
    notifications::{Reporter, use_notices_enabled, watch},
    route::Route,
};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Firing {
    pub count: usize,
    pub is_critical: bool,
    /// Some source has not said what fires now, so the count may be wrong.
    pub is_doubtful: bool,
}

#[hook]
pub fn use_firing(site: &Site) -> Firing {
    let (client, sources) = (use_client(), alertmanagers(site));
    let firing = use_state_eq(|| Firing { is_doubtful: !sources.is_empty(), ..Firing::default() });
    let (setter, reports) = (firing.setter(), use_notices_enabled());
    use_effect_with((sources, reports), move |(sources, reports)| {
        let reporters: Vec<_> =
            sources.iter().map(|source| (source.clone(), Reporter::new(&client))).collect();
        let reports = *reports;
        let guard = watch(&client, subscriptions(sources), move |results| {
            let mut firing = Firing::default();
            for ((source, reporter), results) in reporters.iter().zip(results.chunks(2)) {
                let [result, as_seen] = &[0, usize::from(document().hidden())]
                    .map(|place| Feed::from(results[place].clone()));
                let alerts = feed::reply(result).and_then(Alert::list);
                firing.is_doubtful |= Doubt::of(as_seen, alerts.is_some()).is_some();
                let Some(mut alerts) = alerts else { continue };
                alerts.retain(Alert::is_firing);
                firing.count += alerts.len();
                firing.is_critical |= alerts.iter().any(is_critical);
                if reports && !result.is_stale {
                    reporter.report(observation(source, result, &alerts));
                }
            }
            setter.set(firing);
        });
        move || drop(guard)
    });
    *firing
}

/// Each source twice. The second is stale only by the longer interval at which hidden tabs poll.
fn subscriptions(sources: &[Source]) -> Vec<Subscription> {
    let interval = feed::REFRESH.background.unwrap_or(feed::REFRESH.interval);
    let twice = |source| {
        [feed::REFRESH, Refresh { interval, ..feed::REFRESH }]
            .map(|refresh| Subscription::new(&JsonQuery::new(source, ALERTS), refresh.options()))
    };
    sources.iter().flat_map(twice).collect()
}

fn is_critical(alert: &Alert) -> bool {
    alert.severity() == Severity::Critical
}

fn observation(source: &Source, result: &Feed, firing: &[Alert]) -> Observation {
    let notice = |alert: &Alert| Notice {
        id: alert.fingerprint.clone(),
        title: alert.name().into(),
        body: alert.summary().map_or_else(|| alert.labels.selector(", "), Into::into),
        link: Route::Alerts.href(),
        is_critical: is_critical(alert),
        endpoints: vec![source.id.clone()],
    };
    Observation {
        topic: format!("{}/{ALERTS} {}", source.id, source.url),
        as_of: result.updated_at.unwrap_or_default(),
        notices: firing.iter().map(notice).collect(),
    }
}
