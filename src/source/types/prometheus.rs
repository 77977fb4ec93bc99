//! Prometheus, and whatever speaks its HTTP API.

use super::{Answer, Query, Question, Read};
use crate::{
    model::{Column, Content, Edge, Expression, Format, Reducer, Subject, Target, Unbound},
    source::prometheus::{Ask, expression, frame},
};

pub fn ask(expression: &Expression, question: Question) -> Result<Query, Unbound> {
    let (ask, warnings) = expression::ask(expression, question.source, question.scope)?;
    for warning in warnings {
        if !question.warnings.contains(&warning) {
            question.warnings.push(warning);
        }
    }
    Ok(Query::prometheus(question.source, ask))
}

/// A range ends on a multiple of its step. A panel that shows the last value asks for that apart,
/// unless no sample can have come since.
pub fn ask_latest(
    content: &Content,
    range: &Query,
    expression: &Expression,
    question: Question,
) -> Result<Option<Query>, Unbound> {
    let Some(Ask::Range { step, window, .. }) = range.ask() else { return Ok(None) };
    if matches!(window.to, Edge::At(end) if end % step == 0 && end < question.scope.now) {
        return Ok(None);
    }
    let shows_last = !content.kind.has_time_axis()
        && !content.kind.shows_tables()
        && !content.each_row
        && expression.format == Format::Series
        && matches!(content.reducer, Reducer::Last | Reducer::LastValue | Reducer::LastSample);
    let lags = *step > question.source.scrape_interval
        || (content.sparkline && content.reducer == Reducer::Last);
    let instant = Expression { is_instant: true, ..expression.clone() };
    let (latest, _) = expression::ask(&instant, question.source, question.scope)?;
    // MetricsQL's `running_sum` and its kin mean something else at one instant.
    let is_alike = !expression::looks_along_the_range(latest.expr().unwrap_or_default());
    Ok((shows_last && lags && is_alike).then(|| Query::prometheus(question.source, latest)))
}

pub fn read(&Expression { format, .. }: &Expression, answer: &Answer) -> Read<'static> {
    let &Answer { content, target, query, legend, data, latest } = answer;
    let mut frame = frame::series(data);
    if let Some(latest) = latest {
        frame::end_with(&mut frame, frame::series(latest));
    }
    let expr = query.ask().and_then(Ask::expr).unwrap_or_default();
    for series in &mut frame.series {
        let bound = series.labels.get("le").filter(|_| format == Format::Heatmap);
        series.name = bound.map_or_else(|| frame::name(&series.labels, legend, expr), Into::into);
        series.alias = Some(Column::VALUE.into());
    }
    let is_alike = |other: &&Target| matches!(&other.subject, Subject::Expression(other) if other.format == format);
    let value_name = match content.targets.iter().filter(is_alike).count() {
        1 => Column::VALUE.into(),
        _ => format!("Value #{}", target.id),
    };
    match format {
        Format::Series => {}
        Format::Heatmap => frame::into_buckets(&mut frame.series),
        Format::Rows => {
            let heading = legend.filter(|legend| !legend.contains("{{"));
            frame::label_rows(&mut frame.series, heading != legend);
            frame::into_table(&mut frame, heading.unwrap_or(&value_name), false)
        }
        Format::Table => frame::into_table(&mut frame, &value_name, true),
    }
    Ok(frame)
}
