//! Puts the named columns first.

use std::rc::Rc;

use super::{
    settings::Settings,
    step::{Built, Context, Step, each_frame},
};
use crate::{frame::Frame, sort::sorted_indices};

struct Order(Vec<String>);

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Order(settings.columns.0.clone())))
}

impl Step for Order {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| order(frame, &self.0))
    }
}

fn order(frame: &mut Frame, names: &[String]) {
    let rank = |index: usize| {
        names.iter().position(|name| *name == frame.columns[index].name).unwrap_or(usize::MAX)
    };
    let order = sorted_indices(frame.columns.len(), &|a, b| rank(a).cmp(&rank(b)));
    frame.columns = order.iter().map(|index| std::mem::take(&mut frame.columns[*index])).collect();
}
