//! What is asked of an Alertmanager, and the alerts in its answer.

use std::{fmt, rc::Rc};

use serde_json::Value as Json;

use crate::{
    coord::{QueryState, Want},
    model::{Cadence, Source, sort_by},
    source::{
        Failure, Query,
        alertmanager::{Alert, Filter, NOT_ALERTMANAGER},
    },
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
    pub alert: Rc<Alert>,
}

/// Why a result may lack some of what its source has now.
#[derive(Clone, PartialEq)]
pub enum Doubt {
    Failed(Failure),
    NotAlertmanager,
    Loading,
    Stale,
}

impl Doubt {
    /// `is_readable` says whether its reply is the list that was asked for.
    pub fn of(result: &QueryState, is_readable: bool) -> Option<Self> {
        match &result.failure {
            Some(failure) => Some(Self::Failed(failure.clone())),
            None if result.data.is_none() => Some(Self::Loading),
            None if !is_readable => Some(Self::NotAlertmanager),
            None => result.stale.then_some(Self::Stale),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Failed(failure) => failure.fmt(f),
            Self::NotAlertmanager => f.write_str(NOT_ALERTMANAGER),
            Self::Loading => f.write_str("It has yet to answer."),
            Self::Stale => f.write_str("A newer reply has yet to come."),
        }
    }
}

/// The alerts that a source last gave, if it gave any list, and why they may not be all.
pub fn read(source: &Source, result: &QueryState) -> (Option<Vec<Sourced>>, Option<Doubt>) {
    let (source, alerts) = (Rc::new(source.clone()), reply(result).and_then(Alert::list));
    let doubt = Doubt::of(result, alerts.is_some());
    let sourced = |alert: Alert| Sourced { source: source.clone(), alert: alert.into() };
    (alerts.map(|alerts| alerts.into_iter().map(sourced).collect()), doubt)
}

pub fn select(filter: &Filter, alerts: Vec<Sourced>) -> Result<Vec<Sourced>, String> {
    filter.select(alerts, |found| &found.alert.labels)
}

/// The most urgent first, and then by their labels, so that a poll moves nothing.
pub fn sort(alerts: &mut Vec<Sourced>) {
    let mut keyed = Vec::from_iter(alerts.drain(..).map(|found| (found.alert.urgency(), found)));
    sort_by(&mut keyed, |(first, a), (second, b)| {
        (first, &a.alert.labels, &a.source.id).cmp(&(second, &b.alert.labels, &b.source.id))
    });
    alerts.extend(keyed.into_iter().map(|(_, found)| found));
}
