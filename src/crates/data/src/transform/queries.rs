//! Keeps the frames of the queries whose id matches.

use std::rc::Rc;

use super::{
    settings::{Settings, SettingsError},
    step::{Built, Context, Step, is_from},
};
use crate::{frame::Frame, pattern::Pattern};

struct Queries(Pattern);

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Queries(settings.pattern()?.ok_or(SettingsError::Needs("a regex"))?)))
}

impl Step for Queries {
    fn apply(&self, mut frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        frames.retain(|frame| is_from(frame, &self.0));
        frames
    }
}
