//! Tells a selector that has an answer, which is none, from one that names a field that is not there.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{
    Selector,
    budget::children,
    outline::{Pick, Segment, Usage},
};
use crate::text::{is_misspelling, no_such_field};

pub struct Absence {
    pub message: String,
    /// If not, the field may only be one that no record has at present.
    pub is_fatal: bool,
}

impl Selector {
    /// Call it only where [`Self::find`] has kept to its budget, which covers this walk too.
    pub fn absence(&self, json: &Json, has_no_match: bool) -> Option<Absence> {
        let (mut nodes, mut is_single) = (vec![json], true);
        for segment in &self.outline.segments {
            let [pick] = &segment.picks[..] else { return None };
            if segment.is_descendant {
                return self.absence_below(&nodes, segment).filter(|_| has_no_match);
            }
            let next = picked(&nodes, pick);
            match (pick, pick.name()) {
                (_, Some(name)) if next.is_empty() && (is_single || !nodes.is_empty()) => {
                    let (message, is_near) = describe(&nodes, name);
                    return Some(Absence { message, is_fatal: is_single || is_near });
                }
                (_, None) if is_single && !nodes[0].is_null() && !pick.suits(nodes[0]) => {
                    return Some(Absence {
                        message: "There is no list at that place.".into(),
                        is_fatal: true,
                    });
                }
                (Pick::Filter { operands, .. }, _) if !next.is_empty() => {
                    let compared = operands
                        .iter()
                        .filter(|it| it.outline.is_relative && it.usage == Usage::Compared);
                    let firsts = compared
                        .filter_map(|operand| operand.outline.segments.first()?.picks.first());
                    let mut absent = firsts
                        .filter(|first| picked(&next, first).is_empty())
                        .filter_map(Pick::name);
                    if let Some((message, _)) =
                        absent.find_map(|name| Some(describe(&next, name)).filter(|it| it.1))
                    {
                        return Some(Absence { message, is_fatal: has_no_match });
                    }
                }
                _ => {}
            }
            is_single &= matches!(pick, Pick::Name(_) | Pick::One(..)) && !next.is_empty();
            nodes = next;
        }
        None
    }

    fn absence_below(&self, nodes: &[&Json], segment: &Segment) -> Option<Absence> {
        let (name, mut below) = (segment.picks[0].name()?, nodes.to_vec());
        let mut next = 0;
        while let Some(node) = below.get(next).copied() {
            below.extend(children(node).filter(|child| child.is_array() || child.is_object()));
            next += 1;
        }
        let (message, is_near) = describe(&below, name);
        (is_near && picked(&below, &segment.picks[0]).is_empty())
            .then_some(Absence { message, is_fatal: true })
    }
}

impl Pick {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::One(_, name) => name.as_deref(),
            _ => None,
        }
    }

    fn suits(&self, json: &Json) -> bool {
        json.is_array() || (json.is_object() && matches!(self, Self::All | Self::Filter { .. }))
    }
}

/// Every value passes a filter here.
fn picked<'a>(nodes: &[&'a Json], pick: &Pick) -> Vec<&'a Json> {
    let mut found = Vec::new();
    for node in nodes {
        match pick {
            Pick::Name(name) => found.extend(node.get(name)),
            Pick::One(path, _) | Pick::Slice(path) => found.extend(path.query(node)),
            Pick::All | Pick::Filter { .. } => found.extend(children(node)),
        }
    }
    found
}

/// What to say, and whether a field of nearly that name is there.
fn describe(nodes: &[&Json], name: &str) -> (String, bool) {
    const MOST_FIELDS: usize = 1_000;
    let keys = nodes.iter().filter_map(|node| node.as_object()).flat_map(|object| object.keys());
    let known: IndexSet<&str> = keys.take(MOST_FIELDS).map(String::as_str).collect();
    let is_near = known.iter().any(|field| is_misspelling(name, field));
    let advice = match nodes.first() {
        Some(Json::Array(_)) => {
            format!(" For that field of each record in a list, write [*].{name}.")
        }
        _ => String::new(),
    };
    (no_such_field("\"select\"", name, &Vec::from_iter(known)) + &advice, is_near)
}
