//! For each query, a row for each series: its labels, and the series itself in one cell.

use std::rc::Rc;

use super::{
    append::append,
    settings::Settings,
    step::{Built, Context, Step},
};
use crate::{
    frame::{Column, ColumnKind, Frame, Reducer},
    value::{Trend, Value},
};

struct Trends(Reducer);

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Trends(settings.reduce.unwrap_or(Reducer::LastValue))))
}

impl Step for Trends {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let is_series = |frame: &Frame| frame.is_timed() && frame.number_columns().next().is_some();
        let belong_together = |a: &Frame, b: &Frame| {
            is_series(a) && is_series(b) && a.values().query == b.values().query
        };
        let table = |run: &[Frame]| match is_series(&run[0]) {
            true => self.table(run, context.notes),
            false => run[0].clone(),
        };
        frames.chunk_by(belong_together).map(table).collect()
    }
}

impl Trends {
    fn table(&self, series: &[Frame], notes: &mut Vec<String>) -> Frame {
        let rows = series
            .iter()
            .flat_map(|frame| frame.number_columns().map(|column| self.row(frame.times(), column)));
        let mut table = append(&Vec::from_iter(rows), notes);
        // The trend leads each row, so that labels which only later series have still come before it.
        table.columns.rotate_left(1);
        table.columns.iter_mut().for_each(|column| column.query = series[0].values().query.clone());
        table
    }

    fn row(&self, times: &[f64], column: &Column) -> Frame {
        let figure = self.0.apply(column).sample();
        let trend = Trend { figure, times: times.into(), samples: column.samples() };
        let name = format!("Trend #{}", column.query);
        let mut cells =
            vec![Column::new(&name, ColumnKind::Number, vec![Value::Trend(trend.into())])];
        let text = |name, text: &str| Column::new(name, ColumnKind::Text, vec![text.into()]);
        cells.extend(column.labels.iter().map(|(label, value)| text(label, value)));
        // A series of JSON has only its name, and a lone one of Prometheus's needs none.
        if column.labels.is_empty() && column.alias.is_none() {
            cells.push(text("Series", &column.name));
        }
        cells.into()
    }
}
