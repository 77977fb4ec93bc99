//! Tells a selector that has an answer, which is none, from one that names a field that is not there.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{
    Selector,
    budget::children,
    outline::{Literal, Operand, Pick, Segment, Usage},
};
use crate::{
    text::{is_misspelling, no_such_field},
    value::Value,
};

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
                    let mut compared = operands
                        .iter()
                        .filter(|it| it.outline.is_relative && it.usage == Usage::Compared);
                    if let Some(message) = compared.find_map(|it| mismatch(&next, it, operands)) {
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

/// Why a comparison cannot hold for these records: it misspells a field, or has the other type.
fn mismatch(records: &[&Json], operand: &Operand, all: &[Operand]) -> Option<String> {
    let (mut nodes, mut field) = (records.to_vec(), "@");
    for segment in &operand.outline.segments {
        let pick = segment.picks.first().filter(|_| !segment.is_descendant)?;
        let next = picked(&nodes, pick);
        field = pick.name().unwrap_or(field);
        if next.is_empty() {
            let (message, is_near) = describe(&nodes, pick.name()?);
            return is_near.then_some(message);
        }
        nodes = next;
    }
    // A variable is compared both ways.
    let is_amount = |operand: &Operand| operand.literal == Some(Literal::Amount);
    let mut alike = all.iter().filter(|it| it.text == operand.text && it.literal.is_some());
    if alike.any(|other| is_amount(other) != is_amount(operand)) {
        return None;
    }
    let texts = || nodes.iter().filter_map(|node| node.as_str());
    match operand.literal? {
        Literal::Number(wanted) => {
            let is_missed = |text: &&str| {
                let number = Value::from(*text).as_amount().number();
                number.is_some() && wanted.is_none_or(|wanted| number == Some(wanted))
            };
            let text = texts().find(is_missed)?;
            Some(format!(
                "The reply has {field} as a text, such as \"{text}\", and the filter compares it with a number. Test for equal texts in quotes, or use a filter transformation."
            ))
        }
        Literal::Amount if texts().next().is_none() => {
            nodes.iter().any(|node| node.is_number()).then(|| {
                format!("The reply has {field} as a number, and the filter compares it with a text in quotes.")
            })
        }
        _ => None,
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
