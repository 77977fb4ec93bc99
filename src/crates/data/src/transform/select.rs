//! Keeps the columns that are named or that match, or only the others.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, Frame},
    pattern::Pattern,
};

struct Select {
    names: Vec<String>,
    pattern: Option<Pattern>,
    keep: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Select {
        names: settings.columns.0.clone(),
        pattern: settings.pattern()?,
        keep: !settings.invert,
    }))
}

impl Step for Select {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        let is_picked = |column: &Column| {
            self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(&column.name))
                || self.names.iter().any(|name| column.is_called(name))
        };
        each_frame(frames, |frame| frame.columns.retain(|column| is_picked(column) == self.keep))
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.names.iter().filter(|_| self.keep).collect()
    }
}
