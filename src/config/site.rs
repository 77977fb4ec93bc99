//! Checks the file's sources and dashboards, and fills in their defaults.

use std::rc::Rc;

use super::{Problem, Resolve, file, panel::Panels};
use crate::model::{
    Cadence, Dashboard, Duration, Millis, PresenceTimings, Row, Site, Source, SourceKind,
};

const DEFAULT_REFRESH: Millis = 5_000;
const MAX_DASHBOARDS: usize = 1_000;
const MAX_PANELS: usize = 500;

/// Each source by id, or why this build cannot read it.
pub(super) type Sources = Vec<(String, Result<Source, String>)>;

pub(super) fn build(
    file: file::File,
    resolve: Resolve,
    problems: &mut Vec<Problem>,
) -> Result<Site, Problem> {
    let mut sources = Sources::new();
    for (id, written) in file.sources {
        let source = source(&id, written, resolve)?;
        if let Err(cause) = &source {
            problems.push(Problem::error(format!("sources.{id}.type"), cause));
        }
        sources.push((id, source));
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
        dashboards.push(Rc::new(dashboard(written, &place, &sources, problems)?));
    }
    Ok(Site {
        title: file.title.unwrap_or_else(|| "Lookout".into()),
        namespace: file.namespace,
        presence: file.presence.map_or(Ok(PresenceTimings::default()), presence)?,
        sources: sources.into_iter().filter_map(|(_, source)| source.ok()).collect(),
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

fn source(
    id: &str,
    written: file::Source,
    resolve: Resolve,
) -> Result<Result<Source, String>, Problem> {
    let place = format!("sources.{id}");
    // These end a source's id within a query's key.
    if id.is_empty() || id.contains(['/', '?', ' ']) {
        return Err(Problem::error(place, "a source's id needs a name without /, ? or spaces"));
    }
    let kind = SourceKind::try_from(written.kind);
    let url = match written.url {
        Some(url) => resolve(&url),
        None if kind == Ok(SourceKind::Tabs) => Ok(String::new()),
        None => Err("the source has no url".into()),
    };
    let url = url.map_err(|cause| Problem::error(format!("{place}.url"), cause))?;
    let timeout = written.timeout.map_or(Source::DEFAULT_TIMEOUT, |timeout| timeout.0);
    if timeout == 0 {
        return Err(Problem::error(format!("{place}.timeout"), "no reply can come in no time"));
    }
    Ok(kind.map(|kind| Source { timeout, ..Source::new(kind, id, &url) }))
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

fn cadence(written: &file::Dashboard, place: &str) -> Result<Cadence, Problem> {
    let interval = |key: &str, duration: Result<Duration, String>| {
        let shortest = Duration(Cadence::SHORTEST);
        let checked = duration.and_then(|duration| match duration < shortest {
            true => Err(format!("the shortest interval is {shortest}")),
            false => Ok(duration.0),
        });
        checked.map_err(|cause| Problem::error(format!("{place}.{key}"), cause))
    };
    let refresh = written.refresh.unwrap_or(Duration(DEFAULT_REFRESH));
    let default = Cadence::every(interval("refresh", Ok(refresh))?);
    Ok(Cadence {
        background: match &written.background {
            None => default.background,
            Some(off) if off.eq_ignore_ascii_case("off") => None,
            Some(text) => Some(interval("background", text.parse())?),
        },
        stale_time: written.stale_time.map_or(default.stale_time, |duration| duration.0),
        ..default
    })
}

fn dashboard(
    written: file::Dashboard,
    place: &str,
    sources: &Sources,
    problems: &mut Vec<Problem>,
) -> Result<Dashboard, Problem> {
    let count =
        written.panels.len() + written.rows.iter().map(|row| row.panels.len()).sum::<usize>();
    if count.max(written.rows.len()) > MAX_PANELS {
        return Err(Problem::error(
            place,
            format!("the limit is {MAX_PANELS} panels, and as many rows"),
        ));
    }
    let cadence = cadence(&written, place)?;
    let mut panels = Panels { sources, problems, ids: Vec::new() };
    let top = panels.build(written.panels, place)?;
    let mut rows = vec![Row { id: String::new(), title: None, collapsed: false, panels: top }];
    let mut row_ids = Vec::new();
    for (index, row) in written.rows.into_iter().enumerate() {
        let place = format!("{place}.rows[{index}]");
        let title = row.title.or_else(|| row.id.clone());
        let id = row.id.unwrap_or_else(|| format!("row-{}", index + 1));
        claim_id(&mut row_ids, &id, &place)?;
        rows.push(Row {
            id,
            collapsed: row.collapsed && title.is_some(),
            title,
            panels: panels.build(row.panels, &place)?,
        });
    }
    rows.retain(|row| row.title.is_some() || !row.panels.is_empty());
    Ok(Dashboard {
        title: written.title.unwrap_or_else(|| written.id.clone()),
        id: written.id,
        description: written.description,
        open_tab_button: written.open_tab_button,
        cadence,
        rows: rows.into_iter().map(Rc::new).collect(),
    })
}
