//! From Prometheus's results to series and tables.

use serde_json::Value as Json;

use super::{
    Matrix,
    reply::{NATIVE_HISTOGRAMS, sample, texts, warnings_in},
};
use crate::{
    model::{
        ABSENT, Column, ColumnKind, Frame, Labels, MAX_SERIES, METRIC_NAME, Series, Table, Value,
        is_present, sort_by,
    },
    source::Data,
};

/// Each series is still without its name.
pub fn series(data: &Data) -> Frame {
    match data {
        Data::Matrix(matrix) => matrix.frame(),
        Data::Json(answer) => instant(answer.json()),
    }
}

impl Matrix {
    /// Each series as Prometheus's own page lists it: its labels, then `value @time`.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.frame().series.into_iter().flat_map(|Series { labels, times, values, .. }| {
            let samples = times.into_iter().zip(values).filter(|(_, value)| is_present(*value));
            let samples = samples.map(|(time, value)| format!("  {value} @{}", time / 1e3));
            [labels.selector(", ")].into_iter().chain(samples)
        })
    }

    fn frame(&self) -> Frame {
        let (first, step) = (self.slice.first as f64, self.slice.step as f64);
        let times: Vec<f64> =
            (0..self.slice.len()).map(|index| (first + index as f64) * step).collect();
        let traces = self.traces.iter().filter(|trace| trace.samples.0.len() == times.len());
        let series = traces.map(|trace| Series {
            labels: trace.labels.clone(),
            current: trace.samples.0.last().map(|last| (*last).into()).unwrap_or_default(),
            times: times.clone(),
            values: trace.samples.0.to_vec(),
            ..Series::default()
        });
        let mut frame = Frame {
            series: series.collect(),
            span: times.first().copied().zip(times.last().copied()),
            notes: [self.warnings.as_slice(), &self.infos].concat(),
            ..Frame::default()
        };
        frame.note_left_out(self.left_out, MAX_SERIES);
        frame
    }
}

/// A vector, a scalar or a string; or a matrix, which a range selector gives.
fn instant(answer: &Json) -> Frame {
    let mut frame = Frame { notes: warnings_in(answer), ..Frame::default() };
    frame.notes.extend(texts(&answer["infos"]));
    let result = &answer["data"]["result"];
    let read = |metric: &Json, pairs: &[Json]| {
        let mut series = Series { labels: metric.into(), ..Series::default() };
        for (time, text) in pairs.iter().filter_map(|pair| pair[0].as_f64().zip(pair[1].as_str())) {
            let (time, value) = ((time * 1e3).round(), sample(text));
            if series.times.last().is_none_or(|last| time > *last) {
                series.push(time, Some(value), f64::INFINITY);
                series.current = if value.is_nan() { text.into() } else { value.into() };
            }
        }
        series
    };
    if result[0].is_number() {
        frame.series.push(read(&Json::Null, std::slice::from_ref(result)));
    }
    for item in result.as_array().into_iter().flatten().filter(|item| item.is_object()) {
        let pairs =
            item["values"].as_array().map_or(std::slice::from_ref(&item["value"]), Vec::as_slice);
        match read(&item["metric"], pairs) {
            series if series.times.is_empty() => frame.notes.push(NATIVE_HISTOGRAMS.into()),
            series => frame.series.push(series),
        }
    }
    frame
}

/// Ends each series of a range with its value at the very end, which the last step falls short of.
pub fn end_with(range: &mut Frame, mut end: Frame) {
    let time = end.series.iter().find_map(|series| series.times.last().copied());
    for series in &mut range.series {
        let place = end.series.iter().position(|last| last.labels == series.labels);
        let last = place.map(|place| end.series.swap_remove(place)).unwrap_or_default();
        let value = last.values.last().copied().unwrap_or(ABSENT);
        match (time, series.times.last(), series.values.last_mut()) {
            (Some(time), Some(step), _) if time > *step => {
                series.push(time, Some(value), f64::INFINITY)
            }
            (Some(_), _, Some(sample)) if place.is_some() => *sample = value,
            _ => {}
        }
        series.current = last.current;
    }
    range.extend(end);
}

