//! Reads JavaScript's syntax, with the lenient forms that browsers take without the `u` flag.

use super::{
    engine,
    syntax::{Flags, MAX_NESTING, Node, Reader, Repeat, Syntax, Test},
};

const LINE_BREAKS: &str = r"[\n\r\u2028\u2029]";

pub fn parse(body: &str, letters: &str) -> Option<Syntax> {
    engine::compile(body, letters)?;
    let mut flags = Flags::default();
    letters.chars().for_each(|letter| flags.set(letter, true));
    let read = |whole: &Syntax| {
        let syntax = Syntax { is_unicode: letters.contains('u'), ..Syntax::default() };
        let mut parser = Parser { rest: Reader(body), syntax, whole };
        let root = parser.alternatives(flags, 0)?;
        Some(Syntax { root, ..parser.syntax })
    };
    // What `\2` or `\k` means depends on groups that may come later.
    read(&read(&Syntax::default())?)
}

/// It takes the text for valid.
struct Parser<'a> {
    rest: Reader<'a>,
    syntax: Syntax,
    /// As an earlier pass read it.
    whole: &'a Syntax,
}

impl Parser<'_> {
    /// Up to the end of the text or the group.
    fn alternatives(&mut self, flags: Flags, depth: usize) -> Option<Node> {
        let (mut alternatives, mut sequence) = (Vec::new(), Vec::new());
        while !self.rest.0.is_empty() && !self.rest.skip(")") {
            if self.rest.skip("|") {
                alternatives.push(Node::Sequence(std::mem::take(&mut sequence)));
                continue;
            }
            let first_group = self.syntax.groups + 1;
            self.atom(flags, depth, &mut sequence)?;
            if let Some((min, max)) = self.rest.quantifier() {
                let (is_greedy, groups) =
                    (!self.rest.skip("?"), first_group..self.syntax.groups + 1);
                let body = sequence.pop()?.into();
                sequence.push(Node::Repeat(Repeat { min, max, is_greedy, groups }, body));
            }
        }
        alternatives.push(Node::Sequence(sequence));
        Some(Node::Alternatives(alternatives))
    }

    fn atom(&mut self, flags: Flags, depth: usize, sequence: &mut Vec<Node>) -> Option<()> {
        let start = self.rest;
        let mut breaks = || flags.is_multiline.then(|| self.syntax.class(LINE_BREAKS, false));
        let node = match self.rest.take()? {
            '(' if depth > MAX_NESTING => return None,
            '(' => self.group(flags, depth + 1)?,
            '^' => Node::Test(Test::Start(breaks())),
            '$' => Node::Test(Test::End(breaks())),
            '.' => {
                let source = if flags.dot_matches_all { "[^]" } else { "." };
                Node::Test(Test::Class(self.syntax.class(source, false)))
            }
            '[' => {
                while !self.rest.skip("]") {
                    self.rest.skip("\\");
                    self.rest.take()?;
                }
                self.class_since(start, flags)
            }
            '\\' => match self.special_escape(start, flags) {
                Some(node) => node,
                None => {
                    self.rest = Reader(&start.0[1..]);
                    return self
                        .escaped()
                        .map(|character| self.literal(character, flags, sequence));
                }
            },
            other => {
                self.literal(other.into(), flags, sequence);
                return Some(());
            }
        };
        sequence.push(node);
        Some(())
    }

    fn literal(&mut self, character: u32, flags: Flags, sequence: &mut Vec<Node>) {
        let whole = char::from_u32(character);
        let units = whole.map_or(vec![character], |whole| self.syntax.encode(&whole.to_string()));
        let tests = units.into_iter().map(|unit| self.syntax.literal(unit, flags.ignores_case));
        sequence.extend(tests.map(Node::Test));
    }

    fn class_since(&mut self, start: Reader, flags: Flags) -> Node {
        let source = &start.0[..start.0.len() - self.rest.0.len()];
        Node::Test(Test::Class(self.syntax.class(source, flags.ignores_case)))
    }

    fn group(&mut self, mut flags: Flags, depth: usize) -> Option<Node> {
        for (opening, is_behind, is_negated) in
            [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)]
        {
            if self.rest.skip(opening) {
                let body = self.alternatives(flags, depth)?.into();
                return Some(Node::Look { is_behind, is_negated, body });
            }
        }
        let group = self.syntax.groups + 1;
        if self.rest.skip("?<") {
            self.syntax.names.push((self.rest.until(">")?.into(), group));
        } else if self.rest.skip("?") {
            let mut is_on = true;
            for letter in self.rest.until(":")?.chars() {
                is_on &= letter != '-';
                flags.set(letter, is_on);
            }
            return self.alternatives(flags, depth);
        }
        self.syntax.groups = group;
        Some(Node::Group(group, self.alternatives(flags, depth)?.into()))
    }

    /// Nothing, if the escape stands for one character.
    fn special_escape(&mut self, start: Reader, flags: Flags) -> Option<Node> {
        let ignores_case = flags.ignores_case;
        let reference = |group| Node::Test(Test::Backreference { group, ignores_case });
        if matches!(self.rest.peek()?, '1'..='9') {
            let group = self.rest.number(10, 1, usize::MAX)? as usize;
            return (group <= self.whole.groups).then(|| reference(group));
        }
        match self.rest.take()? {
            letter @ ('b' | 'B') => {
                let word = self.syntax.class(r"\w", ignores_case);
                Some(Node::Test(Test::Boundary { word, is_negated: letter == 'B' }))
            }
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => Some(self.class_since(start, flags)),
            'p' | 'P' if self.syntax.is_unicode => {
                self.rest.until("}").map(|_| self.class_since(start, flags))
            }
            // Of the groups that share a name, all but one are unset and so match nothing.
            'k' if !self.whole.names.is_empty() && self.rest.skip("<") => {
                let name = self.rest.until(">")?;
                let groups = self.whole.names.iter().filter(|(known, _)| known == name);
                Some(Node::Sequence(groups.map(|(_, group)| reference(*group)).collect()))
            }
            _ => None,
        }
    }

    /// The character that follows a backslash.
    fn escaped(&mut self) -> Option<u32> {
        let longest_octal = if self.rest.peek()? < '4' { 3 } else { 2 };
        if let Some(octal) = self.rest.number(8, 1, longest_octal) {
            return Some(octal);
        }
        let before = self.rest;
        Some(match self.rest.take()? {
            'f' => 0x0c,
            'n' => 0x0a,
            'r' => 0x0d,
            't' => 0x09,
            'v' => 0x0b,
            'c' => match self.rest.take().filter(char::is_ascii_alphabetic) {
                Some(letter) => u32::from(letter) % 32,
                None => {
                    self.rest = before;
                    '\\'.into()
                }
            },
            'x' => self.rest.number(16, 2, 2).unwrap_or('x'.into()),
            'u' if self.syntax.is_unicode && self.rest.skip("{") => {
                u32::from_str_radix(self.rest.until("}")?, 16).ok()?
            }
            'u' => self.rest.number(16, 4, 4).map_or('u'.into(), |unit| self.paired(unit)),
            other => other.into(),
        })
    }

    /// With the `u` flag, the escapes of a surrogate pair are one character.
    fn paired(&mut self, first: u32) -> u32 {
        let mut ahead = self.rest;
        match (first, ahead.skip("\\u").then(|| ahead.number(16, 4, 4)).flatten()) {
            (0xd800..0xdc00, Some(second @ 0xdc00..0xe000)) if self.syntax.is_unicode => {
                self.rest = ahead;
                0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00)
            }
            _ => first,
        }
    }
}
