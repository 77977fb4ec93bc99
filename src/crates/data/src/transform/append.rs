//! One frame below the other, with columns matched by name.

use std::rc::Rc;

use super::{
    combined::{Combined, values_of},
    settings::Settings,
    step::{Built, Context, Step},
};
use crate::frame::Frame;

struct Append;

pub(super) fn build(_: &Settings) -> Built {
    Ok(Rc::new(Append))
}

impl Step for Append {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        vec![append(&frames, context.notes)]
    }
}

pub(super) fn append(frames: &[Frame], notes: &mut Vec<String>) -> Frame {
    let (mut all, places) = Combined::for_tables(frames);
    for (frame, places) in frames.iter().zip(&places) {
        for row in 0..frame.rows() {
            if let Some(into) = all.add_row() {
                all.write(into, &values_of(frame, row, places));
            }
        }
    }
    all.finish(notes)
}
