//! Steps that reshape a panel's frames before it shows them. Each kind is one file, and one line
//! in [`KINDS`].

mod align;
mod append;
mod bounds;
mod calculate;
mod collapse;
mod combined;
mod concatenate;
mod convert;
mod extract;
mod filter;
mod group;
mod join;
mod join_labels;
mod labels;
mod limit;
mod merge;
mod order;
mod pivot;
mod queries;
mod reduce;
mod rename;
mod select;
mod series_to_rows;
mod settings;
mod sort;
mod split;
mod step;
mod transpose;
mod trends;

use std::{fmt, rc::Rc};

use align::align_polls;
pub use group::group_rows;
use indexmap::IndexSet;
pub use join::join_by_time;
use settings::pattern_at;
pub use settings::{Settings, SettingsError, Summary};
pub use step::Context;
use step::{Built, Step, is_from};

use crate::{
    frame::{ColumnKind, Frame, RowKind},
    pattern::Pattern,
    text::no_such_field,
};

type Build = fn(&Settings) -> Built;

/// Each with its `type` in a config.
const KINDS: &[(&str, Build)] = &[
    ("append", append::build),
    ("merge", merge::build),
    ("join", join::build),
    ("join_labels", join_labels::build),
    ("concatenate", concatenate::build),
    ("pivot", pivot::build),
    ("transpose", transpose::build),
    ("split", split::build),
    ("series_to_rows", series_to_rows::build),
    ("trends", trends::build),
    ("extract", extract::build),
    ("bounds", bounds::build),
    ("select", select::build),
    ("queries", queries::build),
    ("order", order::build),
    ("rename", rename::build),
    ("to_number", |settings| convert::build(settings, ColumnKind::Number)),
    ("to_text", |settings| convert::build(settings, ColumnKind::Text)),
    ("to_time", |settings| convert::build(settings, ColumnKind::Time)),
    ("labels", labels::build),
    ("filter", filter::build),
    ("sort", sort::build),
    ("limit", limit::build),
    ("reduce", reduce::build),
    ("collapse", collapse::build),
    ("group", group::build),
    ("calculate", calculate::build),
];

/// A transformation whose settings have been checked.
#[derive(Clone)]
pub struct Transform {
    settings: Rc<Settings>,
    /// It leaves the frames of other queries as they are.
    queries: Option<Pattern>,
    step: Rc<dyn Step>,
}

pub fn transform(mut frames: Vec<Frame>, steps: &[Transform], context: &mut Context) -> Vec<Frame> {
    if !steps.is_empty() {
        align_polls(&mut frames);
    }
    for step in steps {
        let columns =
            || frames.iter().filter(|frame| frame.rows() > 0).flat_map(|frame| &frame.columns);
        // A series may have no result today, but a record's fields are known.
        let are_records = frames.iter().any(|frame| frame.row_kind == RowKind::Record);
        let needed = step
            .needed_columns()
            .into_iter()
            .filter(|_| are_records || step.queries.is_none() && step.step.goes_on_without());
        let is_absent = |name: &&String| !columns().any(|column| column.is_called(name));
        if let Some(name) =
            needed.into_iter().find(is_absent).filter(|_| columns().next().is_some())
        {
            let known: IndexSet<&str> = columns().map(|column| column.name.as_str()).collect();
            context.notes.push(no_such_field("A transformation", name, &Vec::from_iter(known)));
        }
        frames = step.apply(frames, context);
    }
    frames
}

impl Transform {
    pub fn kinds() -> Vec<&'static str> {
        KINDS.iter().map(|(kind, _)| *kind).collect()
    }

    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        let known = KINDS.iter().find(|(kind, _)| kind.eq_ignore_ascii_case(&settings.kind));
        let (_, build) = known.ok_or_else(|| {
            let cause = format!("\"{}\" is not one of {}", settings.kind, Self::kinds().join(", "));
            SettingsError::Invalid("type", cause)
        })?;
        let (step, queries) = (build(&settings)?, pattern_at("queries", &settings.queries)?);
        Ok(Self { settings: settings.into(), queries, step })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The columns that it works on by name.
    pub fn needed_columns(&self) -> Vec<&String> {
        self.step.needed_columns()
    }

    /// Whether it picks or sums up rows, whichever columns they have.
    pub fn works_on_rows(&self) -> bool {
        self.step.works_on_rows()
    }

    /// Whether it matches the rows of all queries by their times.
    pub fn matches_times(&self) -> bool {
        self.queries.is_none() && self.step.matches_times()
    }

    fn apply(&self, mut frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        let is_picked = |frame: &Frame| self.queries.as_ref().is_none_or(|ids| is_from(frame, ids));
        if let Some(first) = frames.iter().position(is_picked) {
            let picked = frames.extract_if(.., |frame| is_picked(frame)).collect();
            frames.splice(first..first, self.step.apply(picked, context));
        }
        frames
    }
}

impl PartialEq for Transform {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
    }
}

impl fmt::Debug for Transform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.settings.fmt(f)
    }
}
