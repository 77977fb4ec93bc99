//! From the frames of a panel's queries to those that it draws: tables, or one series in each.

use std::cmp::Ordering;

use lookout_dashboard::{Content, PanelKind};
use lookout_data::{
    Column, ColumnKind, Context, Frame, MAX_SERIES, Offset, PanelData, RowKind, Transform, Value,
    is_present, join_by_time, name_by_labels, no_such_field, placeholders, shared_times, sort_by,
    transform,
};

use crate::histogram;

/// A chart holds a cell for every series at every time that any of them has.
const MAX_CELLS: usize = 1_000_000;

/// The error says why the panel shows nothing.
pub(super) fn shape(content: &Content, data: &mut PanelData, offset: Offset) -> Result<(), String> {
    let series = data.frames.iter_mut().filter_map(|frame| frame.columns.last_mut());
    name_by_labels(series.filter(|column| column.alias.is_some()).collect());
    note_unshared_times(content, data);
    let mut context = Context { offset, notes: &mut data.notes };
    data.frames = transform(std::mem::take(&mut data.frames), &content.transforms, &mut context);
    if content.shows_rows() {
        data.frames.retain(|frame| frame.rows() > 0);
    }
    if content.style.bounds.is_some() && content.kind != PanelKind::TimeSeries {
        data.whole_extent = data.extent();
    }
    if content.kind == PanelKind::BarChart {
        data.frames = join_by_time(std::mem::take(&mut data.frames));
    }
    match content.kind.shows_tables() {
        true => check_columns(content, data),
        false => into_series(content, data),
    }
    let draws_numbers = match content.kind {
        PanelKind::Table | PanelKind::Logs | PanelKind::StateTimeline => false,
        PanelKind::Stat | PanelKind::Gauge | PanelKind::BarGauge => content.reducer.needs_numbers(),
        kind => kind.has_time_axis() || !content.reducer.counts(),
    };
    if draws_numbers {
        let columns = data.frames.iter().flat_map(|frame| &frame.columns);
        let mut columns = columns.filter(|column| column.holds_values());
        data.notes.extend(columns.find_map(|column| column.note_on_numbers()));
    }
    match (content.kind, &content.buckets) {
        (PanelKind::Histogram, _) => histogram::count(content, data),
        (PanelKind::Heatmap, Some(buckets)) => histogram::count_over_time(content, buckets, data),
        _ => Ok(()),
    }
}

/// Prometheus's series share a grid, and polls are aligned. Points with times of their own are neither.
fn note_unshared_times(content: &Content, data: &mut PanelData) {
    if content.has_expression() || !content.transforms.iter().any(Transform::matches_times) {
        return;
    }
    let is_polled = |frame: &Frame| matches!(frame.row_kind, RowKind::Poll { .. });
    let differ = |pair: &[Frame]| {
        let (a, b) = (&pair[0], &pair[1]);
        let are_timed = !a.times().is_empty() && !b.times().is_empty();
        are_timed
            && !(is_polled(a) && is_polled(b))
            && a.values().query != b.values().query
            && a.times() != b.times()
    };
    if data.frames.windows(2).any(differ) {
        data.notes.push("The queries' points differ in their times, and each time is calculated from only those that have it.".into());
    }
}

/// Only records are known to have all their fields: a query of series may have no result today.
fn check_columns(content: &Content, data: &mut PanelData) {
    let Some(frame) = data.frames.first().filter(|frame| frame.row_kind == RowKind::Record) else {
        return;
    };
    let known: Vec<&str> = frame.columns.iter().map(|column| column.name.as_str()).collect();
    let sort = content.sort.iter().map(|sort| ("\"sort\"", &sort.column));
    for (key, name) in sort.chain(content.category.iter().map(|name| ("\"category\"", name))) {
        let is_it = |column: &Column| {
            column.is_called(name) || content.style_of(column).title.as_ref() == Some(name)
        };
        if !frame.columns.iter().any(is_it) {
            data.notes.push(no_such_field(key, name, &known));
        }
    }
    if content.kind == PanelKind::BarChart && frame.number_columns().next().is_none() {
        data.notes.push(format!(
            "No field holds numbers for the bars. The fields are: {}.",
            known.join(", ")
        ));
    }
    let actions = content.row_actions.iter().flat_map(|action| action.open_placeholders());
    let links = content.row_links.iter().flat_map(|link| placeholders(&link.url));
    for (key, name) in
        actions.map(|name| ("An action", name)).chain(links.map(|name| ("A link", name)))
    {
        if (0..frame.rows()).all(|row| frame.cell(&name, row).is_none()) {
            data.notes.push(no_such_field(key, &name, &known));
        }
    }
}

