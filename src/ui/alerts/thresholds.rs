//! Reports the thresholds that a dashboard's panels have crossed, on screen or not.

use std::rc::Rc;

use yew::prelude::*;

use super::watch::{Reporter, use_notices_enabled, watch};
use crate::{
    browser::Subscription,
    coord::{Notice, Observation, Want},
    model::{Breach, Cadence, Dashboard, Edge, Placed, Scope, Zone},
    source::Plan,
    ui::{
        dashboard::cards, hooks::use_service, route::Address, same::Same, service::Service,
        time::offset,
    },
};

#[derive(Properties, PartialEq)]
pub struct ThresholdsProps {
    pub dashboard: Same<Dashboard>,
    pub scope: Rc<Scope>,
    pub zone: Zone,
    /// Unset while refreshing is off.
    pub cadence: Option<Cadence>,
}

#[derive(PartialEq)]
struct Watched {
    /// The dashboard's id and the panel's.
    id: String,
    title: String,
    plan: Rc<Plan>,
}

#[component]
pub fn Thresholds(ThresholdsProps { dashboard, scope, zone, cadence }: &ThresholdsProps) -> Html {
    let (service, is_enabled) = (use_service(), use_notices_enabled());
    // What happened in a range that has ended is no news.
    let cadence = cadence.filter(|_| is_enabled && matches!(scope.window.to, Edge::Ago(_)));
    let cards = cadence.map(|_| cards(dashboard, scope)).unwrap_or_default();
    let watched = cards.into_iter().filter_map(|(id, Placed { panel, scope, .. })| {
        let content = panel.content.as_ref().ok().filter(|content| content.can_breach())?;
        let plan = Plan::new(content, &scope, &|at| offset(*zone, at)).ok()?.into();
        let title = Some(scope.text(&panel.title)).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| dashboard.title.clone());
        Some(Watched { id: format!("{}/{id}", dashboard.id), title, plan })
    });
    use_effect_with((watched.collect::<Vec<_>>(), cadence), move |(watched, cadence)| {
        let subscriptions: Vec<_> =
            watched.iter().filter_map(|panel| Some(follow(&service, panel, (*cadence)?))).collect();
        move || drop(subscriptions)
    });
    html! {}
}

fn follow(
    service: &Service,
    Watched { id, title, plan }: &Watched,
    cadence: Cadence,
) -> Subscription {
    let wants = plan
        .queries
        .iter()
        .map(|query| Want { off_screen: true, ..Want::new(query.clone(), cadence) });
    // With other variables or another range, the panel is about something else.
    let topic = plan.queries.iter().fold(id.clone(), |topic, query| topic + query.key().as_str());
    let (id, title, read) = (id.clone(), title.clone(), plan.clone());
    let (reporter, link) = (Reporter::new(service), Address::current().href());
    watch(service, wants.collect(), move |results| {
        let times = results.iter().map(|result| result.fetched_at.filter(|_| !result.stale));
        let Some(as_of) = times.min().flatten() else { return };
        let answers: Vec<_> = results.iter().map(|result| result.data.as_deref()).collect();
        let frame = read.read(&answers).frame;
        let notice = |Breach { series, value, is_critical }| Notice {
            id: format!("{id}/{series}"),
            title: title.clone(),
            body: format!("{} is at {value}.", if frame.series.len() > 1 { &series } else { "It" }),
            link: link.clone(),
            is_critical,
            sources: read.queries.iter().map(|query| query.origin().0.clone()).collect(),
        };
        let notices = read.content.breaches(&frame).into_iter().map(notice).collect();
        reporter.report(Observation { topic: topic.clone(), as_of, notices });
    })
}
