//! What one panel asks for as things stand, and the frames that it makes of the results.

use std::rc::Rc;

use leader_proto::{AnyQuery, Data};
use lookout_dashboard::{Binding, Content, PanelKind, Scope, Subject, Target, Unbound, references};
use lookout_data::{
    Duration, Edge, Millis, Offset, PanelData, Settings, TimeRange, Transform, days_before,
    within_budget,
};

use crate::{
    compare::overlay_earlier,
    registry::source_type,
    shape::shape,
    source_type::{PanelRange, QueryContext, ReadContext, ReadError},
};

/// As many as a table shows at first.
const TRIED_ROWS: usize = 100;

#[derive(Debug, PartialEq)]
pub struct Plan {
    pub content: Rc<Content>,
    /// One for each of the content's targets, then those in `companions`, and then those of `earlier`.
    pub queries: Vec<AnyQuery>,
    /// The targets that have a second query.
    companions: Vec<usize>,
    /// The same at the time that a stat or a chart compares with.
    earlier: Option<Box<Plan>>,
    range: PanelRange,
    /// Says how the panel's range differs from the dashboard's.
    pub own_time: Option<String>,
    legends: Vec<Option<String>>,
    warnings: Vec<String>,
}

// With this, `Rc` finds a plan equal to itself without comparing it, as every render of a card asks.
impl Eq for Plan {}

/// What the results come to.
#[derive(Default)]
pub struct Reading {
    pub data: PanelData,
    /// A message for each field that a query names and that is gone from its reply.
    pub lost: Vec<String>,
    /// Why the results were not read. There is then no data.
    pub refusal: Option<String>,
}

impl Plan {
    pub fn new(content: &Rc<Content>, scope: &Scope, offset: Offset) -> Result<Self, Unbound> {
        let mut plan = Self::earlier_by(0, content, scope, offset)?;
        let days = scope.compared_days.filter(|_| content.kind == PanelKind::TimeSeries);
        let compared_by = days.map(|days| days_before(scope.window.to.at(scope.now), days, offset));
        if let Some(length) = content.change.or(compared_by) {
            let earlier = Self::earlier_by(length, content, scope, offset)?;
            plan.queries.extend(earlier.queries.iter().cloned());
            plan.earlier = Some(earlier.into());
        }
        Ok(plan)
    }

    fn earlier_by(
        compared_by: Millis,
        content: &Rc<Content>,
        scope: &Scope,
        offset: Offset,
    ) -> Result<Self, Unbound> {
        let (mut content, mut scope, mut own_time) =
            (content.within(scope), scope.clone(), Vec::new());
        if let (Some(own), Edge::Ago(_)) = (&content.time, scope.window.to) {
            let from = scope.setting(&own.from)?;
            // A variable commonly holds just a length.
            let is_length = from != own.from && from.parse::<Duration>().is_ok();
            let own = TimeRange::since(&if is_length { format!("now-{from}") } else { from });
            scope.window =
                own.window_by(scope.calendar, scope.now, offset).map_err(Unbound::Failed)?;
            own_time.push(match own.from.strip_prefix("now-") {
                Some(length) => format!("Last {length}"),
                None => format!("Since {}", own.from),
            });
        }
        if content.time_shift != 0 {
            own_time.push(format!("{} earlier", Duration(content.time_shift)));
        }
        let window = scope.window.earlier_by(content.time_shift + compared_by);
        let range = PanelRange {
            window,
            is_asked_for: scope.is_range_picked || !own_time.is_empty(),
            compared_by,
        };
        scope.window = if scope.is_paused { window.fixed_at(scope.now) } else { window };
        let (mut queries, mut warnings) = (Vec::new(), content.warnings.clone());
        drop_blank_queries(&mut content)?;
        fill_selectors(&mut content, &scope, &mut warnings)?;
        fill_transforms(&mut content, &scope, &mut warnings)?;
        let mut companions = Vec::new();
        for (index, Target { source, switch, subject, .. }) in content.targets.iter().enumerate() {
            let source = scope.source(source, switch.as_ref())?;
            let (content, scope, kind) = (&*content, &scope, source_type(source.kind));
            let query = kind.query(
                subject,
                QueryContext { content, source, scope, window, warnings: &mut warnings },
            )?;
            let cx = QueryContext { content, source, scope, window, warnings: &mut warnings };
            companions
                .extend(kind.companion_query(subject, &query, cx)?.map(|query| (index, query)));
            queries.push(query);
        }
        let (companions, more): (Vec<_>, Vec<_>) = companions.into_iter().unzip();
        queries.extend(more);
        let legends = content
            .targets
            .iter()
            .map(|target| Some(scope.text(target.legend.as_ref()?)))
            .collect();
        let own_time = (!own_time.is_empty()).then(|| own_time.join(", "));
        Ok(Self { legends, content, queries, companions, earlier: None, range, own_time, warnings })
    }

    /// `results` has the data of each query, where there is any.
    pub fn read(&self, results: &[Option<&Data>], offset: Offset) -> Reading {
        let reading = within_budget(|| self.try_read(results, offset)).and_then(|reading| reading);
        reading.unwrap_or_else(|refusal| Reading { refusal: Some(refusal), ..Reading::default() })
    }

