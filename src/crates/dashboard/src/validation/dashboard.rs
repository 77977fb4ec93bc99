//! Checks one dashboard, and fills in its defaults.

use std::rc::Rc;

use lookout_data::{Calendar, Duration, Millis, TimeRange};
use serde_json::Value as Json;

use super::{
    action, annotation,
    common::{claim_id, links, time_range},
    panel::Panels,
    source::Sources,
    variable,
};
use crate::{
    model::{Content, Dashboard, Origin, Refresh, Row},
    problem::Problem,
    schema,
};

const DEFAULT_REFRESH: Millis = 5_000;
pub const MAX_PANELS: usize = 500;

pub fn build_dashboard(
    written: schema::Dashboard,
    json: &Json,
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
    let (refresh, is_paused) = refresh(&written, place)?;
    let fiscal_year_start @ 1..=12 = written.fiscal_year_start.unwrap_or(1) else {
        return Err(Problem::error(
            format!("{place}.fiscal_year_start"),
            "a month is from 1 to 12",
        ));
    };
    let time = written.time.map(|time| time_range(time.from, time.to, &format!("{place}.time")));
    let variables = variable::build(written.variables, place, sources, problems)?;
    let actions =
        action::build(written.actions, action::Owner::Dashboard, place, sources, problems)?;
    let annotations = annotation::build(written.annotations, place, sources, &variables, problems);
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
    let mut dashboard = Dashboard {
        title: written.title.unwrap_or_else(|| written.id.clone()),
        id: written.id,
        description: written.description,
        open_tab_button: written.open_tab_button,
        election_switch: written.election_switch,
        refresh,
        is_paused,
        time: TimeRange::default(),
        zone: written.timezone.unwrap_or_default(),
        calendar: Calendar {
            week_start: written.week_start.unwrap_or_default(),
            fiscal_month: u32::from(fiscal_year_start) - 1,
        },
        keeps_unknown_variables: written.keep_unknown_variables,
        tags: written.tags.0,
        variables,
        annotations,
        links: links(written.links),
        actions,
        rows: rows.into_iter().map(Rc::new).collect(),
        origin: Origin::Config,
        written: json.clone().into(),
    };
    dashboard.time = time.transpose()?.unwrap_or_else(|| default_range(&dashboard));
    Ok(dashboard)
}

/// An hour of slow polls would be a handful of points.
fn default_range(dashboard: &Dashboard) -> TimeRange {
    const HOUR: Millis = 3_600_000;
    const POLLS: Millis = 720;
    let hours = (dashboard.refresh.interval.min(24 * HOUR) * POLLS + HOUR - 1) / HOUR;
    let is_polled = |content: &Rc<Content>| content.needs_history() && !content.has_expression();
    let tells_server =
        |content: &Rc<Content>| content.has_expression() || content.has_range_in_path();
    match dashboard.contents().any(is_polled) && !dashboard.contents().any(tells_server) {
        true if hours > 48 => TimeRange::since(&format!("now-{}d", (hours + 23) / 24)),
        true => TimeRange::since(&format!("now-{hours}h")),
        false => TimeRange::default(),
    }
}

/// And whether refreshing is off.
fn refresh(written: &schema::Dashboard, place: &str) -> Result<(Refresh, bool), Problem> {
    let interval = |key: &str, text: &Option<String>, default| match text {
        None => Ok(default),
        Some(text) => Refresh::interval_from(text)
            .map_err(|cause| Problem::error(format!("{place}.{key}"), cause)),
    };
    let shown = interval("refresh", &written.refresh, Some(DEFAULT_REFRESH))?;
    let default = Refresh::every(shown.unwrap_or(Refresh::WHILE_PAUSED));
    let refresh = Refresh {
        background: interval("background", &written.background, default.background)?,
        stale_time: written.stale_time.map_or(default.stale_time, |Duration(length)| length),
        ..default
    };
    Ok((refresh, shown.is_none()))
}
