//! Gives columns new names.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{
    settings::{Settings, SettingsError},
    step::{Built, Context, Step, each_frame},
};
use crate::{frame::Frame, pattern::Pattern};

enum Rename {
    /// The new name for each old one.
    ByName(IndexMap<String, String>),
    /// With what replaces a match.
    ByPattern(Pattern, String),
}

pub(super) fn build(settings: &Settings) -> Built {
    match (&settings.names, settings.pattern()?.zip(settings.name.clone())) {
        (Some(names), None) => Ok(Rc::new(Rename::ByName(names.clone()))),
        (None, Some((pattern, name))) => Ok(Rc::new(Rename::ByPattern(pattern, name))),
        _ => Err(SettingsError::Needs("either names, or a regex and a name")),
    }
}

impl Step for Rename {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| {
            for column in &mut frame.columns {
                let name = match self {
                    Self::ByName(names) => names.get(&column.name).cloned(),
                    Self::ByPattern(pattern, with) => Some(pattern.replace(&column.name, with)),
                };
                name.into_iter().for_each(|name| column.rename(name));
            }
        })
    }
}
