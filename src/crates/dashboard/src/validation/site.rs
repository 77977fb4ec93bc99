//! Checks the top level of the file, and fills in its defaults.

use std::rc::Rc;

use leader_proto::{PresenceTimings, millis};
use lookout_data::Duration;
use serde_json::Value as Json;

use super::{
    common::{Resolve, claim_id},
    dashboard::build_dashboard,
    source::Sources,
};
use crate::{
    model::{Dashboard, Export, Kept, Origin, Site},
    problem::Problem,
    schema,
};

const MAX_DASHBOARDS: usize = 1_000;

pub fn build_site(
    file: schema::File,
    json: &Json,
    resolve: Resolve,
    problems: &mut Vec<Problem>,
) -> Result<Site, Problem> {
    let mut sources = Sources::default();
    for (id, written) in file.sources {
        let json = &json["sources"][&id];
        sources.add(id, written, json, resolve, problems)?;
    }
    for source in &sources.known {
        for (event, prefixes) in &source.stream.invalidates {
            let place = format!("sources.{}.invalidates.{event}", source.id);
            sources.check_prefixes(prefixes, &place, problems);
        }
    }
    if file.dashboards.is_empty() {
        return Err(Problem::error("dashboards", "there is no dashboard to show"));
    }
    if file.dashboards.len() > MAX_DASHBOARDS {
        return Err(Problem::error(
            "dashboards",
            format!("the limit is {MAX_DASHBOARDS} dashboards"),
        ));
    }
    let mut ids = Vec::new();
    let mut dashboards = Vec::new();
    for (index, written) in file.dashboards.into_iter().enumerate() {
        let place = format!("dashboards[{index}]");
        claim_id(&mut ids, &written.id, &place)?;
        let url = written.grafana.as_deref().map(resolve).transpose();
        let url = url.map_err(|cause| Problem::error(format!("{place}.grafana"), cause))?;
        let export =
            |url| Export { kept: Kept::OnHost(url), entry: json["dashboards"][index].clone() };
        let origin = url.map(export).map_or(Origin::Config, Origin::Unread);
        let dashboard =
            build_dashboard(written, &json["dashboards"][index], &place, &sources, problems)?;
        dashboards.push(Rc::new(Dashboard { origin, ..dashboard }));
    }
    Ok(Site {
        title: file.title.unwrap_or_else(|| "Lookout".into()),
        namespace: file.namespace,
        presence: file.presence.map_or(Ok(PresenceTimings::default()), presence)?,
        sources: sources.known,
        dashboards,
    })
}

fn presence(written: schema::Presence) -> Result<PresenceTimings, Problem> {
    let default = PresenceTimings::default();
    let or =
        |written: Option<Duration>, default| written.map_or(default, |duration| millis(duration.0));
    let timings = PresenceTimings {
        beat_visible: or(written.beat_visible, default.beat_visible),
        beat_hidden: or(written.beat_hidden, default.beat_hidden),
        suspect_after: or(written.suspect_after, default.suspect_after),
        expire_after: or(written.expire_after, default.expire_after),
        remove_after: or(written.remove_after, default.remove_after),
        jitter: written.jitter.unwrap_or(default.jitter),
    };
    timings.check().map_err(|cause| Problem::error("presence", cause.to_string()))?;
    Ok(timings)
}
