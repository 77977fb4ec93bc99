//! The text that replaces a match, with `$1` and its like as JavaScript reads them.

use super::{
    search::Search,
    syntax::{Reader, Syntax},
};

pub enum Part {
    Character(char),
    /// Several groups may share a name. At most one of them is set.
    Groups(Vec<usize>),
    Before,
    After,
}

pub fn parts(template: &str, syntax: &Syntax) -> Vec<Part> {
    let (mut rest, mut parts) = (Reader(template), Vec::new());
    while let Some(next) = rest.take() {
        let mut ahead = rest;
        match (next == '$').then(|| reference(&mut ahead, syntax)).flatten() {
            Some(part) => {
                parts.push(part);
                rest = ahead;
            }
            None => parts.push(Part::Character(next)),
        }
    }
    parts
}

/// What follows a `$`, unless that is plain text.
fn reference(rest: &mut Reader, syntax: &Syntax) -> Option<Part> {
    for digits in [2, 1] {
        let mut ahead = *rest;
        let group = ahead.number(10, digits, digits).map(|group| group as usize);
        if let Some(group) = group.filter(|group| (1..=syntax.groups).contains(group)) {
            *rest = ahead;
            return Some(Part::Groups(vec![group]));
        }
    }
    match rest.take()? {
        '$' => Some(Part::Character('$')),
        '&' => Some(Part::Groups(vec![0])),
        '`' => Some(Part::Before),
        '\'' => Some(Part::After),
        '<' if !syntax.names.is_empty() => {
            let name = rest.until(">")?;
            let groups = syntax.names.iter().filter(|(known, _)| known == name);
            Some(Part::Groups(groups.map(|(_, group)| *group).collect()))
        }
        _ => None,
    }
}

impl Part {
    /// For the latest match of `search`.
    pub fn write(&self, search: &Search, into: &mut Vec<u32>) {
        let found = search.span(0).unwrap_or_default();
        match self {
            Self::Character(character) => into.push((*character).into()),
            Self::Groups(groups) => {
                into.extend(groups.iter().filter_map(|group| search.group(*group)).flatten());
            }
            Self::Before => into.extend_from_slice(&search.text[..found.start]),
            Self::After => into.extend_from_slice(&search.text[found.end..]),
        }
    }
}
