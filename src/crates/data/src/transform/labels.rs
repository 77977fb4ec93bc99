//! A column for each label, or for some. One label may name the values instead.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, ColumnKind, Frame},
    labels::METRIC_NAME,
};

struct Labels {
    only: Vec<String>,
    name_from: Option<String>,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Labels { only: settings.columns.0.clone(), name_from: settings.by.clone() }))
}

impl Step for Labels {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| from_labels(frame, &self.only, self.name_from.as_deref()))
    }
}

fn from_labels(frame: &mut Frame, only: &[String], name_from: Option<&str>) {
    let mut added = Frame::default();
    for column in frame.columns.iter_mut().filter(|column| !column.labels.is_empty()) {
        let labels = std::mem::take(&mut column.labels);
        let name = name_from.and_then(|label| labels.get(label)).or(labels.get(METRIC_NAME));
        (column.name, column.alias) = (name.unwrap_or(Column::VALUE).into(), None);
        for (label, value) in labels.iter() {
            let is_wanted = only.is_empty() || only.iter().any(|wanted| wanted == label);
            if is_wanted && name_from != Some(label) && added.column(label).is_none() {
                let mut texts =
                    Column::new(label, ColumnKind::Text, vec![value.into(); column.len()]);
                texts.query = column.query.clone();
                added.columns.push(texts);
            }
        }
    }
    frame.columns.append(&mut added.columns);
}
