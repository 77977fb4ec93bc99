//! Follows every Alertmanager from every page, for the tab's title and icon and for notices.

use gloo::utils::document;
use yew::prelude::*;

use super::{
    alertmanagers, feed,
    watch::{Reporter, use_notices_enabled, watch},
};
use crate::{
    coord::{Notice, Observation, QueryState},
    model::{Site, Source, percent_encode},
    source::{
        Query,
        alertmanager::{ALERTS, Alert, Severity},
    },
    ui::{hooks::use_service, route::Route},
};

#[derive(Clone, Copy, Default, PartialEq)]
struct Firing {
    count: usize,
    is_critical: bool,
    /// Some are from a source that has since stopped answering.
    is_doubtful: bool,
}

/// The tab's title, after the number of firing alerts.
#[hook]
pub fn use_counted_title(site: &Site, title: String) -> String {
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
    use_effect_with(*firing, |firing| {
        let plain = (firing.count > 0).then(|| swap_icon(&icon(*firing))).flatten();
        move || _ = plain.map(|plain| swap_icon(&plain))
    });
    match firing.count {
        0 => title,
        count => format!("({count}{}) {title}", if firing.is_doubtful { "?" } else { "" }),
    }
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
    };
    Observation {
        topic: Query::json(source, ALERTS).key().as_str().into(),
        as_of: result.fetched_at.unwrap_or_default(),
        notices: firing.iter().map(notice).collect(),
    }
}

fn icon(Firing { count, is_critical, .. }: Firing) -> String {
    let color = if is_critical { "#d02531" } else { "#c2570c" };
    let (text, size) = if count > 99 { ("99+".into(), 16) } else { (count.to_string(), 23) };
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>\
         <rect width='32' height='32' rx='8' fill='{color}'/>\
         <text x='16' y='16' dy='.36em' fill='#fff' font-family='sans-serif' font-size='{size}' \
         font-weight='700' text-anchor='middle'>{text}</text></svg>"
    );
    format!("data:image/svg+xml,{}", percent_encode(&svg))
}

/// Returns the address of the icon that it replaces.
fn swap_icon(address: &str) -> Option<String> {
    let link = document().query_selector("link[rel=icon]").ok()??;
    let old = link.get_attribute("href");
    link.set_attribute("href", address).ok()?;
    old
}
