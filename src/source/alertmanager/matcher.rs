//! Label matchers, as people type them and as Alertmanager stores them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Labels, Pattern, Scope, Unbound};

const OPERATORS: [(&str, bool, bool); 4] =
    [("=~", true, true), ("!~", true, false), ("!=", false, false), ("=", false, true)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Matcher {
    pub name: String,
    pub value: String,
    pub is_regex: bool,
    /// Servers before 0.22 leave it out, and know no negation.
    pub is_equal: Option<bool>,
}

/// Matchers that must all hold. A label that is missing counts as empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter(Vec<(Matcher, Option<Pattern>)>);

impl Matcher {
    pub fn equal(name: &str, value: &str) -> Self {
        Self { name: name.into(), value: value.into(), is_regex: false, is_equal: Some(true) }
    }

    /// Takes one from the start of `text`, and returns the rest.
    fn read(text: &str) -> Result<(Self, &str), String> {
        let expected = || format!("Expected a matcher such as severity=\"critical\" at: {text}");
        let (name, rest) = text.split_at(text.find(['=', '!', ',']).ok_or_else(expected)?);
        let operator = OPERATORS.into_iter().find(|(sign, ..)| rest.starts_with(sign));
        let (sign, is_regex, is_equal) = operator.ok_or_else(expected)?;
        let (name, rest) = (name.trim(), rest[sign.len()..].trim_start());
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err(expected());
        }
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => unquote(quoted)
                .ok_or_else(|| format!("The value of {name} lacks its closing quote."))?,
            None => {
                let (value, rest) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
                (value.trim_end().into(), rest)
            }
        };
        Ok((Self { name: name.into(), value, is_regex, is_equal: Some(is_equal) }, rest))
    }
}

/// A backslash before anything but a quote, a backslash or `n` is kept, so that `\d` works.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut value, mut chars) = (String::new(), text.chars());
    loop {
        match chars.next()? {
            '"' => return Some((value, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => value.push('\n'),
                escaped @ ('"' | '\\') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            other => value.push(other),
        }
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = (self.is_regex, self.is_equal != Some(false));
        let operator =
            OPERATORS.into_iter().find(|(_, is_regex, is_equal)| (*is_regex, *is_equal) == kind);
        let value = self.value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        write!(f, "{}{}\"{value}\"", self.name, operator.unwrap_or_default().0)
    }
}

impl Filter {
    /// Reads `a="b", c=~"d|e"`, with or without braces and quotes.
    pub fn parse(text: &str) -> Result<Self, String> {
        let braced = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let (mut rest, mut matchers) = (braced.unwrap_or(text), Vec::new());
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if rest.is_empty() {
                return Self::of(matchers);
            }
            let matcher;
            (matcher, rest) = Matcher::read(rest)?;
            matchers.push(matcher);
        }
    }

    pub fn of(matchers: Vec<Matcher>) -> Result<Self, String> {
        let compile = |matcher: Matcher| {
            // Go sets a flag within the expression, and JavaScript after it.
            let (body, flags) = matcher
                .value
                .strip_prefix("(?i)")
                .map_or((&*matcher.value, ""), |body| (body, "i"));
            let pattern =
                matcher.is_regex.then(|| Pattern::try_from(format!("/^(?:{body})$/{flags}")));
            let pattern = pattern
                .transpose()
                .map_err(|_| format!("{matcher} is not a regular expression."))?;
            Ok((matcher, pattern))
        };
        matchers.into_iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    /// With the values of a dashboard's variables.
    pub fn filled(&self, scope: &Scope) -> Result<Self, String> {
        let mut matchers = self.matchers();
        for Matcher { value, is_regex, .. } in &mut matchers {
            let filled = if *is_regex { scope.pattern(value) } else { scope.setting(value) };
            *value = filled.map_err(|unbound| match unbound {
                Unbound::Pending => "A variable has yet to load.".into(),
                Unbound::Failed(cause) => cause,
            })?;
        }
        Self::of(matchers)
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|(matcher, pattern)| {
            let value = labels.get(&matcher.name).unwrap_or_default();
            let is_hit =
                pattern.as_ref().map_or(value == matcher.value, |pattern| pattern.is_match(value));
            is_hit == (matcher.is_equal != Some(false))
        })
    }

    pub fn matchers(&self) -> Vec<Matcher> {
        self.0.iter().map(|(matcher, _)| matcher.clone()).collect()
    }
}
