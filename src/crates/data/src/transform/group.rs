//! A row for each combination of values in some columns.

use std::rc::Rc;

use super::{
    settings::{Settings, Summary},
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, ColumnKind, Frame, Reducer, Role, RowKind},
    group::group_by,
};

struct Group {
    by: Vec<String>,
    summaries: Vec<Summary>,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Group { by: settings.columns.0.clone(), summaries: settings.values.clone() }))
}

impl Step for Group {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| group_rows(frame, &self.by, &self.summaries))
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.by.iter().chain(self.summaries.iter().flat_map(|summary| &summary.column)).collect()
    }

    fn goes_on_without(&self) -> bool {
        true
    }

    fn works_on_rows(&self) -> bool {
        true
    }
}

pub fn group_rows(frame: &mut Frame, by: &[String], summaries: &[Summary]) {
    let keys: Vec<&Column> =
        frame.columns.iter().filter(|key| by.iter().any(|name| key.is_called(name))).collect();
    let groups = group_by(0..frame.rows(), |row| {
        keys.iter().map(|column| column.get(*row).to_string()).collect::<Vec<_>>()
    });
    let column_of = |column: &Column, name: &str, reducer: Reducer| {
        let cells = groups.values().map(|rows| reducer.apply(&column.picked(rows))).collect();
        let mut reduced = column.with_cells(cells).with_name(name.into()).with_role(Role::Auto);
        reduced.kind = reducer.kind_for(column);
        reduced.alias.take_if(|_| name != column.name);
        reduced
    };
    // The keys name the groups, also where they are numbers.
    let role = match (&frame.row_kind, &keys[..]) {
        (RowKind::Record, [key]) if key.kind != ColumnKind::Time => Role::Name,
        _ => Role::Auto,
    };
    let mut columns: Vec<_> =
        keys.iter().map(|key| column_of(key, &key.name, Reducer::First).with_role(role)).collect();
    for column in &frame.columns {
        for summary in summaries
            .iter()
            .filter(|summary| summary.column.as_ref().is_some_and(|name| column.is_called(name)))
        {
            columns.push(column_of(column, &summary.heading(), summary.reduce));
        }
    }
    frame.columns = columns;
}
