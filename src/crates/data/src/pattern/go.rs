//! Reads Go's syntax (RE2), as far as it decides whether a text matches.

use super::{
    engine,
    syntax::{Flags, MAX_NESTING, Node, Reader, Repeat, Syntax, Test},
};

/// Go's own limit, which also holds for the product of nested counts.
const MAX_COUNT: usize = 1_000;
const WORD: &str = "0-9A-Za-z_";
/// The names in `[[:digit:]]`. All are ASCII only.
const NAMED: [(&str, &str); 14] = [
    ("alnum", "0-9A-Za-z"),
    ("alpha", "A-Za-z"),
    ("ascii", r"\x00-\x7f"),
    ("blank", r"\t "),
    ("cntrl", r"\x00-\x1f\x7f"),
    ("digit", "0-9"),
    ("graph", "!-~"),
    ("lower", "a-z"),
    ("print", " -~"),
    ("punct", r"!-\x2f:-@\x5b-`\x7b-~"),
    ("space", r"\t-\r "),
    ("upper", "A-Z"),
    ("word", WORD),
    ("xdigit", "0-9A-Fa-f"),
];

type Parsed<T> = Result<T, String>;

pub fn parse(text: &str) -> Parsed<Syntax> {
    let syntax = Syntax { is_unicode: true, ..Syntax::default() };
    let mut parser = Parser { rest: Reader(text), syntax };
    let root = parser.alternatives(Flags::default(), 0)?;
    if !parser.rest.0.is_empty() {
        return Err("a ) closes nothing".into());
    }
    if rounds(&root) > MAX_COUNT {
        return Err(format!("it repeats something more than {MAX_COUNT} times"));
    }
    Ok(Syntax { root, ..parser.syntax })
}

fn rounds(node: &Node) -> usize {
    match node {
        Node::Sequence(nodes) | Node::Alternatives(nodes) => {
            nodes.iter().map(rounds).max().unwrap_or(1)
        }
        Node::Repeat(Repeat { min, max, .. }, body) => {
            max.unwrap_or(1).max(*min).saturating_mul(rounds(body))
        }
        _ => 1,
    }
}

/// A class in JavaScript's syntax. Both languages fold case first, and negate after.
fn bracketed(members: &str, is_negated: bool) -> String {
    format!("[{}{members}]", if is_negated { "^" } else { "" })
}

struct Parser<'a> {
    rest: Reader<'a>,
    syntax: Syntax,
}

