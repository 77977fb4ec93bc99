//! What an expression means, whichever language it was written in.

use std::ops::Range;

use super::class::Class;

/// Parsing and compiling recurse once for each level of brackets.
pub const MAX_NESTING: usize = 100;

#[derive(Debug, Default)]
pub struct Syntax {
    pub root: Node,
    /// How many capture. They count from 1.
    pub groups: usize,
    pub names: Vec<(String, usize)>,
    pub classes: Vec<Class>,
    /// A character is a code point, and not a unit of UTF-16.
    pub is_unicode: bool,
}

#[derive(Debug)]
pub enum Node {
    Test(Test),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Group(usize, Box<Node>),
    Repeat(Repeat, Box<Node>),
    Look { is_behind: bool, is_negated: bool, body: Box<Node> },
}

/// A part with no parts. A class is an index into [`Syntax::classes`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    Character(u32),
    Class(usize),
    /// Of the text, or also of a line if there is a class of line breaks.
    Start(Option<usize>),
    End(Option<usize>),
    Boundary {
        word: usize,
        is_negated: bool,
    },
    Backreference {
        group: usize,
        ignores_case: bool,
    },
}

#[derive(Debug)]
pub struct Repeat {
    pub min: usize,
    pub max: Option<usize>,
    pub is_greedy: bool,
    /// Those within it, which each round captures anew.
    pub groups: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignores_case: bool,
    pub is_multiline: bool,
    pub dot_matches_all: bool,
}

impl Flags {
    pub fn set(&mut self, letter: char, is_on: bool) {
        match letter {
            'i' => self.ignores_case = is_on,
            'm' => self.is_multiline = is_on,
            's' => self.dot_matches_all = is_on,
            _ => {}
        }
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

impl Node {
    pub fn can_be_empty(&self) -> bool {
        match self {
            Self::Test(test) => !matches!(test, Test::Character(_) | Test::Class(_)),
            Self::Sequence(nodes) => nodes.iter().all(Self::can_be_empty),
            Self::Alternatives(nodes) => nodes.iter().any(Self::can_be_empty),
            Self::Group(_, body) => body.can_be_empty(),
            Self::Repeat(repeat, body) => repeat.min == 0 || body.can_be_empty(),
            Self::Look { .. } => true,
        }
    }
}

impl Syntax {
    /// The index of the class that the JavaScript `source` stands for.
    pub fn class(&mut self, source: &str, ignores_case: bool) -> usize {
        let flags = [["", "i"], ["u", "iu"]][self.is_unicode as usize][ignores_case as usize];
        let is_same = |class: &Class| class.source == source && class.flags == flags;
        self.classes.iter().position(is_same).unwrap_or_else(|| {
            self.classes.push(Class::new(source.into(), flags));
            self.classes.len() - 1
        })
    }

    pub fn literal(&mut self, character: u32, ignores_case: bool) -> Test {
        let is_caseless =
            u8::try_from(character).is_ok_and(|c| c < 128 && !c.is_ascii_alphabetic());
        match self.is_unicode {
            _ if is_caseless || !ignores_case => Test::Character(character),
            true => Test::Class(self.class(&format!("\\u{{{character:x}}}"), true)),
            false => Test::Class(self.class(&format!("\\u{character:04x}"), true)),
        }
    }

    pub fn encode(&self, text: &str) -> Vec<u32> {
        match self.is_unicode {
            true => text.chars().map(u32::from).collect(),
            false => text.encode_utf16().map(u32::from).collect(),
        }
    }
}

/// Undoes [`Syntax::encode`].
pub fn decode(characters: &[u32]) -> String {
    let mut units = Vec::with_capacity(characters.len());
    for character in characters {
        match char::from_u32(*character) {
            Some(whole) => units.extend_from_slice(whole.encode_utf16(&mut [0; 2])),
            None => units.push(*character as u16),
        }
    }
    String::from_utf16_lossy(&units)
}

/// The text that a parser has yet to read.
#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a str);

impl<'a> Reader<'a> {
    pub fn peek(self) -> Option<char> {
        self.0.chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    pub fn skip(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    /// What comes before `end`, which is passed too.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let before;
        (before, self.0) = self.0.split_once(end)?;
        Some(before)
    }

    /// A number with a count of digits in this range, as long as it can be.
    pub fn number(&mut self, radix: u32, fewest: usize, most: usize) -> Option<u32> {
        let digits = self.0.chars().take(most).map_while(|digit| digit.to_digit(radix));
        let (count, number) = digits.fold((0, 0_u32), |(count, number), digit| {
            (count + 1, number.saturating_mul(radix).saturating_add(digit))
        });
        self.0 = (count >= fewest).then(|| &self.0[count..])?;
        Some(number)
    }

    /// The fewest and most rounds of `*`, `+`, `?` or `{1,2}`. A brace of another form is text.
    pub fn quantifier(&mut self) -> Option<(usize, Option<usize>)> {
        let mut ahead = *self;
        let rounds = match ahead.take()? {
            '*' => (0, None),
            '+' => (1, None),
            '?' => (0, Some(1)),
            '{' => {
                let count = |ahead: &mut Self| Some(ahead.number(10, 1, usize::MAX)? as usize);
                let min = count(&mut ahead)?;
                let max = if ahead.skip(",") { count(&mut ahead) } else { Some(min) };
                ahead.skip("}").then_some((min, max))?
            }
            _ => return None,
        };
        *self = ahead;
        Some(rounds)
    }
}
