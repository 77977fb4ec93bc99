//! The parts of a selector that decide its cost. The JSONPath crate keeps its own tree private.

use serde_json_path::JsonPath;

use crate::number::looks_like_number;

const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// It starts with `@`.
    pub is_relative: bool,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub is_descendant: bool,
    pub picks: Vec<Pick>,
}

/// One way in which a segment picks from the children of a value.
#[derive(Clone, Debug)]
pub enum Pick {
    All,
    Name(String),
    /// A name in quotes, or an index, as a selector of its own; and that name as it is written.
    One(JsonPath, Option<String>),
    Slice(JsonPath),
    Filter {
        operands: Vec<Operand>,
        length: usize,
    },
}

/// A query within a filter.
#[derive(Clone, Debug)]
pub struct Operand {
    pub text: String,
    pub outline: Outline,
    pub usage: Usage,
    /// What it is compared with, where that is written out after it.
    pub literal: Option<Literal>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    /// With its value, where the test is for equality.
    Number(Option<f64>),
    /// A text that is meant as a number: it looks like one, or is compared by order.
    Amount,
}

/// What is done with the values that a query finds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Found,
    /// By `length`, which counts the characters of a text.
    Measured,
    /// In all their depth.
    Compared,
}

/// The characters outside strings, with their offsets and how many brackets are open after each.
pub fn structure(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut is_escaped, mut depth) = (None, false, 0_usize);
    text.char_indices().filter_map(move |(at, c)| {
        match (quote, c) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '\'' | '"') => quote = Some(c),
            (None, _) => {
                depth += usize::from(matches!(c, '[' | '('));
                depth = depth.saturating_sub(usize::from(matches!(c, ']' | ')')));
                return Some((at, c, depth));
            }
        }
        None
    })
}

impl Outline {
    /// Reads the valid query that `text` starts with, and returns the rest.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let mut outline = Self { is_relative: text.starts_with('@'), segments: Vec::new() };
        let mut rest = text.get(1..)?;
        while rest.trim_start().starts_with(['.', '[']) {
            rest = rest.trim_start();
            let is_descendant = rest.starts_with("..");
            let picks;
            (picks, rest) = read_picks(rest.trim_start_matches('.').trim_start_matches(BLANKS))?;
            outline.segments.push(Segment { is_descendant, picks });
        }
        Some((outline, rest))
    }

    pub fn is_singular(&self) -> bool {
        self.segments.iter().all(|Segment { is_descendant, picks }| {
            !is_descendant && matches!(picks[..], [Pick::Name(_) | Pick::One(..)])
        })
    }
}

fn read_picks(text: &str) -> Option<(Vec<Pick>, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((vec![Pick::All], rest));
    }
    if !text.starts_with('[') {
        let is_past = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
        let (name, rest) = text.split_at(text.find(is_past).unwrap_or(text.len()));
        return Some((vec![Pick::Name(name.into())], rest));
    }
    let (mut picks, mut start) = (Vec::new(), 1);
    for (at, c, depth) in structure(text) {
        if depth == 0 || (depth == 1 && c == ',') {
            picks.push(read_pick(text[start..at].trim())?);
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    Some((picks, &text[start..]))
}

fn read_pick(text: &str) -> Option<Pick> {
    let alone = || JsonPath::parse(&format!("$[{text}]")).ok();
    Some(match text.chars().next()? {
        '*' => Pick::All,
        '?' => Pick::Filter { operands: read_operands(text)?, length: text.len() },
        '\'' | '"' => Pick::One(alone()?, text.get(1..text.len() - 1).map(String::from)),
        _ if text.contains(':') => Pick::Slice(alone()?),
        _ => Pick::One(alone()?, None),
    })
}

fn read_operands(mut filter: &str) -> Option<Vec<Operand>> {
    let mut operands = Vec::new();
    let next = |text| structure(text).find(|(_, c, _)| matches!(c, '@' | '$'));
    while let Some((at, ..)) = next(filter) {
        let (before, (outline, after)) = (filter[..at].trim_end(), Outline::read(&filter[at..])?);
        let function = before.strip_suffix('(').unwrap_or_default().trim_end();
        let is_compared = function.ends_with("value")
            || before.ends_with(['=', '<', '>'])
            || after.trim_start().starts_with(['=', '!', '<', '>']);
        let usage = match is_compared {
            true => Usage::Compared,
            false if function.ends_with("length") => Usage::Measured,
            false => Usage::Found,
        };
        let text = filter[at..filter.len() - after.len()].trim_end().into();
        operands.push(Operand { text, outline, usage, literal: read_literal(after) });
        filter = after;
    }
    Some(operands)
}

/// `text` starts with the operator.
fn read_literal(text: &str) -> Option<Literal> {
    let is_ordered = text.trim_start().starts_with(['<', '>']);
    let rest =
        text.trim_start().strip_prefix(['=', '!', '<', '>'])?.trim_start_matches('=').trim_start();
    Some(match rest.chars().next()? {
        '-' | '0'..='9' => {
            let digits = rest.split([']', ')', '&', '|', ',', ' ']).next()?;
            Literal::Number(digits.parse().ok().filter(|_| !is_ordered))
        }
        quote @ ('\'' | '"') if is_ordered || looks_like_number(rest.split(quote).nth(1)?) => {
            Literal::Amount
        }
        _ => return None,
    })
}
