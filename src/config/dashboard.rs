//! Checks one dashboard, and fills in its defaults.

use std::rc::Rc;

use super::{Problem, action, file, panel::Panels, site::claim_id, source::Sources, variable};
use crate::model::{Cadence, Dashboard, Duration, Link, Millis, Origin, Row, TimeRange};

const DEFAULT_REFRESH: Millis = 5_000;
pub(super) const MAX_PANELS: usize = 500;
/// A config is read without a clock. Any date serves to tell a range from nonsense.
const SOME_DAY: Millis = 4_102_444_800_000;

pub(super) fn build(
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
    let (cadence, is_paused) = cadence(&written, place)?;
    let time = written.time.map(|time| time_range(time.from, time.to, &format!("{place}.time")));
    let variables = variable::build(written.variables, place, sources, problems)?;
    let actions = action::build(written.actions, place, sources, problems)?;
    let mut panels = Panels { sources, variables: &variables, problems, ids: Vec::new() };
    let top = panels.build(written.panels, place)?;
    let mut rows =
        vec![Row { id: String::new(), title: None, collapsed: false, repeat: None, panels: top }];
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
            repeat: row.repeat,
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
        is_paused,
        time: time.transpose()?.unwrap_or_default(),
        zone: written.timezone.unwrap_or_default(),
        variables,
        links: links(written.links),
        actions,
        rows: rows.into_iter().map(Rc::new).collect(),
        origin: Origin::Config,
    })
}

pub(super) fn time_range(
    from: String,
    to: Option<String>,
    place: &str,
) -> Result<TimeRange, Problem> {
    let range = TimeRange { from, to: to.unwrap_or_else(|| "now".into()) };
    range.window(SOME_DAY + 1, &|_| 0).map_err(|cause| Problem::error(place, cause))?;
    Ok(range)
}

pub(super) fn links(written: Vec<file::Link>) -> Vec<Link> {
    let link =
        |file::Link { title, url }| Link { title: title.unwrap_or_else(|| url.clone()), url };
    written.into_iter().map(link).collect()
}

/// And whether refreshing is off.
fn cadence(written: &file::Dashboard, place: &str) -> Result<(Cadence, bool), Problem> {
    let interval = |key: &str, text: &Option<String>, default| match text {
        None => Ok(default),
        Some(text) => Cadence::interval_from(text)
            .map_err(|cause| Problem::error(format!("{place}.{key}"), cause)),
    };
    let refresh = interval("refresh", &written.refresh, Some(DEFAULT_REFRESH))?;
    let default = Cadence::every(refresh.unwrap_or(Cadence::WHILE_PAUSED));
    let cadence = Cadence {
        background: interval("background", &written.background, default.background)?,
        stale_time: written.stale_time.map_or(default.stale_time, |Duration(length)| length),
        ..default
    };
    Ok((cadence, refresh.is_none()))
}
