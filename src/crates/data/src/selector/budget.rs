//! How many steps a selector may take. The JSONPath crate cannot be stopped, so a dry run that can
//! counts them first. It lets every value pass every filter, and so never counts too few.

use serde_json::Value as Json;
use serde_json_path::{LocatedNode, PathElement};

use super::outline::{Operand, Outline, Pick, Segment, Usage};

/// What any selector may take.
const BASE_STEPS: usize = 500_000;
/// What it may take beyond that, for each value of the reply.
const STEPS_PER_VALUE: usize = 32;
const MAX_STEPS: usize = 40_000_000;
/// The crate puts each value that it finds into several lists.
const STEPS_PER_RESULT: usize = 4;
/// So many bytes of a text, a key or a filter count as one more value.
const BYTES_PER_VALUE: usize = 16;
/// The crate copies the path to a value whenever it visits one.
const LEVELS_PER_STEP: usize = 16;
/// A panel writes that path out, which is slower.
const LEVELS_PER_NAME_STEP: usize = 4;

#[derive(Debug, PartialEq)]
pub struct OverBudget;

type Spent = Result<(), OverBudget>;

pub struct Budget<'a> {
    root: &'a Json,
    spent: usize,
    /// Unset until the base is spent, since measuring the reply takes time too.
    limit: Option<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(root: &'a Json) -> Self {
        Self { root, spent: 0, limit: None }
    }

    pub fn dry_run(&mut self, outline: &Outline) -> Spent {
        self.walk(&outline.segments, self.root, 0, Usage::Found)
    }

    /// A panel names each value that is found by its path, and may read all that it holds.
    pub fn pay_for(&mut self, found: &LocatedNode) -> Spent {
        let keys = found.location().iter().filter_map(PathElement::as_name).map(str::len);
        let path = found.location().len().div_ceil(LEVELS_PER_NAME_STEP)
            + keys.sum::<usize>() / BYTES_PER_VALUE;
        self.spend(path + 2 * size(found.node()))
    }

    fn spend(&mut self, steps: usize) -> Spent {
        self.spent += steps;
        let root = self.root;
        let limit = || (BASE_STEPS + STEPS_PER_VALUE * size(root)).min(MAX_STEPS);
        let is_within =
            self.spent <= BASE_STEPS || self.spent <= *self.limit.get_or_insert_with(limit);
        is_within.then_some(()).ok_or(OverBudget)
    }

    fn walk(&mut self, segments: &[Segment], json: &Json, depth: usize, usage: Usage) -> Spent {
        let Some((segment, rest)) = segments.split_first() else {
            let is_read =
                usage == Usage::Compared || (usage == Usage::Measured && json.is_string());
            let listed = STEPS_PER_RESULT + depth / LEVELS_PER_STEP;
            return self.spend(if is_read { size(json) } else { listed });
        };
        self.spend(segment.picks.len() * (1 + depth / LEVELS_PER_STEP))?;
        if !json.is_array() && !json.is_object() {
            return Ok(());
        }
        for pick in &segment.picks {
            let mut follow = |child| self.walk(rest, child, depth + 1, usage);
            match pick {
                Pick::All => children(json).try_for_each(follow)?,
                Pick::Name(name) => json.get(name).map_or(Ok(()), &mut follow)?,
                Pick::One(path, _) | Pick::Slice(path) => {
                    path.query(json).into_iter().try_for_each(follow)?;
                }
                Pick::Filter { operands, length } => children(json).try_for_each(|child| {
                    self.spend(length / BYTES_PER_VALUE)?;
                    self.test(operands, child)?;
                    self.walk(rest, child, depth + 1, usage)
                })?,
            }
        }
        if segment.is_descendant {
            children(json).try_for_each(|child| self.walk(segments, child, depth + 1, usage))?;
        }
        Ok(())
    }

    fn test(&mut self, operands: &[Operand], current: &Json) -> Spent {
        operands.iter().try_for_each(|Operand { outline, usage, .. }| {
            let start = if outline.is_relative { current } else { self.root };
            self.walk(&outline.segments, start, 0, *usage)
        })
    }
}

pub(super) fn children(json: &Json) -> impl Iterator<Item = &Json> {
    let fields = json.as_object().into_iter().flat_map(|record| record.values());
    json.as_array().into_iter().flatten().chain(fields)
}

/// In values.
fn size(json: &Json) -> usize {
    1 + match json {
        Json::String(text) => text.len() / BYTES_PER_VALUE,
        Json::Number(number) => number.as_str().len() / BYTES_PER_VALUE,
        Json::Array(items) => items.iter().map(size).sum(),
        Json::Object(record) => {
            record.iter().map(|(key, field)| key.len() / BYTES_PER_VALUE + size(field)).sum()
        }
        Json::Null | Json::Bool(_) => 0,
    }
}
