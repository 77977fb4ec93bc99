//! Orders rows by a column.

use std::rc::Rc;

use super::{
    settings::{Settings, SettingsError},
    step::{Built, Context, Step, each_frame},
};
use crate::frame::Frame;

struct Sort {
    column: String,
    descending: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    let column = settings.by.clone().ok_or(SettingsError::Needs("by"))?;
    Ok(Rc::new(Sort { column, descending: settings.invert }))
}

impl Step for Sort {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| frame.sort_rows(&self.column, self.descending))
    }

    fn needed_columns(&self) -> Vec<&String> {
        vec![&self.column]
    }

    fn works_on_rows(&self) -> bool {
        true
    }
}
