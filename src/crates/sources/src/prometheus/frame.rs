//! From Prometheus's results to frames.

use std::rc::Rc;

use indexmap::IndexSet;
use leader_proto::Data;
use lookout_data::{
    ABSENT, Column, ColumnKind, Frame, Labels, MAX_ROWS, MAX_SERIES, METRIC_NAME, PanelData, Role,
    RowKind, Value, is_present, sort_by,
};
use serde_json::Value as Json;

use super::{
    expression::as_written,
    matrix::Matrix,
    native_histogram::{self, LOWER, UPPER},
    reply::{Reply, texts, warnings_in},
    samples::{number_text, sample},
};

/// A frame for each series, which is still without its name.
pub fn series(data: &Data) -> PanelData {
    match data.downcast_ref() {
        Some(Reply::Matrix(matrix)) => matrix.series(),
        Some(Reply::Document(document)) => instant(document.json()),
        None => PanelData::default(),
    }
}

impl Matrix {
    /// Each series as Prometheus's own page lists it: its labels, then `value @time`.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.series().frames.into_iter().flat_map(|series| {
            let (times, samples) = (series.columns[0].samples(), series.values().samples());
            let present = (0..times.len()).map(move |row| (times[row], samples[row]));
            let present = present.filter(|(_, value)| is_present(*value));
            let lines = present.map(|(time, value)| format!("  {value} @{}", time / 1e3));
            [series.values().labels.selector(", ")].into_iter().chain(lines)
        })
    }

    fn series(&self) -> PanelData {
        let (first, step) = (self.slice.first as f64, self.slice.step as f64);
        let times: Rc<[f64]> =
            (0..self.slice.len()).map(|index| (first + index as f64) * step).collect();
        let traces = self.traces.iter().filter(|trace| trace.samples.0.len() == times.len());
        let frames = traces.map(|trace| {
            let mut values = Column::of_floats("", ColumnKind::Number, trace.samples.0.clone());
            values.labels = trace.labels.clone();
            Frame::series(times.clone(), values)
        });
        let mut data = PanelData {
            frames: frames.collect(),
            span: times.first().copied().zip(times.last().copied()),
            notes: [self.warnings.as_slice(), &self.infos].concat(),
            ..PanelData::default()
        };
        data.note_left_out(self.left_out, MAX_SERIES);
        data
    }
}

/// A vector, a scalar or a string; or a matrix, which a range selector gives.
fn instant(answer: &Json) -> PanelData {
    let mut data = PanelData { notes: warnings_in(answer), ..PanelData::default() };
    data.notes.extend(texts(&answer["infos"]));
    let (result, kind) = (&answer["data"]["result"], &answer["data"]["resultType"]);
    let read = |metric: &Json, pairs: &[Json]| {
        let (mut times, mut cells) = (Vec::new(), Vec::new());
        for pair in pairs {
            let Some((time, text)) = pair[0].as_f64().zip(number_text(&pair[1])) else { continue };
            let time = (time * 1e3).round();
            if times.last().is_none_or(|last| time > *last) {
                times.push(time);
                cells.push(if kind == "string" { text.into() } else { sample(text).into() });
            }
        }
        let mut values = Column::inferred("", cells).with_role(Role::Value);
        values.labels = metric.into();
        let row_kind = match kind.as_str() {
            Some("matrix") => RowKind::Sample,
            _ => RowKind::Poll { gaps: [].into(), is_reduced: false },
        };
        Frame { row_kind, ..Frame::series(times.into(), values) }
    };
    if result[0].is_number() {
        data.frames.push(read(&Json::Null, std::slice::from_ref(result)));
    }
    for item in result.as_array().into_iter().flatten().filter(|item| item.is_object()) {
        let pairs =
            item["values"].as_array().map_or(std::slice::from_ref(&item["value"]), Vec::as_slice);
        data.frames.extend(Some(read(&item["metric"], pairs)).filter(|series| series.rows() > 0));
        let natives = item["histograms"].as_array();
        let natives = natives.map_or(std::slice::from_ref(&item["histogram"]), Vec::as_slice);
        for (labels, counts) in native_histogram::buckets(&(&item["metric"]).into(), natives) {
            let (times, counts): (Vec<_>, Vec<_>) =
                counts.iter().map(|it| (it.0 as f64, it.1)).unzip();
            let mut bucket = Frame::of_samples(&times, &counts);
            bucket.values_mut().labels = labels;
            data.frames.push(bucket);
        }
    }
    data
}

/// Ends each series of a range with its value at the very end, which the last step falls short of.
pub fn end_with(range: &mut PanelData, mut end: PanelData) {
    let time = end.frames.iter().find_map(|series| series.times().last().copied());
    for series in &mut range.frames {
        let place =
            end.frames.iter().position(|last| last.values().labels == series.values().labels);
        let last =
            place.map_or(ABSENT, |place| end.frames.swap_remove(place).values().last().sample());
        let (mut times, mut samples) =
            (series.times().to_vec(), series.values().samples().to_vec());
        let step = times.last().copied().unwrap_or_default();
        match (time.filter(|time| *time > step), samples.last_mut()) {
            (None, Some(sample)) if place.is_some() => *sample = last,
            (time, _) => {
                times.push(time.unwrap_or(step + 1.0));
                samples.push(last);
            }
        }
        *series = Frame::series(times.into(), series.values().with_floats(samples.into()));
    }
    range.extend(end);
}

