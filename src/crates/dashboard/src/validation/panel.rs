//! Checks the file's panels. A fault in one costs that panel alone.

use std::rc::Rc;

use lookout_data::{Reducer, Settings, SettingsError, TimeRange, Transform};

use super::{
    action,
    common::{claim_id, dashboard_menu, data_links, links, time_range},
    lookup::lookup,
    source::Sources,
    style, variable,
};
use crate::{
    model::{
        Content, Expression, Format, Legend, Panel, PanelKind, Place, Repeat, Sort, SourceKind,
        Subject, Takes, Target, Unavailable, Variable,
    },
    problem::Problem,
    schema,
    template::references,
};

/// Builds the panels of one dashboard.
pub struct Panels<'a> {
    pub sources: &'a Sources,
    pub variables: &'a [Variable],
    pub problems: &'a mut Vec<Problem>,
    pub ids: Vec<String>,
}

impl Panels<'_> {
    pub fn build(
        &mut self,
        written: Vec<schema::Panel>,
        parent: &str,
    ) -> Result<Vec<Rc<Panel>>, Problem> {
        let mut panels = Vec::new();
        for (index, mut panel) in written.into_iter().enumerate() {
            let place = format!("{parent}.panels[{index}]");
            claim_id(&mut self.ids, &panel.id, &place)?;
            let kind = PanelKind::try_from(panel.kind.clone());
            panels.push(Rc::new(Panel {
                id: panel.id.clone(),
                title: panel.title.take().unwrap_or_else(|| panel.id.clone()),
                description: panel.description.take(),
                links: links(std::mem::take(&mut panel.links)),
                is_transparent: panel.transparent,
                place: grid_place(panel.position.as_ref(), kind.clone().unwrap_or_default()),
                repeat: panel
                    .repeat
                    .take()
                    .map(|schema::Repeat { variable, per_row }| Repeat { variable, per_row }),
                content: self.content(panel, kind, &place).map(Rc::new),
            }));
        }
        Ok(panels)
    }

    fn content(
        &mut self,
        mut panel: schema::Panel,
        kind: Result<PanelKind, String>,
        place: &str,
    ) -> Result<Content, Unavailable> {
        if let Some(cause) = panel.unsupported {
            return Err(Unavailable::Unsupported(cause));
        }
        let kind = kind.map_err(|cause| {
            self.problems.push(Problem::error(format!("{place}.type"), &cause));
            Unavailable::Unsupported(format!("The panel type {cause}."))
        })?;
        let mut queries = panel.query.iter().chain(&panel.queries);
        if let Some(cause) = queries.find_map(|query| self.sources.unsupported(&query.source)) {
            return Err(Unavailable::Unsupported(format!("The source type {cause}.")));
        }
        let actions = std::mem::take(&mut panel.row_actions);
        let actions =
            action::build(actions, action::Owner::Row, place, self.sources, self.problems);
        let content = actions.and_then(|row_actions| {
            Ok(Content {
                row_actions,
                ..content(panel, kind, place, self.sources, self.variables)?
            })
        });
        content.map_err(|problem| {
            let unavailable = Unavailable::Misconfigured(problem.cause.clone());
            self.problems.push(problem);
            unavailable
        })
    }
}

