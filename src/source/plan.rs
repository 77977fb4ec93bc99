//! What one panel asks for as things stand, and the frame that it makes of the answers.

use std::rc::Rc;

use super::{
    Data, Query,
    json::{Document, NoMatch},
    prometheus::{Ask, expression, frame},
};
use crate::model::{
    Column, ColumnKind, Content, Edge, Format, Frame, MAX_SERIES, Offset, PanelKind, Reducer,
    Scope, Selection, Selector, Subject, Table, Target, Unbound, join_by_time,
};

#[derive(Debug, PartialEq)]
pub struct Plan {
    pub content: Rc<Content>,
    /// One for each of the content's targets.
    pub queries: Vec<Query>,
    legends: Vec<Option<String>>,
    warnings: Vec<String>,
}

/// A frame, and the selectors that found nothing for it.
pub struct Reading<'a> {
    pub frame: Frame,
    pub unmatched: Vec<&'a Selector>,
}

impl Plan {
    pub fn new(content: &Rc<Content>, scope: &Scope, offset: Offset) -> Result<Self, Unbound> {
        let mut scope = scope.clone();
        if let (Some(own), Edge::Ago(_)) = (&content.time, scope.window.to) {
            scope.window = own.window(scope.now, offset).map_err(Unbound::Failed)?;
        }
        scope.window = scope.window.earlier_by(content.time_shift);
        let (mut queries, mut warnings) = (Vec::new(), content.warnings.clone());
        for Target { source, switch, subject, .. } in &content.targets {
            let source = scope.source(source, switch.as_ref())?;
            queries.push(match subject {
                Subject::Json { path, .. } => Query::json(source, &scope.address(path)?),
                Subject::Alerts { .. } => Query::json(source, "api/v2/alerts"),
                Subject::Prometheus(expression) => {
                    let (ask, more) = expression::ask(expression, source, &scope)?;
                    warnings.extend(more);
                    Query::prometheus(source, ask)
                }
            });
        }
        let legends =
            content.targets.iter().map(|target| Some(scope.text(target.legend.as_ref()?)));
        Ok(Self { content: content.clone(), queries, legends: legends.collect(), warnings })
    }

    /// `answers` has the data of each query, where there is any.
    pub fn read(&self, answers: &[Option<&Data>]) -> Reading<'_> {
        let (mut frame, mut unmatched) = (Frame::default(), Vec::new());
        frame.notes.clone_from(&self.warnings);
        for (index, target) in self.content.targets.iter().enumerate() {
            let Some(data) = answers.get(index).copied().flatten() else { continue };
            let mut part = match (&target.subject, data.document()) {
                (Subject::Prometheus(expression), _) => {
                    self.metrics(index, expression.format, data)
                }
                (Subject::Json { selection, .. }, Some(document)) => {
                    self.json(index, selection, document).unwrap_or_else(|NoMatch| {
                        unmatched.push(&selection.select);
                        Frame::default()
                    })
                }
                _ => Frame::default(),
            };
            part.series.iter_mut().for_each(|series| series.query = target.id.clone());
            let columns = part.tables.iter_mut().flat_map(|table| &mut table.columns);
            columns.for_each(|column| column.query = target.id.clone());
            frame.extend(part);
        }
        shape(&self.content, &mut frame);
        Reading { frame, unmatched }
    }

    fn json(
        &self,
        index: usize,
        selection: &Selection,
        document: &Document,
    ) -> Result<Frame, NoMatch> {
        let content = &self.content;
        let mut frame = match content.kind {
            kind if kind.shows_tables() || content.each_row => document.table(selection),
            kind if kind.has_time_axis() => document.series_over_time(selection),
            _ if content.reducer != Reducer::Last => document.series_to_reduce(selection),
            _ => document.series(selection),
        }?;
        if let Some(legend) = &self.legends[index] {
            frame
                .series
                .iter_mut()
                .for_each(|series| series.name = series.labels.fill(legend, &series.name));
        }
        Ok(frame)
    }

    fn metrics(&self, index: usize, format: Format, data: &Data) -> Frame {
        let (mut frame, legend) = (frame::series(data), self.legends[index].as_deref());
        let expr = self.queries[index].ask().and_then(Ask::expr).unwrap_or_default();
        for series in &mut frame.series {
            let bound = series.labels.get("le").filter(|_| format == Format::Heatmap);
            series.name =
                bound.map_or_else(|| frame::name(&series.labels, legend, expr), Into::into);
        }
        let value_name = match &self.content.targets[..] {
            [_] => "Value".into(),
            targets => format!("Value #{}", targets[index].id),
        };
        match format {
            Format::Series => {}
            Format::Heatmap => frame::into_buckets(&mut frame.series),
            Format::Rows => frame::into_table(&mut frame, legend.unwrap_or(&value_name), false),
            Format::Table => frame::into_table(&mut frame, &value_name, true),
        }
        frame
    }
}

/// Transforms the frame, and leaves it with only tables or only series, as the panel shows them.
fn shape(content: &Content, frame: &mut Frame) {
    if content.kind.shows_tables() || content.each_row || !content.transforms.is_empty() {
        let tables = frame.series.drain(..).map(|series| Table::from(&series));
        frame.tables.splice(..0, tables);
        for transform in &content.transforms {
            frame.tables = transform.apply(std::mem::take(&mut frame.tables));
        }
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
    for table in frame.tables.drain(..) {
        frame.series.extend(match content.each_row {
            true => table.series_by_row(&is_shown),
            false => table.series_by_column(&is_shown),
        });
    }
    frame.note_left_out(frame.series.len().saturating_sub(MAX_SERIES));
    frame.series.truncate(MAX_SERIES);
    if !content.overrides.is_empty() {
        frame.series.retain(|series| content.style_of(series).hidden != Some(true));
    }
}
