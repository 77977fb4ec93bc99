//! A date format of Moment.js, which Grafana uses, as a `strftime` pattern.

use crate::rule::translate;

const TOKENS: &str = "YYYY=%Y YY=%y MMMM=%B MMM=%b MM=%m M=%-m DD=%d D=%-d dddd=%A ddd=%a HH=%H \
    H=%-H hh=%I h=%-I mm=%M m=%-M ss=%S s=%-S SSS=%3f A=%p a=%P Z=%:z ZZ=%z T=T";

/// In English, and with the longer of two that start alike first.
const SHORTHANDS: [(&str, &str); 6] = [
    ("LTS", "h:mm:ss A"),
    ("LT", "h:mm A"),
    ("LLLL", "dddd, MMMM D, YYYY h:mm A"),
    ("LLL", "MMMM D, YYYY h:mm A"),
    ("LL", "MMMM D, YYYY"),
    ("L", "MM/DD/YYYY"),
];

/// Nothing, if it has a token without a counterpart.
pub fn strftime(format: &str) -> Option<String> {
    let (mut pattern, mut rest) = (String::new(), format.trim());
    while let Some(first) = rest.chars().next() {
        let shorthand = SHORTHANDS.iter().find(|(name, _)| rest.starts_with(name));
        let (part, after) = match shorthand {
            Some((name, meaning)) => (strftime(meaning)?, &rest[name.len()..]),
            None if first == '[' => {
                let (literal, after) = rest[1..].split_once(']')?;
                (literal.replace('%', "%%"), after)
            }
            None => {
                let (run, after) = rest.split_at(rest.find(|c| c != first).unwrap_or(rest.len()));
                match first.is_ascii_alphabetic() {
                    true => (translate(TOKENS, run)?.into(), after),
                    false => (run.replace('%', "%%"), after),
                }
            }
        };
        pattern += &part;
        rest = after;
    }
    Some(pattern)
}
