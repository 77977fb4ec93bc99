//! Any endpoint that answers a GET with JSON.

use super::{Answer, Query, Question, Read, Unread};
use crate::{
    model::{Frame, Lookup, Reducer, Unbound, climbs},
    source::json::Unselected,
};

pub fn ask(lookup: &Lookup, question: Question) -> Result<Query, Unbound> {
    let path = question.scope.address(&lookup.path)?;
    // An empty value between two dots would get past every check of the path as it is written.
    if climbs(&path) && !climbs(&lookup.path) {
        return Err(Unbound::Failed("A variable may not put \"..\" into a path.".into()));
    }
    Ok(Query::json(question.source, &path))
}

pub fn read<'a>(Lookup { selection, .. }: &'a Lookup, answer: &Answer) -> Read<'a> {
    let Answer { content, legend, data, .. } = answer;
    let Some(document) = data.document() else { return Ok(Frame::default()) };
    let found = match content.kind {
        kind if kind.shows_tables() || content.each_row => document.table(selection),
        kind if kind.has_time_axis() => document.series_over_time(selection),
        _ if content.reducer != Reducer::Last => document.series_to_reduce(selection),
        _ => document.series(selection),
    };
    let mut frame = found.map_err(|cause| match cause {
        Unselected::NoMatch => Unread::Unmatched(&selection.select),
        Unselected::OverBudget => Unread::Refused(selection.select.refusal()),
    })?;
    if let Some(legend) = legend {
        for series in &mut frame.series {
            series.name = series.labels.fill(legend, &series.name);
        }
    }
    Ok(frame)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Binding, Scope, Selection, Source, TimeRange};

    const NOW: i64 = 1_800_000_000_000;

    #[test]
    fn no_variable_takes_a_path_out_of_its_source() {
        let window = TimeRange::default().window(NOW, &|_| 0).unwrap();
        let scope = Scope::new(NOW, window).with([Binding::constant("none", "")]);
        let source = Source::json("api", "http://host.test/api");
        let asked = |path: &str| {
            let lookup = Lookup { path: path.into(), selection: Selection::default() };
            ask(&lookup, Question { source: &source, scope: &scope, warnings: &mut Vec::new() })
        };
        assert!(asked(".${none}./admin").is_err());
        assert!(asked("..${none}/admin").is_err());
        assert_eq!(asked("a.${none}.b"), Ok(Query::json(&source, "a..b")));
    }
}
