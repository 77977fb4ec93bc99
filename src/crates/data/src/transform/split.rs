//! A series for each column of numbers and each combination of texts, which become its labels.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step},
};
use crate::{
    frame::{Column, ColumnKind, Frame, MAX_SERIES, name_by_labels},
    group::group_by,
};

struct Split;

pub(super) fn build(_: &Settings) -> Built {
    Ok(Rc::new(Split))
}

impl Step for Split {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        context.note_untimed(&frames);
        let mut all: Vec<Frame> = frames.iter().flat_map(split).take(MAX_SERIES + 1).collect();
        if all.len() > MAX_SERIES {
            all.pop();
            context.notes.push(format!("Series are left out; the limit is {MAX_SERIES}."));
        }
        name_by_labels(all.iter_mut().map(Frame::values_mut).collect());
        all
    }
}

/// A frame without times gives none.
fn split(frame: &Frame) -> impl Iterator<Item = Frame> {
    let texts = Vec::from_iter(frame.of_kind(ColumnKind::Text));
    let labels_of = |row: &usize| {
        let label = |column: &&Column| (column.name.clone(), column.get(*row).to_string());
        Vec::from_iter(texts.iter().map(label).filter(|(_, value)| !value.is_empty()))
    };
    let in_order = frame.time_column().map(|times| times.order(false)).unwrap_or_default();
    group_by(in_order, labels_of).into_iter().flat_map(move |(labels, rows)| {
        frame.number_columns().map(move |column| {
            let mut values = column.picked(&rows);
            if !labels.is_empty() {
                let own = column.labels.iter().map(|(key, value)| (key.into(), value.into()));
                values.labels = own.chain(labels.clone()).collect();
                values.alias = Some(std::mem::take(&mut values.name).into());
            }
            let times = frame.time_column().map(|times| times.picked(&rows));
            Vec::from_iter(times.into_iter().chain([values])).into()
        })
    })
}
