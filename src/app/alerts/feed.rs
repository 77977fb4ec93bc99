//! What is asked of an Alertmanager, and the alerts in its answer.

use std::{fmt, rc::Rc};

use lookout_dashboard::{Refresh, Site, Source, SourceKind};
use lookout_data::sort_by;
use lookout_sources::{
    Document, JsonQuery,
    alertmanager::{Alert, Filter, NOT_ALERTMANAGER},
};
use serde_json::Value as Json;
use yew::hook;
use yew_leader::{FetchError, QueryResult, use_queries};

pub const REFRESH: Refresh =
    Refresh { interval: 5_000, background: Some(15_000), stale_time: 4_000 };

/// What a tab has of one list of one Alertmanager.
pub type Feed = QueryResult<Document>;

pub fn alertmanagers(site: &Site) -> Vec<Source> {
    site.sources.iter().filter(|source| source.kind == SourceKind::Alertmanager).cloned().collect()
}

/// The list at `path` of each source.
#[hook]
pub fn use_feeds(sources: &[Source], path: &str) -> Vec<Feed> {
    let queries: Vec<_> = sources.iter().map(|source| JsonQuery::new(source, path)).collect();
    use_queries(&queries, REFRESH.options())
}

pub fn reply(result: &Feed) -> Option<&Json> {
    Some(result.data.as_ref()?.json())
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
    Failed(FetchError),
    NotAlertmanager,
    Loading,
    Stale,
}

impl Doubt {
    /// `is_readable` says whether its reply is the list that was asked for.
    pub fn of(result: &Feed, is_readable: bool) -> Option<Self> {
        match &result.error {
            Some(failure) => Some(Self::Failed(failure.clone())),
            None if result.data.is_none() => Some(Self::Loading),
            None if !is_readable => Some(Self::NotAlertmanager),
            None => result.is_stale.then_some(Self::Stale),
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
pub fn read(source: &Source, result: &Feed) -> (Option<Vec<Sourced>>, Option<Doubt>) {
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
