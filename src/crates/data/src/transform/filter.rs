//! Keeps the rows that meet all conditions or any, or only the others.

use std::rc::Rc;

use super::{
    settings::{Condition, Settings, SettingsError, pattern_at},
    step::{Built, Context, Step, each_frame},
};
use crate::{
    comparison::{Comparison, Requirement},
    frame::Frame,
};

struct Filter {
    /// Each with the name of its column.
    requirements: Vec<(String, Requirement)>,
    any: bool,
    keep: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    let requirements =
        settings.conditions.iter().map(|test| Ok((test.column.clone(), requirement(test)?)));
    let requirements = requirements.collect::<Result<_, _>>()?;
    Ok(Rc::new(Filter { requirements, any: settings.any, keep: !settings.invert }))
}

impl Step for Filter {
    fn apply(&self, frames: Vec<Frame>, _: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| frame.pick_rows(&self.kept_rows(frame)))
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.requirements.iter().map(|(column, _)| column).collect()
    }

    fn goes_on_without(&self) -> bool {
        true
    }

    fn works_on_rows(&self) -> bool {
        true
    }
}

impl Filter {
    /// A frame that has none of the conditions' columns keeps all.
    fn kept_rows(&self, frame: &Frame) -> Vec<usize> {
        let tests =
            self.requirements.iter().filter_map(|(name, test)| Some((frame.called(name)?, test)));
        let tests: Vec<_> = tests.collect();
        let is_kept = |row: &usize| {
            let met = tests.iter().filter(|(column, test)| test.is_met_by(&column.get(*row)));
            tests.is_empty() || (met.count() >= if self.any { 1 } else { tests.len() }) == self.keep
        };
        (0..frame.rows()).filter(is_kept).collect()
    }
}

fn requirement(written: &Condition) -> Result<Requirement, SettingsError> {
    let Condition { from, to, .. } = *written;
    if let Some(text) = written.contains.as_ref().or(written.lacks.as_ref()) {
        return Ok(Requirement::Part(text.to_lowercase(), written.contains.is_some()));
    }
    Ok(match pattern_at("conditions", &written.regex)? {
        Some(pattern) => Requirement::Matches(pattern),
        None if from.or(to).is_some() => {
            Requirement::Between(from.unwrap_or(f64::NEG_INFINITY), to.unwrap_or(f64::INFINITY))
        }
        None => Requirement::Compare(
            written.is.unwrap_or(Comparison::Equal),
            written.value.0.first().map_or("", String::as_str).into(),
        ),
    })
}
