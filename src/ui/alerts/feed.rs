//! What is asked of an Alertmanager, and the alerts in its answer.

use std::rc::Rc;

use serde_json::Value as Json;

use crate::{
    coord::{QueryState, Want},
    model::{Cadence, Source, sort_by},
    source::{Query, alertmanager::Alert},
};

pub const CADENCE: Cadence =
    Cadence { refresh: 5_000, background: Some(15_000), stale_time: 4_000 };

pub fn wants(sources: &[Source], path: &str) -> Vec<Want> {
    sources.iter().map(|source| Want::new(Query::json(source, path), CADENCE)).collect()
}

pub fn reply(result: &QueryState) -> Option<&Json> {
    Some(result.data.as_ref()?.document()?.json())
}

/// An alert, and the Alertmanager that has it.
#[derive(Clone, PartialEq)]
pub struct Sourced {
    pub source: Rc<Source>,
    pub alert: Alert,
}

pub fn alerts_in(source: &Source, result: &QueryState) -> Vec<Sourced> {
    let source = Rc::new(source.clone());
    let alerts = reply(result).and_then(Alert::list).unwrap_or_default();
    alerts.into_iter().map(|alert| Sourced { source: source.clone(), alert }).collect()
}

/// The most urgent first, and then by their labels, so that a poll moves nothing.
pub fn sort(alerts: &mut Vec<Sourced>) {
    sort_by(alerts, |Sourced { alert: a, .. }, Sourced { alert: b, .. }| {
        (a.urgency(), &a.labels).cmp(&(b.urgency(), &b.labels))
    });
}
