//! A frame of one column of values, with or without times: what a line, a lane or a tile shows.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{
    Frame, RowKind,
    column::{Column, ColumnKind, Role},
    reduce::Reducer,
};
use crate::{
    labels::Labels,
    sort::{sort_by, sorted_indices},
    value::Value,
};

/// A step this much longer than the usual one has lost a sample.
pub const GAP_FACTOR: f64 = 1.8;
/// Picks no row of a column, and so gives a missing value.
const NO_ROW: usize = usize::MAX;

type IsShown<'a> = &'a dyn Fn(&Column) -> bool;

impl Frame {
    /// The times are strictly ascending.
    pub fn series(times: Rc<[f64]>, values: Column) -> Self {
        vec![Column::of_times(times), values].into()
    }

    pub fn of_samples(times: &[f64], samples: &[f64]) -> Self {
        Self::series(times.into(), Column::of_floats("", ColumnKind::Number, samples.into()))
    }

    /// Of a series.
    pub fn values(&self) -> &Column {
        &self.columns[self.columns.len() - 1]
    }

    pub fn values_mut(&mut self) -> &mut Column {
        let last = self.columns.len() - 1;
        &mut self.columns[last]
    }

    /// None, if it has no time column.
    pub fn times(&self) -> &[f64] {
        self.time_column().and_then(Column::as_floats).map_or(&[], |times| times)
    }

    /// The last value of a series at or before `time`.
    pub fn at(&self, time: f64) -> Value {
        self.values().get(self.times().partition_point(|at| *at <= time).wrapping_sub(1))
    }

    /// How long before its end a series last had a value, if it has none there.
    pub fn silent_for(&self) -> Option<f64> {
        let has_value =
            |row: &usize| !self.values().get(*row).is_blank() && !self.values().get(*row).is_nan();
        let last = self.times().get((0..self.rows()).rfind(has_value)?)?;
        Some(self.times().last()? - last).filter(|silence| *silence > 0.0)
    }

    /// The one value that a series comes to.
    pub fn figure(&self, reducer: Reducer) -> Value {
        let values = self.values();
        match self.row_kind {
            RowKind::Poll { is_reduced: true, .. } => values.last(),
            RowKind::Poll { .. } if reducer.is_total() => {
                reducer.apply(&values.with_cells(vec![values.last()]))
            }
            _ => reducer.apply(values),
        }
    }

    /// Whether it can lie along a time axis.
    pub fn is_timed(&self) -> bool {
        let times = self.times();
        let are_distinct = || {
            let distinct = self.time_column().map(|times| Reducer::Distinct.apply(times));
            distinct == Some((times.len() as f64).into())
        };
        times.len() == self.rows()
            && (times.is_sorted_by(|a, b| a < b)
                || self.row_kind == RowKind::Record
                || are_distinct())
            && !times.iter().any(|time| time.is_nan())
    }

    /// A series for each column that `is_shown`, and for each label.
    pub fn series_by_column(&self, is_shown: IsShown) -> Vec<Self> {
        let shown: Vec<&Column> = self.columns.iter().filter(|column| is_shown(column)).collect();
        let label = self.with_role(Role::Label);
        let clock = self.time_column().filter(|_| !self.times().iter().any(|time| time.is_nan()));
        let is_ready = self.row_kind != RowKind::Record && self.times().is_sorted_by(|a, b| a < b);
        let row_kind = if is_ready { self.row_kind.clone() } else { RowKind::Sample };
        let series = |clock: Option<&Column>, values: Column| Self {
            columns: clock.cloned().into_iter().chain([values]).collect(),
            row_kind: row_kind.clone(),
        };
        if is_ready && label.is_none() {
            return shown.into_iter().map(|column| series(clock, column.clone())).collect();
        }
        let mut groups = IndexMap::<String, Vec<usize>>::new();
        for row in 0..self.rows() {
            let name = label.map(|label| label.get(row).to_string()).unwrap_or_default();
            groups.entry(name).or_default().push(row);
        }
        let end = self.times().iter().copied().fold(f64::MIN, f64::max);
        let mut all = Vec::new();
        for (group, mut rows) in groups {
            let clock =
                clock.map(|clock| clock.with_floats(self.lay_out(&mut rows, &shown, end).into()));
            for column in &shown {
                let is_plain = column.role == Role::Value || column.name == "value";
                let name = match label {
                    Some(_) if is_plain && shown.len() == 1 => group.clone(),
                    Some(_) => format!("{group} {}", column.name).trim().into(),
                    None => column.name.clone(),
                };
                all.push(series(clock.as_ref(), column.picked(&rows).with_name(name)));
            }
        }
        all
    }