fn into_series(content: &Content, data: &mut PanelData) {
    let is_shown = |column: &Column| match &content.fields {
        Some(fields) => fields.is_match(&column.name),
        None => column.holds_values(),
    };
    let most = content.max_values.unwrap_or(usize::MAX);
    let mut left_out = 0;
    let names = data
        .frames
        .iter()
        .flat_map(|frame| &frame.columns)
        .filter(|column| column.kind != ColumnKind::Time);
    if content.fields.is_some() && !content.has_expression() && !names.clone().any(is_shown) {
        let names: Vec<&str> = names.map(|column| column.name.as_str()).take(20).collect();
        data.notes.extend(
            (!names.is_empty())
                .then(|| format!("\"fields\" matches none of these: {}.", names.join(", "))),
        );
    }
    for mut frame in std::mem::take(&mut data.frames) {
        let are_records = frame.row_kind == RowKind::Record;
        let are_untimed_records = are_records && frame.time_column().is_none();
        if frame.rows() == 0 {
            // A filter that has left no record has still counted them.
            let is_zero = are_records && (content.reducer.is_total() || content.reducer.counts());
            let zero = frame.columns.iter().find(|column| is_shown(column)).filter(|_| is_zero);
            data.frames.extend(zero.map(zero_of));
        } else if content.kind.has_time_axis() && !frame.is_timed() {
            data.notes.push(match are_untimed_records {
                true => "These rows have no time. Set \"time\" to its field, or take out the transformations to chart each poll.",
                false => "A table is left out: a chart needs one row for each time.",
            }.into());
        } else if content.each_row || (are_untimed_records && content.reducer.is_last()) {
            let rows = frame.rows().min(most);
            left_out += rows.saturating_sub(MAX_SERIES)
                * frame.columns.iter().filter(|column| is_shown(column)).count();
            frame.retain_rows(&|row| row < rows.min(MAX_SERIES));
            data.frames.extend(frame.series_by_row(&is_shown));
        } else {
            // The times of a series are its axis, unless `fields` matches them alone.
            let has_axis = content.transforms.is_empty()
                && frame.columns.len() == 2
                && is_shown(frame.values());
            let is_axis = |column: &Column| has_axis && column.kind == ColumnKind::Time;
            // They are then those of its samples, and not of the steps that have none.
            if frame.is_timed() && frame.columns.len() == 2 && !is_shown(frame.values()) {
                let values = frame.values().clone();
                frame.retain_rows(&|row| values.get(row) != Value::Missing);
            }
            data.frames
                .extend(frame.series_by_column(&|column| is_shown(column) && !is_axis(column)));
        }
    }
    data.frames.truncate(most);
    if content.kind == PanelKind::Heatmap {
        let bound = |series: &Frame| Value::from(series.values().name.as_str()).number();
        if data.frames.iter().all(|series| bound(series).is_some()) {
            sort_by(&mut data.frames, |a, b| {
                bound(a).partial_cmp(&bound(b)).unwrap_or(Ordering::Equal)
            });
        }
    }
    data.note_left_out(left_out + data.frames.len().saturating_sub(MAX_SERIES), MAX_SERIES);
    data.frames.truncate(MAX_SERIES);
    if !content.overrides.is_empty() {
        data.frames.retain(|series| content.style_of(series.values()).hidden != Some(true));
    }
    fill_missing(content, data);
    if content.kind.has_time_axis() {
        fit_chart(data);
    }
}

fn fill_missing(content: &Content, data: &mut PanelData) {
    let mut styles = content.styles();
    let shows_a_sample = !content.kind.has_time_axis() && content.reducer.picks_one();
    if shows_a_sample || styles.all(|style| style.missing_as.is_none()) {
        return;
    }
    for values in data.frames.iter_mut().map(Frame::values_mut) {
        if let (Some(filling), Some(samples)) =
            (content.style_of(values).missing_as, values.as_floats())
        {
            let filled = samples.iter().map(|it| if is_present(*it) { *it } else { filling });
            *values = values.with_floats(filled.collect());
        }
    }
}

fn zero_of(column: &Column) -> Frame {
    let row_kind = RowKind::Poll { gaps: [].into(), is_reduced: true };
    Frame { columns: vec![column.with_cells(vec![0.0.into()])], row_kind }
}

/// Widens the span to every sample, and cuts series whose times differ to what a chart can hold.
fn fit_chart(data: &mut PanelData) {
    let times = shared_times(&data.frames.iter().collect::<Vec<_>>());
    let are_aligned = data.frames.iter().all(|series| series.rows() == times.len());
    let excess = times.len().saturating_sub(MAX_CELLS / data.frames.len().max(1));
    let excess = if are_aligned && data.span.is_some() { 0 } else { excess };
    if excess > 0 {
        data.notes
            .push(format!("The oldest {excess} times are left out, to keep the chart quick."));
        for series in &mut data.frames {
            let first = series.times().partition_point(|time| *time < times[excess]);
            series.retain_rows(&|row| row >= first);
        }
    }
    if let (Some((from, to)), Some(first), Some(last)) =
        (&mut data.span, times.get(excess), times.last())
    {
        (*from, *to) = (from.min(*first), to.max(*last));
    }
}
