//! Takes one query's result away, and makes it the ends of the others' scale.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{
    settings::{Settings, SettingsError},
    step::{Built, Context, Step},
};
use crate::frame::{ColumnKind, Frame, Reducer};

struct Bounds {
    query: String,
    /// The name of a column, and `min` or `max`.
    ends: IndexMap<String, String>,
}

pub(super) fn build(settings: &Settings) -> Built {
    let ends = settings.names.clone().ok_or(SettingsError::Needs("names"))?;
    if let Some(other) = ends.values().find(|end| !matches!(end.as_str(), "min" | "max")) {
        return Err(SettingsError::Invalid("names", format!("\"{other}\" is not min or max")));
    }
    Ok(Rc::new(Bounds { query: settings.by.clone().ok_or(SettingsError::Needs("by"))?, ends }))
}

impl Step for Bounds {
    fn apply(&self, mut frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let is_it = |frame: &Frame| frame.columns.iter().any(|it| *it.query == *self.query);
        let given = frames.iter().position(is_it).map(|place| frames.remove(place));
        let end = |wanted: &str| {
            let mut columns = given.iter().flat_map(|frame| &frame.columns);
            let column =
                columns.rfind(|it| self.ends.get(&it.name).is_some_and(|end| end == wanted))?;
            Reducer::LastValue.apply(column).number()
        };
        let (min, max) = (end("min"), end("max"));
        if min.or(max).is_none() {
            let query = &self.query;
            context.notes.push(format!("Query {query} has no value for the ends of the scale."));
        }
        let columns = frames.iter_mut().flat_map(|frame| &mut frame.columns);
        for column in columns.filter(|column| column.kind == ColumnKind::Number) {
            (column.min, column.max) = (min.or(column.min), max.or(column.max));
        }
        frames
    }

    fn needed_columns(&self) -> Vec<&String> {
        self.ends.keys().collect()
    }
}