/// `__auto` is the value alone where a series has one label.
pub fn name(labels: &Labels, legend: Option<&str>, expr: &str) -> String {
    let named = match (legend, &labels.iter().collect::<Vec<_>>()[..]) {
        (Some("__auto"), [(_, only)]) => (*only).into(),
        (Some("__auto") | None, _) => String::new(),
        (Some(legend), _) => labels.fill(legend, ""),
    };
    match named.trim() {
        "" if labels.is_empty() => super::expression::as_written(expr),
        "" => labels.selector(", "),
        _ => named,
    }
}

/// Leaves each series what tells its row from the others: its name, or its labels less a metric's
/// name that all share.
pub fn label_rows(series: &mut [Series], by_name: bool) {
    let metric = |series: &Series| series.labels.get(METRIC_NAME).map(String::from);
    let is_one_metric = series.windows(2).all(|pair| metric(&pair[0]) == metric(&pair[1]));
    for Series { name, labels, .. } in series {
        let others = labels.iter().filter(|(label, _)| *label != METRIC_NAME);
        let others: Labels = others.map(|(label, value)| (label.into(), value.into())).collect();
        if by_name {
            *labels = Labels::from_iter([("Series".into(), name.clone())]);
        } else if is_one_metric && !others.is_empty() {
            *labels = others;
        }
    }
}

/// A row for each sample, with a column for each label.
pub fn into_table(frame: &mut Frame, value_name: &str, with_time: bool) {
    let series = std::mem::take(&mut frame.series);
    let mut names: Vec<&str> =
        series.iter().flat_map(|series| series.labels.iter().map(|(name, _)| name)).collect();
    sort_by(&mut names, Ord::cmp);
    names.dedup();
    let samples = series.iter().flat_map(|series| {
        let present = (0..series.values.len()).filter(|index| is_present(series.values[*index]));
        present.map(move |index| (series, index))
    });
    let mut rows: Vec<(&Series, usize)> = samples.collect();
    frame.limit_rows(&mut rows);
    let column = |name: &str, kind, cell: &dyn Fn(&Series, usize) -> Value| {
        Column::new(name, kind, rows.iter().map(|(series, index)| cell(series, *index)).collect())
    };
    let time = column(Column::TIME, ColumnKind::Time, &|series, index| series.times[index].into());
    let mut columns = Vec::from_iter(with_time.then_some(time));
    columns.extend(names.iter().map(|name| {
        column(name, ColumnKind::Text, &|series, _| {
            series.labels.get(name).unwrap_or_default().into()
        })
    }));
    columns
        .push(column(value_name, ColumnKind::Number, &|series, index| series.values[index].into()));
    frame.tables.push(Table { columns });
}

/// Orders cumulative buckets by their bounds, and leaves each with what the one below lacks.
/// Series that share a bound, such as those of several instances, are added up first.
pub fn into_buckets(series: &mut Vec<Series>) {
    let bound = |series: &Series| sample(series.labels.get("le").unwrap_or(&series.name));
    if series.iter().any(|series| bound(series).is_nan()) {
        return;
    }
    sort_by(series, |a, b| bound(a).total_cmp(&bound(b)));
    series.dedup_by(|twin, kept| {
        let is_twin = bound(twin) == bound(kept);
        let pairs =
            kept.values.iter_mut().zip(&twin.values).filter(|(_, more)| is_twin && !more.is_nan());
        pairs.for_each(|(sum, more)| *sum = if sum.is_nan() { *more } else { *sum + more });
        is_twin
    });
    let mut below = Vec::new();
    for bucket in series {
        below.resize(bucket.values.len(), 0.0);
        for (count, below) in
            bucket.values.iter_mut().zip(&mut below).filter(|pair| !pair.0.is_nan())
        {
            (*count, *below) = ((*count - *below).max(0.0), *count);
        }
        bucket.current = bucket.values.last().map(|last| (*last).into()).unwrap_or_default();
    }
}
