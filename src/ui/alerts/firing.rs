//! Follows every Alertmanager from every page, and reports the alerts that fire.

use yew::prelude::*;

use super::{
    alertmanagers, feed,
    watch::{Reporter, use_notices_enabled, watch},
};
use crate::{
    coord::{Notice, Observation, QueryState},
    model::{Site, Source},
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
    /// Some are from a source that has since stopped answering.
    pub is_doubtful: bool,
}

#[hook]
pub fn use_firing(site: &Site) -> Firing {
    let (service, firing) = (use_service(), use_state_eq(Firing::default));
    let (setter, reports) = (firing.setter(), use_notices_enabled());
    use_effect_with((alertmanagers(site), reports), move |(sources, reports)| {
        let reporters: Vec<_> =
            sources.iter().map(|source| (source.clone(), Reporter::new(&service))).collect();
        let reports = *reports;
        let subscription = watch(&service, feed::wants(sources, ALERTS), move |results| {
            let mut firing = Firing::default();
            for ((source, reporter), result) in reporters.iter().zip(results) {
                let Some(mut alerts) = feed::reply(result).and_then(Alert::list) else { continue };
                alerts.retain(Alert::is_firing);
                firing.count += alerts.len();
                firing.is_critical |= alerts.iter().any(is_critical);
                firing.is_doubtful |= result.failure.is_some() && !alerts.is_empty();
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
