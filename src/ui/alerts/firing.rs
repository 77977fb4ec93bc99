//! Follows every Alertmanager from every page, and reports the alerts that fire.

use gloo::utils::document;
use yew::prelude::*;

use super::{
    alertmanagers,
    feed::{self, Doubt},
    watch::{Reporter, use_notices_enabled, watch},
};
use crate::{
    coord::{Notice, Observation, QueryState, Want},
    model::{Cadence, Site, Source},
    source::{
        Query,
        alertmanager::{ALERTS, Alert, Severity},
    },
    ui::{hooks::use_service, route::Route},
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
    let (service, sources) = (use_service(), alertmanagers(site));
    let firing = use_state_eq(|| Firing { is_doubtful: !sources.is_empty(), ..Firing::default() });
    let (setter, reports) = (firing.setter(), use_notices_enabled());
    use_effect_with((sources, reports), move |(sources, reports)| {
        let reporters: Vec<_> =
            sources.iter().map(|source| (source.clone(), Reporter::new(&service))).collect();
        let reports = *reports;
        let subscription = watch(&service, wants(sources), move |results| {
            let mut firing = Firing::default();
            for ((source, reporter), results) in reporters.iter().zip(results.chunks(2)) {
                let (result, as_seen) = (&results[0], &results[usize::from(document().hidden())]);
                let alerts = feed::reply(result).and_then(Alert::list);
                firing.is_doubtful |= Doubt::of(as_seen, alerts.is_some()).is_some();
                let Some(mut alerts) = alerts else { continue };
                alerts.retain(Alert::is_firing);
                firing.count += alerts.len();
                firing.is_critical |= alerts.iter().any(is_critical);
                if reports && !result.stale {
                    reporter.report(observation(source, result, &alerts));
                }
            }
            setter.set(firing);
        });
        move || drop(subscription)
    });
    *firing
}

/// Each source twice. The second is stale only by the slower pace at which hidden tabs poll.
fn wants(sources: &[Source]) -> Vec<Want> {
    let slow = feed::CADENCE.background.unwrap_or(feed::CADENCE.refresh);
    let twice = |want: Want| {
        let cadence = Cadence { refresh: slow, ..want.cadence };
        [want.clone(), Want { cadence, ..want }]
    };
    feed::wants(sources, ALERTS).into_iter().flat_map(twice).collect()
}

fn is_critical(alert: &Alert) -> bool {
    alert.severity() == Severity::Critical
}

fn observation(source: &Source, result: &QueryState, firing: &[Alert]) -> Observation {
    let notice = |alert: &Alert| Notice {
        id: alert.fingerprint.clone(),
        title: alert.name().into(),
        body: alert.summary().map_or_else(|| alert.labels.selector(", "), Into::into),
        link: Route::Alerts.href(),
        is_critical: is_critical(alert),
        sources: vec![source.id.clone()],
    };
    Observation {
        topic: Query::json(source, ALERTS).key().as_str().into(),
        as_of: result.fetched_at.unwrap_or_default(),
        notices: firing.iter().map(notice).collect(),
    }
}