    fn try_read(&self, results: &[Option<&Data>], offset: Offset) -> Result<Reading, String> {
        let (content, range) = (&*self.content, self.range);
        let (mut all, mut lost) = (PanelData::default(), Vec::new());
        all.notes.clone_from(&self.warnings);
        for (index, target) in content.targets.iter().enumerate() {
            let Some(data) = results.get(index).copied().flatten() else { continue };
            let (query, legend) = (&self.queries[index], self.legends[index].as_deref());
            let place = self.companions.iter().position(|target| *target == index);
            let companion = place.and_then(|place| *results.get(content.targets.len() + place)?);
            let cx = ReadContext { content, target, query, legend, data, companion, range, offset };
            match source_type(target.source.kind).read(&cx) {
                Ok(mut part) => {
                    let columns = part.frames.iter_mut().flat_map(|frame| &mut frame.columns);
                    columns.for_each(|column| column.query = target.id.clone());
                    all.extend(part);
                }
                Err(ReadError::Lost(message)) => lost.push(message),
                Err(ReadError::Refused(refusal)) => return Err(refusal),
            }
        }
        shape(content, &mut all, offset)?;
        try_styles(content, &all);
        all.notes.extend(negative_shares_note(content, &all));
        if let Some(earlier) = &self.earlier {
            let results =
                results.get(content.targets.len() + self.companions.len()..).unwrap_or_default();
            let PanelData { frames, notes, .. } = earlier.try_read(results, offset)?.data;
            all.earlier = frames;
            if content.kind == PanelKind::TimeSeries {
                overlay_earlier(&mut all, earlier.range.compared_by, notes);
            }
        }
        Ok(Reading { data: all, lost, refusal: None })
    }
}

/// A query begins blank in the editor, and a server would refuse it.
fn drop_blank_queries(content: &mut Rc<Content>) -> Result<(), Unbound> {
    let is_blank = |target: &Target| matches!(&target.subject, Subject::Expression(it) if it.expr.trim().is_empty());
    if content.targets.iter().any(is_blank) {
        Rc::make_mut(content).targets.retain(|target| !is_blank(target));
        if content.targets.is_empty() {
            return Err(Unbound::Failed("This panel's query is empty.".into()));
        }
    }
    Ok(())
}

fn fill_selectors(
    content: &mut Rc<Content>,
    scope: &Scope,
    warnings: &mut Vec<String>,
) -> Result<(), Unbound> {
    for index in 0..content.targets.len() {
        let Subject::Path(lookup) = &content.targets[index].subject else { continue };
        warnings.extend(scope.doubts_in(lookup.selection.select.text()));
        let filled = scope.selector(&lookup.selection.select)?;
        if filled != lookup.selection.select
            && let Subject::Path(lookup) = &mut Rc::make_mut(content).targets[index].subject
        {
            lookup.selection.select = filled;
        }
    }
    Ok(())
}

fn fill_transforms(
    content: &mut Rc<Content>,
    scope: &Scope,
    warnings: &mut Vec<String>,
) -> Result<(), Unbound> {
    for index in 0..content.transforms.len() {
        let written = content.transforms[index].settings();
        warnings.extend(several_in_conditions(written, scope));
        let filled = written.with_texts(&mut |text| {
            warnings.extend(scope.doubts_in(text));
            scope.nested(text).map(|(filled, _)| filled)
        })?;
        if filled != *written {
            Rc::make_mut(content).transforms[index] = Transform::new(filled).map_err(|cause| {
                Unbound::Failed(format!("A transformation cannot use its variables: {cause}."))
            })?;
        }
    }
    Ok(())
}

/// A condition compares with one text, which no cell has if several values went into it.
fn several_in_conditions(step: &Settings, scope: &Scope) -> Option<String> {
    let texts = step
        .conditions
        .iter()
        .flat_map(|it| it.value.0.iter().chain(&it.contains).chain(&it.lacks));
    let used = texts.flat_map(|text| references(text)).filter(|used| used.format.is_none());
    let Binding { name, .. } = used
        .filter_map(|used| scope.get(used.name))
        .find(|binding| binding.chosen.as_ref().is_ok_and(|chosen| chosen.len() > 1))?;
    Some(format!(
        "${name} has several values, and a filter compares with only one. To match any of them, give its condition the regex /^${{{name}:regex}}$/."
    ))
}

/// Runs the regular expressions of overrides and mappings on what the panel shows first, so that
/// a refusal becomes the panel's state. Drawing has a budget of its own for the rest.
fn try_styles(content: &Content, data: &PanelData) {
    for frame in data.frames.iter().filter(|_| content.styles_by_pattern()) {
        if !content.kind.shows_tables() {
            content.style_of(frame.values()).show(&frame.figure(content.reducer));
            continue;
        }
        for column in &frame.columns {
            let style = content.style_of(column);
            let cells = column.cells().take(TRIED_ROWS).filter(|_| style.hidden != Some(true));
            cells.for_each(|cell| _ = style.mapping(&cell));
        }
    }
}

fn negative_shares_note(content: &Content, data: &PanelData) -> Option<String> {
    let slices = data.frames.iter().filter(|_| content.kind == PanelKind::PieChart);
    let mut sizes = slices.filter_map(|series| series.figure(content.reducer).number());
    sizes.any(|size| size < 0.0).then(|| "Negative values have no share of the pie.".into())
}
