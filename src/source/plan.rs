//! What one panel asks for as things stand, and the frame that it makes of the answers.

use std::{cmp::Ordering, rc::Rc};

use super::{
    Data, Query,
    types::{self, Answer, Question, Unread},
};
use crate::model::{
    Column, ColumnKind, Content, Duration, Edge, Frame, MAX_SERIES, Offset, PanelKind, Scope,
    Selector, Subject, Table, Target, Unbound, Value, is_present, join_by_time, sort_by, transform,
    within_budget,
};

/// As many as a table shows at first.
const TRIED_ROWS: usize = 200;

#[derive(Debug, PartialEq)]
pub struct Plan {
    pub content: Rc<Content>,
    /// One for each of the content's targets, and then those in `latest`.
    pub queries: Vec<Query>,
    /// The targets whose latest value has a query of its own.
    latest: Vec<usize>,
    /// Says how the panel's range differs from the dashboard's.
    pub own_time: Option<String>,
    legends: Vec<Option<String>>,
    warnings: Vec<String>,
}

/// A frame, and the selectors that found nothing for it.
#[derive(Default)]
pub struct Reading<'a> {
    pub frame: Frame,
    pub unmatched: Vec<&'a Selector>,
    /// Why the answers were not read. The frame is then empty.
    pub refusal: Option<String>,
}

impl Plan {
    pub fn new(content: &Rc<Content>, scope: &Scope, offset: Offset) -> Result<Self, Unbound> {
        let (content, mut scope, mut own_time) = (content.within(scope), scope.clone(), Vec::new());
        if let (Some(own), Edge::Ago(_)) = (&content.time, scope.window.to) {
            scope.window = own.window(scope.now, offset).map_err(Unbound::Failed)?;
            own_time.push(match own.from.strip_prefix("now-") {
                Some(length) => format!("Last {length}"),
                None => format!("Since {}", own.from),
            });
        }
        if content.time_shift != 0 {
            own_time.push(format!("{} earlier", Duration(content.time_shift)));
        }
        scope.window = scope.window.earlier_by(content.time_shift);
        if scope.is_paused {
            scope.window = scope.window.fixed_at(scope.now);
        }
        let (mut queries, mut warnings) = (Vec::new(), content.warnings.clone());
        for Target { source, switch, subject, .. } in &content.targets {
            let source = scope.source(source, switch.as_ref())?;
            let question = Question { source, scope: &scope, warnings: &mut warnings };
            queries.push(types::ask(subject, question)?);
        }
        let mut latest = Vec::new();
        for (index, Target { source, switch, subject, .. }) in content.targets.iter().enumerate() {
            let Subject::Expression(expression) = subject else { continue };
            let source = scope.source(source, switch.as_ref())?;
            let question = Question { source, scope: &scope, warnings: &mut warnings };
            let query = types::ask_latest(&content, &queries[index], expression, question)?;
            latest.extend(query.is_some().then_some(index));
            queries.extend(query);
        }
        let legends =
            content.targets.iter().map(|target| Some(scope.text(target.legend.as_ref()?)));
        let own_time = (!own_time.is_empty()).then(|| own_time.join(", "));
        Ok(Self { legends: legends.collect(), content, queries, latest, own_time, warnings })
    }

    /// `answers` has the data of each query, where there is any.
    pub fn read(&self, answers: &[Option<&Data>]) -> Reading<'_> {
        let reading = within_budget(|| self.try_read(answers)).and_then(|reading| reading);
        reading.unwrap_or_else(|refusal| Reading { refusal: Some(refusal), ..Reading::default() })
    }

    fn try_read(&self, answers: &[Option<&Data>]) -> Result<Reading<'_>, String> {
        let (mut frame, mut unmatched) = (Frame::default(), Vec::new());
        frame.notes.clone_from(&self.warnings);
        for (index, target) in self.content.targets.iter().enumerate() {
            let Some(data) = answers.get(index).copied().flatten() else { continue };
            let (query, legend) = (&self.queries[index], self.legends[index].as_deref());
            let latest = self.latest.iter().position(|target| *target == index);
            let latest =
                latest.and_then(|place| *answers.get(self.content.targets.len() + place)?);
            let answer = Answer { content: &self.content, target, query, legend, data, latest };
            let mut part = match types::read(&target.subject, &answer) {
                Ok(part) => part,
                Err(Unread::Unmatched(selector)) => {
                    unmatched.push(selector);
                    continue;
                }
                Err(Unread::Refused(refusal)) => return Err(refusal),
            };
            part.series.iter_mut().for_each(|series| series.query = target.id.clone());
            let columns = part.tables.iter_mut().flat_map(|table| &mut table.columns);
            columns.for_each(|column| column.query = target.id.clone());
            frame.extend(part);
        }
        shape(&self.content, &mut frame);
        try_styles(&self.content, &frame);
        Ok(Reading { frame, unmatched, refusal: None })
    }
}

