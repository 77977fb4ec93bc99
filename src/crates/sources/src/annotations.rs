//! From the frames of an annotation's query to the events that charts mark.

use lookout_dashboard::{AnnotationQuery, PanelKind, Subject};
use lookout_data::{
    Column, ColumnKind, Frame, Offset, PanelData, Selection, Times, fill_braces, no_such_field,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub from: f64,
    /// The same as `from`, for a point.
    pub to: f64,
    pub text: String,
}

/// Adds to the notes of `data` what is left out, and why.
pub fn annotations(
    query: &AnnotationQuery,
    data: &mut PanelData,
    offset: Offset,
) -> Vec<Annotation> {
    let PanelData { frames, notes, .. } = data;
    let frames = frames.iter().filter(|frame| frame.rows() > 0);
    match query.content.targets.first().map(|target| &target.subject) {
        Some(Subject::Path(lookup)) => frames
            .flat_map(|table| of_records(query, &lookup.selection, table, notes, offset))
            .collect(),
        _ if query.content.kind == PanelKind::Logs => {
            let legend = query.content.targets[0].legend.as_deref().unwrap_or_default();
            frames.flat_map(|lines| of_lines(lines, legend)).collect()
        }
        _ if query.value_is_time => frames.flat_map(of_values).collect(),
        _ => frames.flat_map(of_series).collect(),
    }
}

/// Each says what the legend makes of its labels, and then the line.
fn of_lines(lines: &Frame, legend: &str) -> Vec<Annotation> {
    let event = |(row, &time): (usize, &f64)| {
        let cell = |name: &str| lines.cell(name, row).filter(|cell| !cell.is_blank());
        let text = |name: &str| Some(cell(name).map(|cell| cell.to_string()).unwrap_or_default());
        let mut parts = vec![fill_braces(legend, &mut |label| text(label))];
        parts.extend(text(Column::LINE));
        parts.retain(|part| !part.trim().is_empty());
        Annotation { from: time, to: time, text: parts.join(" · ") }
    };
    lines.times().iter().enumerate().map(event).collect()
}

fn of_values(series: &Frame) -> Vec<Annotation> {
    let mut times = Vec::from_iter(series.values().numbers().filter(|time| time.is_finite()));
    times.dedup();
    let event = |time| Annotation { from: time, to: time, text: series.values().name.clone() };
    times.into_iter().map(event).collect()
}

/// Each run of samples other than 0 is one event.
fn of_series(series: &Frame) -> Vec<Annotation> {
    let samples = series.values().samples();
    let points: Vec<_> = series.times().iter().zip(&*samples).collect();
    let runs = points.split(|(_, sample)| sample.is_nan() || **sample == 0.0);
    let text = &series.values().name;
    runs.filter_map(|run| {
        Some(Annotation { from: *run.first()?.0, to: *run.last()?.0, text: text.clone() })
    })
    .collect()
}

fn of_records(
    query: &AnnotationQuery,
    selection: &Selection,
    table: &Frame,
    notes: &mut Vec<String>,
    offset: Offset,
) -> Vec<Annotation> {
    let known: Vec<&str> = table.columns.iter().map(|column| column.name.as_str()).collect();
    let mut column = |key: &str, named: &Option<String>, is_needed: bool| {
        let name = named.as_deref().unwrap_or(key);
        let found = table.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
        if found.is_none() && (is_needed || named.is_some()) {
            notes.push(no_such_field(&format!("\"{key}\""), name, &known));
        }
        found
    };
    let (start, end) = (column("time", &selection.time, true), column("end", &query.end, false));
    let text = column("text", &query.text, true);
    let mut times = |written: &Column| match written.kind {
        ColumnKind::Time => written.samples(),
        _ => {
            let Times { column, note } =
                Times::read(written, selection.time_format.as_ref(), offset);
            notes.extend(note);
            column.samples()
        }
    };
    let Some(starts) = start.map(&mut times) else { return Vec::new() };
    // A point has no end, which is nothing to remark on.
    let spans = Vec::from_iter(
        (0..table.rows()).filter(|row| end.is_some_and(|end| !end.get(*row).is_blank())),
    );
    let ends =
        end.filter(|_| !spans.is_empty()).map(|end| times(&end.picked(&spans))).unwrap_or_default();
    let event = |row: usize| {
        let from = Some(starts[row]).filter(|time| time.is_finite())?;
        let to = spans.binary_search(&row).map_or(from, |span| ends[span].max(from));
        let text = text.map(|texts| texts.get(row)).filter(|text| !text.is_blank());
        Some(Annotation { from, to, text: text.map(|text| text.to_string()).unwrap_or_default() })
    };
    let events: Vec<_> = (0..table.rows()).filter_map(event).collect();
    if events.len() < table.rows() && notes.is_empty() {
        notes.push(format!(
            "{} of {} records have no time, and are left out.",
            table.rows() - events.len(),
            table.rows()
        ));
    }
    events
}

#[cfg(test)]
mod tests {
    use lookout_dashboard::{Source, parse_dashboard};
    use lookout_data::{ABSENT, Value};
    use serde_json::{Value as Json, json};

    use super::*;

    fn read(columns: Json) -> (Vec<(f64, f64, String)>, String) {
        let written =
            json!({ "id": "d", "annotations": [{ "title": "A", "query": { "source": "api" } }] });
        let (dashboard, _) = parse_dashboard(&written, &[Source::json("api", "/")]).unwrap();
        let column = |(name, cells): (&String, &Json)| {
            Column::inferred(name, cells.as_array().unwrap().iter().map(Value::from).collect())
        };
        let table = Frame::from(Vec::from_iter(columns.as_object().unwrap().iter().map(column)));
        let mut data = PanelData { frames: vec![table], ..PanelData::default() };
        let events = annotations(&dashboard.annotations[0], &mut data, &|_| 0);
        (events.into_iter().map(|it| (it.from, it.to, it.text)).collect(), data.notes.concat())
    }

    #[test]
    fn records_are_points_or_spans() {
        let found =
            read(json!({ "time": [1.7e9, 1.8e9], "end": [null, 1.9e9], "text": ["a", "b"] }));
        assert_eq!(
            found,
            (vec![(1.7e12, 1.7e12, "a".into()), (1.8e12, 1.9e12, "b".into())], String::new())
        );
    }

    #[test]
    fn what_cannot_be_placed_is_named() {
        assert!(
            read(json!({ "when": [1.7e9], "text": ["a"] }))
                .1
                .contains("The fields are: when, text")
        );
        let (events, note) = read(json!({ "time": [1.7e9, null], "text": ["a", "b"] }));
        assert!(events.len() == 1 && !note.is_empty());
    }

    #[test]
    fn a_series_gives_a_span_for_each_run_of_values() {
        let series =
            Frame::of_samples(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], &[1.0, 2.0, 0.0, 1.0, ABSENT, 1.0]);
        let spans: Vec<_> = of_series(&series).iter().map(|it| (it.from, it.to)).collect();
        assert_eq!(spans, [(1.0, 2.0), (4.0, 4.0), (6.0, 6.0)]);
    }
}
