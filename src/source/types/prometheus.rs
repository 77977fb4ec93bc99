//! Prometheus, and whatever speaks its HTTP API.

use super::{Answer, Query, Question, Read};
use crate::{
    model::{Column, Expression, Format, Subject, Target, Unbound},
    source::prometheus::{Ask, expression, frame},
};

pub fn ask(expression: &Expression, question: Question) -> Result<Query, Unbound> {
    let (ask, warnings) = expression::ask(expression, question.source, question.scope)?;
    question.warnings.extend(warnings);
    Ok(Query::prometheus(question.source, ask))
}

pub fn read(&Expression { format, .. }: &Expression, answer: &Answer) -> Read<'static> {
    let &Answer { content, target, query, legend, data } = answer;
    let mut frame = frame::series(data);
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