fn content(
    panel: schema::Panel,
    kind: PanelKind,
    place: &str,
    sources: &Sources,
    variables: &[Variable],
) -> Result<Content, Problem> {
    let time = panel.time_from.map(|from| match references(&from).count() {
        0 => time_range(from, None, &format!("{place}.time_from")),
        _ => Ok(TimeRange::since(&from)),
    });
    let mut content = Content {
        kind,
        time: time.transpose()?,
        time_shift: panel.time_shift.map_or(0, |shift| shift.0),
        style: style::build(panel.style, place)?,
        reducer: panel.reduce.unwrap_or_default(),
        each_row: panel.each_row,
        max_values: panel.max_values.map(|most| most as usize),
        fields: style::pattern(panel.fields.as_deref(), format!("{place}.fields"))?,
        caption: panel.caption.unwrap_or_default(),
        orientation: panel.orientation,
        sparkline: panel.sparkline,
        change: panel
            .change
            .map(|length| length.0)
            .filter(|length| *length > 0 && kind == PanelKind::Stat),
        row_links: data_links(panel.row_links),
        percent_change: panel.percent_change,
        buckets: panel.buckets,
        tooltip: panel.tooltip.unwrap_or_default(),
        lines: panel.lines.unwrap_or_default(),
        first_table: panel.first_table,
        offers_filters: panel.filters,
        hides_headings: panel.headings == Some(false),
        percent: panel.percent,
        donut: panel.donut,
        handovers: panel.handovers,
        category: panel.category,
        legend: panel
            .legend
            .map_or_else(|| Legend { values: vec![Reducer::Last], ..Legend::default() }, legend),
        sort: panel.sort.map(|sort| Sort { column: sort.by, descending: sort.descending }),
        text: panel.text.unwrap_or_default(),
        dashboards: dashboard_menu(panel.dashboards.unwrap_or_default()),
        warnings: panel.warnings,
        ..Content::default()
    };
    for (index, written) in panel.transformations.iter().flatten().cloned().enumerate() {
        content
            .transforms
            .push(transformation(written, &format!("{place}.transformations[{index}]"))?);
    }
    let single = panel.query.map(|query| (query, format!("{place}.query")));
    let listed = panel
        .queries
        .into_iter()
        .enumerate()
        .map(|(index, query)| (query, format!("{place}.queries[{index}]")));
    for (query, place) in single.into_iter().chain(listed) {
        let mut target = target(query, &content, &place, sources, variables)?;
        if let Subject::Expression(expression) = &mut target.subject {
            expression.max_points = panel.max_points.unwrap_or(Expression::DEFAULT_POINTS);
            expression.panel_min_step.clone_from(&panel.min_step);
        }
        content.targets.push(target);
    }
    if content.targets.is_empty() && kind.has_queries() {
        return Err(Problem::error(place, "the panel has no query"));
    }
    if content.targets.iter().any(|target| target.source.kind == SourceKind::Health) {
        style::add_health_defaults(&mut content);
    }
    for (index, written) in panel.overrides.into_iter().enumerate() {
        content
            .overrides
            .push(style::build_override(written, &format!("{place}.overrides[{index}]"))?);
    }
    if panel.transformations.is_none() && kind.shows_tables() && content.targets.len() > 1 {
        let first = &content.targets[0];
        let has_records = matches!(first.subject, Subject::Path(_)) || first.asks_for_lines();
        content.transforms.extend(Transform::new(Settings::of_kind(if has_records {
            "append"
        } else {
            "merge"
        })));
    }
    Ok(content)
}

pub fn target(
    query: schema::Query,
    content: &Content,
    place: &str,
    sources: &Sources,
    variables: &[Variable],
) -> Result<Target, Problem> {
    let (source, switch) = variable::source(&query.source, place, sources, variables)?;
    let fault = |cause: &str| Err(Problem::error(place, cause));
    let has_trends =
        content.transforms.iter().any(|it| it.settings().kind.eq_ignore_ascii_case("trends"));
    let subject = match (source.kind.takes(), query.expr.clone()) {
        (takes, _) if (takes == Takes::Filter) != (content.kind == PanelKind::AlertList) => {
            return fault("an alertlist panel and a source of type alertmanager need each other");
        }
        (Takes::Filter, _) => Subject::Filter(query.filter.clone().unwrap_or_default()),
        (Takes::Expression, None) => return fault("a query of this source needs an expr"),
        (Takes::Expression, Some(expr)) => Subject::Expression(Expression {
            expr,
            is_instant: query.instant.unwrap_or(!content.looks_back() && !has_trends),
            format: query.format.unwrap_or(match content.kind {
                PanelKind::Heatmap if content.buckets.is_none() => Format::Heatmap,
                kind if kind.shows_tables() && !has_trends => Format::Rows,
                _ => Format::Series,
            }),
            max_points: Expression::DEFAULT_POINTS,
            min_step: query.step.clone().or(query.min_step.clone()),
            has_fixed_step: query.step.is_some(),
            panel_min_step: None,
            step_factor: query.step_factor.unwrap_or(1).max(1).into(),
            has_exemplars: query.exemplars,
            max_lines: query.max_lines.unwrap_or(Expression::DEFAULT_LINES).max(1),
        }),
        (_, Some(_)) => return fault("expr needs a source of type prometheus or loki"),
        (_, None) => Subject::Path(lookup(&query, source.kind, content.kind, place)?.into()),
    };
    let index = content.targets.len();
    let letter = ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from);
    Ok(Target {
        id: query.id.unwrap_or(letter).into(),
        source,
        switch,
        subject,
        legend: query.legend,
    })
}

fn transformation(written: Settings, place: &str) -> Result<Transform, Problem> {
    let kind = written.kind.clone();
    Transform::new(written).map_err(|error| match error {
        SettingsError::Needs(what) => Problem::error(place, format!("{kind} needs {what}")),
        SettingsError::Invalid(key, cause) => Problem::error(format!("{place}.{key}"), cause),
    })
}

fn legend(written: schema::Legend) -> Legend {
    let usual = [Reducer::Last, Reducer::Min, Reducer::Max, Reducer::Mean];
    Legend {
        placement: written.placement.unwrap_or_default(),
        is_table: written.table,
        values: written.values.unwrap_or_else(|| usual[..if written.table { 4 } else { 1 }].into()),
        sort: written.sort.map(|by| (by, written.descending)),
        by_name: written.by_name.then_some(written.descending),
    }
}

fn grid_place(position: Option<&schema::Position>, kind: PanelKind) -> Place {
    let given = position.map(|at| [at.x, at.y, at.w, at.h].map(|cells| cells.map(u32::from)));
    Place::new(kind, given.unwrap_or_default())
}