/// Runs the regular expressions of overrides and mappings on what the panel shows first, so that
/// a refusal becomes the panel's state. Drawing has a budget of its own for the rest.
fn try_styles(content: &Content, frame: &Frame) {
    if !content.styles_by_pattern() {
        return;
    }
    for series in &frame.series {
        content.style_of(series).show(&content.reducer.apply(series));
    }
    for column in frame.tables.iter().flat_map(|table| &table.columns) {
        let style = content.style_of_column(column);
        let cells = column.cells.iter().take(TRIED_ROWS).filter(|_| style.hidden != Some(true));
        cells.for_each(|cell| _ = style.mapping(cell));
    }
}

/// Transforms the frame, and leaves it with only tables or only series, as the panel shows them.
fn shape(content: &Content, frame: &mut Frame) {
    let shows_rows = content.kind.shows_tables() || content.each_row;
    if shows_rows || !content.transforms.is_empty() {
        let tables = frame.series.drain(..).map(|series| {
            let mut table = Table::from(&series);
            // A chart needs its gaps, which are no rows.
            if shows_rows {
                let rows = (0..series.values.len()).filter(|row| is_present(series.values[*row]));
                table.pick_rows(&rows.collect::<Vec<_>>());
            }
            table
        });
        frame.tables.splice(..0, tables);
        transform(frame, &content.transforms);
    }
    frame.tables.retain(|table| table.rows() > 0);
    if content.kind == PanelKind::BarChart {
        frame.tables = join_by_time(std::mem::take(&mut frame.tables));
    }
    if content.kind.shows_tables() {
        return;
    }
    let is_picked = |name: &str| content.fields.as_ref().map(|fields| fields.is_match(name));
    frame.series.retain(|series| is_picked(&series.name).unwrap_or(true));
    let is_shown =
        |column: &Column| is_picked(&column.name).unwrap_or(column.kind == ColumnKind::Number);
    if content.kind.has_time_axis() && !frame.tables.iter().all(Table::has_a_time_for_each_row) {
        frame.notes.push("A table is left out: a chart needs one row for each time.".into());
        frame.tables.retain(Table::has_a_time_for_each_row);
    }
    for mut table in frame.tables.drain(..) {
        if let Some(most) =
            content.max_values.filter(|most| content.each_row && table.rows() > *most)
        {
            table.pick_rows(&(0..most).collect::<Vec<_>>());
        }
        frame.series.extend(match content.each_row {
            true => table.series_by_row(&is_shown),
            false => table.series_by_column(&is_shown),
        });
    }
    frame.series.truncate(content.max_values.unwrap_or(usize::MAX));
    if content.kind == PanelKind::Heatmap {
        let bound = |name: &str| Value::from(name).number();
        if frame.series.iter().all(|series| bound(&series.name).is_some()) {
            sort_by(&mut frame.series, |a, b| {
                bound(&a.name).partial_cmp(&bound(&b.name)).unwrap_or(Ordering::Equal)
            });
        }
    }
    frame.note_left_out(frame.series.len().saturating_sub(MAX_SERIES), MAX_SERIES);
    frame.series.truncate(MAX_SERIES);
    if !content.overrides.is_empty() {
        frame.series.retain(|series| content.style_of(series).hidden != Some(true));
    }
}
