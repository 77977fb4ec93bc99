//! A dashboard's `annotations`. A fault in one costs that one alone.

use std::rc::Rc;

use lookout_data::{Color, Hue};

use super::{panel::target, source::Sources};
use crate::{
    model::{AnnotationQuery, Content, PanelKind, Variable},
    problem::Problem,
    schema,
};

const MAX_COUNT: usize = 20;
/// The first series of a chart are blue and green.
const HUES: [Hue; 4] = [Hue::Purple, Hue::Red, Hue::Teal, Hue::Yellow];

pub fn build(
    written: Vec<schema::Annotation>,
    parent: &str,
    sources: &Sources,
    variables: &[Variable],
    problems: &mut Vec<Problem>,
) -> Vec<Rc<AnnotationQuery>> {
    let mut built = Vec::<Rc<AnnotationQuery>>::new();
    for (index, schema::Annotation { title, query, text, end, value_is_time, color, hidden }) in
        written.into_iter().enumerate()
    {
        let place = format!("{parent}.annotations[{index}]");
        if index == MAX_COUNT {
            problems.push(Problem::error(place, format!("the limit is {MAX_COUNT} annotations")));
            break;
        }
        if built.iter().any(|other| other.title == title) {
            problems.push(Problem::error(place, format!("the title \"{title}\" is used twice")));
            continue;
        }
        let kind = if query.expr.is_some() { PanelKind::TimeSeries } else { PanelKind::Table };
        let content = Content { kind, ..Content::default() };
        match target(query, &content, &format!("{place}.query"), sources, variables) {
            Ok(target) => built.push(Rc::new(AnnotationQuery {
                title,
                color: color.unwrap_or(Color::Themed(HUES[index % HUES.len()])),
                is_shown: !hidden,
                text,
                end,
                value_is_time,
                content: Content {
                    kind: if target.asks_for_lines() { PanelKind::Logs } else { kind },
                    targets: vec![target],
                    ..content
                }
                .into(),
            })),
            Err(problem) => problems.push(problem),
        }
    }
    built
}
