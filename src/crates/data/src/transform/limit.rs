//! Keeps the first rows, or the last if their number is negative.

use std::rc::Rc;

use super::{
    settings::{Settings, SettingsError},
    step::{Built, Context, Step, each_frame},
};
use crate::frame::Frame;

struct Limit(i64);

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Limit(settings.rows.ok_or(SettingsError::Needs("rows"))? as i64)))
}

impl Step for Limit {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| {
            let kept = self.0.unsigned_abs().min(frame.rows() as u64) as usize;
            let first = if self.0 < 0 { frame.rows() - kept } else { 0 };
            frame.pick_rows(&(first..first + kept).collect::<Vec<_>>());
        })
    }

    fn works_on_rows(&self) -> bool {
        true
    }
}
