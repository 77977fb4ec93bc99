//! Checks the top level of the file, and fills in its defaults.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Problem, Resolve, dashboard, file, source::Sources};
use crate::model::{Dashboard, Duration, Export, Kept, Origin, PresenceTimings, Site};

const MAX_DASHBOARDS: usize = 1_000;

pub(super) fn build(
    file: file::File,
    json: &Json,
    resolve: Resolve,
    problems: &mut Vec<Problem>,
) -> Result<Site, Problem> {
    let mut sources = Sources::default();
    for (id, written) in file.sources {
        sources.add(id, written, resolve, problems)?;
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
        let dashboard = dashboard::build(written, &place, &sources, problems)?;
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

pub(super) fn claim_id(taken: &mut Vec<String>, id: &str, place: &str) -> Result<(), Problem> {
    if id.is_empty() {
        Err(Problem::error(format!("{place}.id"), "the id is empty"))
    } else if !taken.iter().any(|other| other == id) {
        taken.push(id.into());
        Ok(())
    } else {
        Err(Problem::error(format!("{place}.id"), format!("the id \"{id}\" is used twice")))
    }
}

fn presence(written: file::Presence) -> Result<PresenceTimings, Problem> {
    let default = PresenceTimings::default();
    let or = |written: Option<Duration>, default| written.map_or(default, |duration| duration.0);
    let timings = PresenceTimings {
        beat_visible: or(written.beat_visible, default.beat_visible),
        beat_hidden: or(written.beat_hidden, default.beat_hidden),
        suspect_after: or(written.suspect_after, default.suspect_after),
        expire_after: or(written.expire_after, default.expire_after),
        remove_after: or(written.remove_after, default.remove_after),
        jitter: written.jitter.unwrap_or(default.jitter),
    };
    timings.check().map_err(|cause| Problem::error("presence", cause))?;
    Ok(timings)
}
