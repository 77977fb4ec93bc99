//! Reports the thresholds that a dashboard's panels have crossed, on screen or not.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Placed, Refresh, Scope, ThresholdCrossing, Zone};
use lookout_data::Edge;
use lookout_sources::Plan;
use yew::prelude::*;
use yew_leader::{
    ClientHandle, ListenerGuard, Notice, Observation, QueryOptions, Subscription, use_client,
};

use super::rows::cards;
use crate::app::controls::anchor;
use crate::app::{
    notifications::{Reporter, use_notices_enabled, watch},
    route::Address,
    same::Same,
    time::offset,
};

#[derive(Properties, PartialEq)]
pub struct ThresholdsProps {
    pub dashboard: Same<Dashboard>,
    pub scope: Rc<Scope>,
    pub zone: Zone,
    /// Unset while refreshing is off.
    pub refresh: Option<Refresh>,
}

#[derive(PartialEq)]
struct Watched {
    /// The dashboard's id and the panel's.
    id: String,
    title: String,
    plan: Rc<Plan>,
}

#[component]
pub fn Thresholds(ThresholdsProps { dashboard, scope, zone, refresh }: &ThresholdsProps) -> Html {
    let (client, is_enabled) = (use_client(), use_notices_enabled());
    // What happened in a range that has ended is no news.
    let refresh = refresh.filter(|_| is_enabled && matches!(scope.window.to, Edge::Ago(_)));
    let cards = refresh.map(|_| cards(dashboard, scope)).unwrap_or_default();
    let watched = cards.into_iter().filter_map(|(id, Placed { panel, scope, .. })| {
        let content =
            panel.content.as_ref().ok().filter(|content| content.can_cross_threshold())?;
        let plan = Plan::new(content, &scope, &|at| offset(*zone, at)).ok()?.into();
        let title = Some(scope.text(&panel.title)).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| dashboard.title.clone());
        Some(Watched { id: format!("{}/{id}", dashboard.id), title, plan })
    });
    use_effect_with(
        (watched.collect::<Vec<_>>(), refresh, *zone),
        move |(watched, refresh, zone)| {
            let guards: Vec<_> = watched
                .iter()
                .filter_map(|panel| Some(follow(&client, panel, (*refresh)?, *zone)))
                .collect();
            move || drop(guards)
        },
    );
    anchor()
}

fn follow(
    client: &ClientHandle,
    Watched { id, title, plan }: &Watched,
    refresh: Refresh,
    zone: Zone,
) -> ListenerGuard {
    let options = QueryOptions { is_low_priority: true, ..refresh.options() };
    let subscriptions =
        plan.queries.iter().map(|query| Subscription { query: query.clone(), options });
    // With other variables or another range, the panel is about something else.
    let topic =
        plan.queries.iter().fold(id.clone(), |topic, query| format!("{topic} {}", query.key()));
    let (id, title, read) = (id.clone(), title.clone(), plan.clone());
    let (reporter, link) = (Reporter::new(client), Address::current().href());
    watch(client, subscriptions.collect(), move |results| {
        let times = results.iter().map(|result| result.fetched_at.filter(|_| !result.is_stale));
        let Some(as_of) = times.min().flatten() else { return };
        let replies: Vec<_> = results.iter().map(|result| result.data.as_ref()).collect();
        let frames = read.read(&replies, &|at| offset(zone, at)).data.frames;
        let notice = |ThresholdCrossing { series, value, is_critical }| Notice {
            id: format!("{id}/{series}"),
            title: title.clone(),
            body: format!("{} is at {value}.", if frames.len() > 1 { &series } else { "It" }),
            link: link.clone(),
            is_critical,
            endpoints: read.queries.iter().map(|query| query.key().endpoint().into()).collect(),
        };
        let notices = read.content.crossings(&frames).into_iter().map(notice).collect();
        reporter.report(Observation { topic: topic.clone(), as_of, notices });
    })
}