/// Empty for one that is to be named among the panel's other series, as `__auto` asks.
pub fn name(labels: &Labels, legend: Option<&str>, expr: &str) -> String {
    let named = match legend {
        Some("__auto") => String::new(),
        Some(legend) => labels.fill(legend, ""),
        None => labels.selector(", "),
    };
    match named.trim() {
        "" | "{}" if labels.is_empty() => as_written(expr),
        "" => String::new(),
        _ => named,
    }
}

/// Leaves each series what tells its row from the others: its name, or its labels less a metric's
/// name that all share.
pub fn label_rows(series: &mut [Frame], by_name: bool) {
    let metric = |series: &Frame| series.values().labels.get(METRIC_NAME).map(String::from);
    let is_one_metric = series.windows(2).all(|pair| metric(&pair[0]) == metric(&pair[1]));
    for Column { name, labels, .. } in series.iter_mut().map(Frame::values_mut) {
        let others = labels.iter().filter(|(label, _)| *label != METRIC_NAME);
        let others: Labels = others.map(|(label, value)| (label.into(), value.into())).collect();
        if by_name {
            *labels = Labels::from_iter([("Series".into(), name.clone())]);
        } else if is_one_metric && !others.is_empty() {
            *labels = others;
        }
    }
}

/// A step without a sample is a gap in a chart, but no row of a table.
pub fn drop_gaps(series: &mut Frame) {
    let values = series.values().clone();
    series.retain_rows(&|row| values.get(row) != Value::Missing);
}

/// How a table has its labels.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Sorted, and missing where a series lacks one.
    Rows,
    /// As Grafana's of Prometheus: in the order in which they appear, and empty where a series lacks one.
    Prometheus,
    /// As Grafana's of Loki: sorted, and empty likewise.
    Loki,
}

/// A row for each sample, with a column for each label.
pub fn into_table(data: &mut PanelData, value_name: &str, with_time: bool, layout: Layout) {
    let is_verbatim = layout == Layout::Prometheus;
    let series = std::mem::take(&mut data.frames);
    let labels = series.iter().flat_map(|series| series.values().labels.iter());
    let mut names: Vec<&str> = labels.map(|(name, _)| name).collect();
    if !is_verbatim {
        sort_by(&mut names, Ord::cmp);
    }
    let names: IndexSet<&str> = names.into_iter().collect();
    let samples = series.iter().flat_map(|series| {
        let present = (0..series.rows()).filter(|row| series.values().get(*row) != Value::Missing);
        present.map(move |row| (series, row))
    });
    data.note_row_limit(samples.clone().count());
    let rows: Vec<(&Frame, usize)> = samples.take(MAX_ROWS).collect();
    let column = |name: &str, kind, cell: &dyn Fn(&Frame, usize) -> Value| {
        Column::new(name, kind, rows.iter().map(|(series, row)| cell(series, *row)).collect())
    };
    let time = column(Column::TIME, ColumnKind::Time, &|series, row| series.times()[row].into());
    let mut columns = Vec::from_iter(with_time.then_some(time));
    columns.extend(names.iter().map(|name| {
        let is_bound = is_verbatim && *name == "le";
        column(name, if is_bound { ColumnKind::Number } else { ColumnKind::Text }, &|series, _| {
            match series.values().labels.get(name) {
                label if is_bound => label.map(sample).into(),
                label => label
                    .or((layout != Layout::Rows).then_some(""))
                    .map(Value::from)
                    .unwrap_or_default(),
            }
        })
    }));
    let kind = series.first().map_or(ColumnKind::Number, |series| series.values().kind);
    columns.push(column(value_name, kind, &|series, row| series.values().get(row)));
    data.frames.push(columns.into());
}

/// The upper one of a bucket.
pub fn bound_of(labels: &Labels) -> Option<&str> {
    labels.get(UPPER).or(labels.get("le"))
}

/// Orders cumulative buckets by their bounds, and leaves each with what the one below lacks.
/// Those of a native histogram have only their own already. Series that share a bound, such as those
/// of several instances, are added up first.
pub fn into_buckets(series: &mut Vec<Frame>) {
    let bound = |series: &Frame| {
        let Column { labels, name, .. } = series.values();
        sample(bound_of(labels).unwrap_or(name))
    };
    let change = |series: &mut Frame, with: &mut dyn FnMut(&mut Vec<f64>)| {
        let mut counts = series.values().samples().to_vec();
        with(&mut counts);
        *series.values_mut() = series.values().with_floats(counts.into());
    };
    if series.iter().any(|series| bound(series).is_nan()) {
        return;
    }
    sort_by(series, |a, b| bound(a).total_cmp(&bound(b)));
    series.dedup_by(|twin, kept| {
        let is_twin = bound(twin) == bound(kept);
        if is_twin {
            change(kept, &mut |sums| {
                let more = twin.values().samples();
                let pairs = sums.iter_mut().zip(&*more).filter(|(_, more)| !more.is_nan());
                pairs.for_each(|(sum, more)| *sum = if sum.is_nan() { *more } else { *sum + more });
            });
        }
        is_twin
    });
    let mut below = Vec::new();
    for bucket in series.iter_mut().filter(|it| it.values().labels.get(LOWER).is_none()) {
        change(bucket, &mut |counts| {
            below.resize(counts.len(), 0.0);
            for (count, below) in counts.iter_mut().zip(&mut below).filter(|pair| !pair.0.is_nan())
            {
                (*count, *below) = ((*count - *below).max(0.0), *count);
            }
        });
    }
}