    /// Puts `rows` in the order of time, and returns their times. Among records it adds a row
    /// wherever one is missing, also before the `end` that others reach.
    fn lay_out(&self, rows: &mut Vec<usize>, shown: &[&Column], end: f64) -> Vec<f64> {
        let (own, is_records) = (self.times(), self.row_kind == RowKind::Record);
        // The order in which a server lists records of one time means nothing.
        let by_value = |a: usize, b: usize| {
            let cells = shown.iter().filter(|_| is_records);
            let mut orders = cells.filter_map(|column| {
                column.get(a).sort_key().partial_cmp(&column.get(b).sort_key())
            });
            orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
        };
        sort_by(rows, |a, b| own[*a].total_cmp(&own[*b]).then_with(|| by_value(*a, *b)));
        let step = if is_records {
            usual_step(rows.iter().map(|row| own[*row]).collect())
        } else {
            f64::INFINITY
        };
        let mut times = Vec::<f64>::new();
        for row in std::mem::take(rows).into_iter().chain([NO_ROW]) {
            let (time, last) = (own.get(row).copied().unwrap_or(end), times.last().copied());
            if let Some(last) = last.filter(|last| time - last > GAP_FACTOR * step) {
                times.push(last + step);
                rows.push(NO_ROW);
            } else if row == NO_ROW {
                break;
            }
            // Records of one time are all drawn, each a hair after the other.
            times.push(last.map_or(time, |last| time.max(last.next_up())));
            rows.push(row);
        }
        times
    }

    /// A series for each cell of the columns that `is_shown`, named by the text in its row. The
    /// row's cells are its labels.
    pub fn series_by_row(&self, is_shown: IsShown) -> Vec<Self> {
        let shown: Vec<&Column> = self.columns.iter().filter(|column| is_shown(column)).collect();
        let naming: Vec<&Column> = match self.with_role(Role::Label).or(self.with_role(Role::Name))
        {
            Some(label) => vec![label],
            None => self.of_kind(ColumnKind::Text).filter(|column| !is_shown(column)).collect(),
        };
        let mut series = Vec::new();
        for row in 0..self.rows() {
            let cell = |column: &Column| (column.name.clone(), column.get(row).to_string());
            let cells: Labels = self.columns.iter().map(cell).collect();
            for column in &shown {
                let mut one = column.picked(&[row]);
                if one.labels.is_empty() {
                    one.labels = cells.clone();
                }
                if !naming.is_empty() {
                    let words = naming.iter().map(|column| column.get(row).to_string());
                    let words = words.filter(|word| naming.len() == 1 || !word.is_empty());
                    let own = (shown.len() > 1).then(|| column.name.clone());
                    let name = words.chain(own).collect::<Vec<_>>().join(" ");
                    // Overrides know it by its column.
                    one.alias = Some(std::mem::replace(&mut one.name, name).into());
                }
                series.push(vec![one].into());
            }
        }
        series
    }
}

/// The step of ascending times that mostly keep one pace. Others cannot be said to miss a sample,
/// and get their longest.
fn usual_step(mut times: Vec<f64>) -> f64 {
    times.dedup();
    let steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let order = sorted_indices(steps.len(), &|a, b| steps[a].total_cmp(&steps[b]));
    let Some(longest) = order.last() else { return f64::INFINITY };
    let usual = steps[order[(steps.len() - 1) / 2]];
    let on_pace = steps.iter().filter(|step| (**step - usual).abs() <= usual / 10.0).count();
    if on_pace * 2 >= steps.len() { usual } else { steps[*longest] }
}

/// Every time that one of the series has.
pub fn shared_times(series: &[&Frame]) -> Rc<[f64]> {
    let clocks: Vec<_> = series.iter().filter_map(|series| series.time_column()).collect();
    match clocks.split_first() {
        Some((first, others)) if others.iter().all(|other| other.has_cells_of(first)) => {
            first.samples()
        }
        _ => {
            let mut times: Vec<f64> =
                series.iter().flat_map(|series| series.times()).copied().collect();
            sort_by(&mut times, f64::total_cmp);
            times.dedup();
            times.into()
        }
    }
}