impl Parser<'_> {
    /// Up to the end of the text, or to a closing bracket.
    fn alternatives(&mut self, mut flags: Flags, depth: usize) -> Parsed<Node> {
        let (mut alternatives, mut sequence) = (Vec::new(), Vec::new());
        let mut is_repeated = false;
        while self.rest.peek().is_some_and(|next| next != ')') {
            let rounds = self.quantifier();
            if let Some((min, max)) = rounds {
                let body = sequence.pop().filter(|_| !is_repeated);
                let body = body.ok_or("a repetition has nothing of its own to repeat")?;
                if max.is_some_and(|max| max < min) {
                    return Err("a repetition's counts are in the wrong order".into());
                }
                let repeat = Repeat { min, max, is_greedy: !self.rest.skip("?"), groups: 0..0 };
                sequence.push(Node::Repeat(repeat, Box::new(body)));
            } else if self.rest.skip("|") {
                alternatives.push(Node::Sequence(std::mem::take(&mut sequence)));
            } else if self.rest.skip("(") {
                let group = self.group(&mut flags, depth + 1)?;
                // Go would repeat what came before the flags, which could nest without end.
                is_repeated &= group.is_none();
                sequence.extend(group);
                continue;
            } else if self.rest.skip(r"\Q") {
                let quoted = self.rest.until(r"\E").ok_or(r"a \Q lacks its \E")?;
                let literal = |c: char| self.syntax.literal(c.into(), flags.ignores_case);
                sequence.extend(quoted.chars().map(literal).map(Node::Test));
                is_repeated &= quoted.is_empty();
                continue;
            } else {
                sequence.push(Node::Test(self.test(flags)?));
            }
            is_repeated = rounds.is_some();
        }
        alternatives.push(Node::Sequence(sequence));
        Ok(Node::Alternatives(alternatives))
    }

    /// A count with a leading zero makes the braces plain text.
    fn quantifier(&mut self) -> Option<(usize, Option<usize>)> {
        let mut ahead = self.rest;
        let rounds = ahead.quantifier()?;
        let written = &self.rest.0[..self.rest.0.len() - ahead.0.len()];
        if written.split(['{', ',', '}']).any(|count| count.len() > 1 && count.starts_with('0')) {
            return None;
        }
        self.rest = ahead;
        Some(rounds)
    }

    /// Nothing for `(?i)`, which changes the flags for the rest of the group around it.
    fn group(&mut self, outer: &mut Flags, depth: usize) -> Parsed<Option<Node>> {
        if depth > MAX_NESTING {
            return Err(format!("it has more than {MAX_NESTING} levels of brackets"));
        }
        if ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.rest.0.starts_with(opening)) {
            return Err("Go has no lookahead or lookbehind".into());
        }
        let mut flags = *outer;
        if self.rest.skip("?P<") || self.rest.skip("?<") {
            let name = self.rest.until(">").unwrap_or_default();
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err("a group's name may have only letters, digits and _".into());
            }
        } else if self.rest.skip("?") {
            let (mut is_on, mut needs_flag) = (true, false);
            loop {
                match self.rest.take() {
                    Some(letter @ ('i' | 'm' | 's' | 'U')) => {
                        flags.set(letter, is_on);
                        needs_flag = false;
                    }
                    Some('-') if is_on => (is_on, needs_flag) = (false, true),
                    Some(':') if !needs_flag => break,
                    Some(')') if !needs_flag => {
                        *outer = flags;
                        return Ok(None);
                    }
                    _ => return Err("Go's flags are i, m, s and U, as in (?i)".into()),
                }
            }
        }
        let body = self.alternatives(flags, depth)?;
        if self.rest.skip(")") { Ok(Some(body)) } else { Err("a ( is not closed".into()) }
    }

    fn test(&mut self, flags: Flags) -> Parsed<Test> {
        let mut breaks = || flags.is_multiline.then(|| self.syntax.class(r"\n", false));
        Ok(if self.rest.skip("^") {
            Test::Start(breaks())
        } else if self.rest.skip("$") {
            Test::End(breaks())
        } else if self.rest.skip(r"\A") {
            Test::Start(None)
        } else if self.rest.skip(r"\z") {
            Test::End(None)
        } else if let Some(escape) = [r"\b", r"\B"].into_iter().find(|it| self.rest.skip(it)) {
            Test::Boundary { word: self.syntax.class(r"\w", false), is_negated: escape == r"\B" }
        } else if self.rest.skip(".") {
            let source = if flags.dot_matches_all { "[^]" } else { r"[^\n]" };
            Test::Class(self.syntax.class(source, false))
        } else if self.rest.skip("[") {
            let source = self.class()?;
            Test::Class(self.syntax.class(&source, flags.ignores_case))
        } else if let Some(source) = self.class_escape()? {
            Test::Class(self.syntax.class(&source, flags.ignores_case))
        } else {
            let character = self.character()?;
            self.syntax.literal(character, flags.ignores_case)
        })
    }

    /// What follows a `[`, in JavaScript's syntax.
    fn class(&mut self) -> Parsed<String> {
        let (is_negated, mut members) = (self.rest.skip("^"), Vec::new());
        while members.is_empty() || !self.rest.skip("]") {
            if self.rest.0.is_empty() {
                return Err("a [ is not closed".into());
            }
            let known = match self.named_class()? {
                None => self.class_escape()?,
                named => named,
            };
            members.push(known.map_or_else(|| self.range(), Ok)?);
        }
        Ok(format!("(?{}{})", if is_negated { '!' } else { '=' }, members.join("|")))
    }

    fn range(&mut self) -> Parsed<String> {
        let first = self.character()?;
        let is_range = !self.rest.0.starts_with("-]") && self.rest.skip("-");
        let last = if is_range { self.character()? } else { first };
        if last < first {
            return Err("a range of characters runs backward".into());
        }
        Ok(format!(r"[\u{{{first:x}}}-\u{{{last:x}}}]"))
    }

    fn named_class(&mut self) -> Parsed<Option<String>> {
        let mut ahead = self.rest;
        let Some(name) = ahead.skip("[:").then(|| ahead.until(":]")).flatten() else {
            return Ok(None);
        };
        self.rest = ahead;
        let plain = name.strip_prefix('^').unwrap_or(name);
        let known = NAMED.into_iter().find(|(known, _)| *known == plain);
        let (_, members) = known.ok_or_else(|| format!("[:{name}:] is no class"))?;
        Ok(Some(bracketed(members, plain != name)))
    }

    /// `\d`, `\pL` and their like.
    fn class_escape(&mut self) -> Parsed<Option<String>> {
        let mut ahead = self.rest;
        let Some(letter) = ahead.skip("\\").then(|| ahead.take()).flatten() else {
            return Ok(None);
        };
        let mut is_negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".into(),
            's' => r"\t\n\f\r ".into(),
            'w' => WORD.into(),
            'p' => {
                let name = match ahead.take() {
                    Some('{') => ahead.until("}").unwrap_or_default().into(),
                    letter => String::from_iter(letter),
                };
                is_negated ^= name.starts_with('^');
                property(name.strip_prefix('^').unwrap_or(&name))
                    .ok_or_else(|| format!(r"\p{{{name}}} is no Unicode category or script"))?
            }
            _ => return Ok(None),
        };
        self.rest = ahead;
        Ok(Some(bracketed(&members, is_negated)))
    }

    fn character(&mut self) -> Parsed<u32> {
        let first = self.rest.take().ok_or("a [ is not closed")?;
        if first != '\\' {
            return Ok(first.into());
        }
        let letter = self.rest.peek().ok_or("it ends in a backslash")?;
        // A single digit would be a backreference.
        if let Some(octal) = self.rest.number(8, if letter == '0' { 1 } else { 2 }, 3) {
            return Ok(octal);
        }
        self.rest.take();
        let character = match letter {
            'a' => Some(0x07),
            'f' => Some(0x0c),
            'n' => Some(0x0a),
            'r' => Some(0x0d),
            't' => Some(0x09),
            'v' => Some(0x0b),
            'x' if self.rest.skip("{") => {
                let code = self.rest.number(16, 1, usize::MAX);
                code.filter(|code| *code <= char::MAX.into() && self.rest.skip("}"))
            }
            'x' => self.rest.number(16, 2, 2),
            _ => (letter.is_ascii() && !letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        character.ok_or_else(|| format!(r"Go does not take \{letter} here"))
    }
}

/// A general category such as `Lu`, or a script such as `Greek`, as JavaScript writes it.
fn property(name: &str) -> Option<String> {
    let is_word = name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    let kind = match name {
        "Any" => "",
        _ if name.len() > 2 || name == "Yi" => "Script=",
        _ => "General_Category=",
    };
    Some(format!(r"\p{{{kind}{name}}}"))
        .filter(|source| is_word && engine::compile(source, "u").is_some())
}
