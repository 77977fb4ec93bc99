//! Label matchers, as people type them and as Alertmanager stores them.
//!
//! Alertmanager has two parsers. It takes what the classic one reads, and turns to the one for
//! UTF-8 only where that fails. So does this.

use std::fmt;

use lookout_dashboard::{Scope, Unbound};
use lookout_data::{Labels, Pattern, within_budget};
use serde::{Deserialize, Serialize};

const OPERATORS: [(&str, bool, bool); 4] =
    [("=~", true, true), ("!~", true, false), ("!=", false, false), ("=", false, true)];
/// What the classic parser takes for white space.
const BLANKS: [char; 5] = [' ', '\t', '\n', '\x0c', '\r'];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Matcher {
    pub name: String,
    pub value: String,
    #[serde(default)]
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

    /// Reads `a="b", c=~"d|e"`, with or without braces and quotes.
    fn list(text: &str) -> Result<Vec<Self>, String> {
        let braced = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let mut parts = split_at_commas(braced.unwrap_or(text));
        parts.pop_if(|last| last.trim().is_empty());
        let read = |text: &str| {
            Self::classic(text).or_else(|| Self::utf8(text)).ok_or_else(|| match text.trim() {
                "" => "A matcher is missing before a comma.".into(),
                text => format!(
                    "Expected a matcher such as severity=\"critical\" at: {text}{}",
                    if text.contains('\\') { " (write a backslash as \\\\)" } else { "" }
                ),
            })
        };
        parts.into_iter().map(read).collect()
    }

    /// The name is plain, and the value is all the rest.
    fn classic(text: &str) -> Option<Self> {
        let text = text.trim_matches(BLANKS);
        let (name, rest) = text.split_at(text.find(['=', '!'])?);
        let name = Some(name.trim_end_matches(BLANKS)).filter(|name| is_classic_name(name))?;
        let (matcher, value) = Self::begin(name, rest)?;
        Some(Self { value: unescape(value.trim_start_matches(BLANKS))?, ..matcher })
    }

    /// The name and the value are each a word, or a string as Go writes it.
    fn utf8(text: &str) -> Option<Self> {
        let (name, rest) = word_or_string(text).filter(|(name, _)| !name.is_empty())?;
        let (matcher, rest) = Self::begin(&name, rest.trim_start())?;
        let (value, rest) = word_or_string(rest)?;
        rest.trim().is_empty().then_some(Self { value, ..matcher })
    }

    /// With the operator that `text` starts with, and what follows that.
    fn begin<'a>(name: &str, text: &'a str) -> Option<(Self, &'a str)> {
        OPERATORS.into_iter().find_map(|(sign, is_regex, is_equal)| {
            let matcher = Self { is_regex, is_equal: Some(is_equal), ..Self::equal(name, "") };
            Some((matcher, text.strip_prefix(sign)?))
        })
    }
}

fn is_classic_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | ':'))
}

/// At those outside quotes.
fn split_at_commas(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_separator = |c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == ',' && !is_quoted
    };
    text.split(is_separator).collect()
}

/// A backslash before anything but a quote, a backslash or `n` is kept, so that `\d` works.
fn unescape(written: &str) -> Option<String> {
    let quoted = written.strip_prefix('"');
    let (mut value, mut chars) = (String::new(), quoted.unwrap_or(written).chars());
    while let Some(next) = chars.next() {
        match next {
            '"' => return (quoted.is_some() && chars.next().is_none()).then_some(value),
            '\\' => match chars.next() {
                Some('n') => value.push('\n'),
                Some(escaped @ ('"' | '\\')) => value.push(escaped),
                other => value.extend(['\\'].into_iter().chain(other)),
            },
            other => value.push(other),
        }
    }
    quoted.is_none().then_some(value)
}

/// Takes one from the start of `text`, and returns the rest.
fn word_or_string(text: &str) -> Option<(String, &str)> {
    let text = text.trim_start();
    let Some(quoted) = text.strip_prefix('"') else {
        let is_reserved = |c: char| c.is_whitespace() || "{}!=~,\\\"'`".contains(c);
        let (word, rest) = text.split_at(text.find(is_reserved).unwrap_or(text.len()));
        return (!word.is_empty()).then(|| (word.into(), rest));
    };
    let (mut bytes, mut chars) = (Vec::new(), quoted.chars());
    loop {
        let character = match chars.next()? {
            '"' => return Some((String::from_utf8(bytes).ok()?, chars.as_str())),
            '\n' => return None,
            '\\' => {
                let letter = chars.next()?;
                let mut number = |first, digits, radix| {
                    (0..digits)
                        .try_fold(first, |n, _| Some(n * radix + chars.next()?.to_digit(radix)?))
                };
                match letter {
                    'u' => char::from_u32(number(0, 4, 16)?)?,
                    'U' => char::from_u32(number(0, 8, 16)?)?,
                    'x' | '0'..='7' => {
                        let octal = letter.to_digit(8);
                        let byte = number(octal.unwrap_or(0), 2, octal.map_or(16, |_| 8))?;
                        bytes.push(byte.try_into().ok()?);
                        continue;
                    }
                    _ => b"\x07\x08\x0c\n\r\t\x0b\\\""["abfnrtv\\\"".find(letter)?].into(),
                }
            }
            other => other,
        };
        bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = (self.is_regex, self.is_equal != Some(false));
        let operator =
            OPERATORS.into_iter().find(|(_, is_regex, is_equal)| (*is_regex, *is_equal) == kind);
        let quoted = |text: &str| {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
        };
        let name = if is_classic_name(&self.name) { self.name.clone() } else { quoted(&self.name) };
        write!(f, "{name}{}{}", operator.unwrap_or_default().0, quoted(&self.value))
    }
}

impl Filter {
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::of(Matcher::list(text)?)
    }

    /// With the values of a dashboard's variables.
    pub fn parse_within(text: &str, scope: &Scope) -> Result<Self, Unbound> {
        let mut matchers = Matcher::list(text).map_err(Unbound::Failed)?;
        for Matcher { name, value, is_regex, .. } in &mut matchers {
            *name = scope.setting(name)?;
            *value = if *is_regex { scope.pattern(value) } else { scope.setting(value) }?;
        }
        Self::of(matchers).map_err(Unbound::Failed)
    }

    pub fn of(matchers: Vec<Matcher>) -> Result<Self, String> {
        let compile = |matcher: Matcher| {
            let pattern = matcher.is_regex.then(|| Pattern::go(&matcher.value)).transpose();
            let pattern = pattern.map_err(|cause| {
                format!("The value for {} is not a regular expression: {cause}.", matcher.name)
            })?;
            Ok((matcher, pattern))
        };
        matchers.into_iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    /// The items whose labels match, or why they were not all tried.
    pub fn select<T>(
        &self,
        items: impl IntoIterator<Item = T>,
        labels: impl Fn(&T) -> &Labels,
    ) -> Result<Vec<T>, String> {
        within_budget(|| items.into_iter().filter(|item| self.matches(labels(item))).collect())
    }

    /// For alerts, use [`Self::select`], which says when the budget has run out.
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

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use lookout_dashboard::Binding;
    use lookout_data::Window;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_classic_parser_comes_first_and_then_the_one_for_utf8() {
        for (text, name, value) in [
            (r#""instance"="db-1""#, "instance", "db-1"),
            (r#"{ "service name" = api, }"#, "service name", "api"),
            (r#"k8s.pod="a\tb\x41\303\251\u00e9""#, "k8s.pod", "a\tbAéé"),
            (r#"a="a\tb""#, "a", r"a\tb"),
            (r#"a=b\\c\n\"d\"#, "a", "b\\c\n\"d\\"),
            ("a= two words ", "a", "two words"),
            ("a='b'", "a", "'b'"),
            ("a=", "a", ""),
        ] {
            assert_eq!(Matcher::list(text), Ok(vec![Matcher::equal(name, value)]), "{text}");
        }
        for text in
            r#"a="b" c="d";a=b"c;a=b,,c=d;"a"="\d";"a"=;""=b;'a'=b;{a=b;"a"="\xff""#.split(';')
        {
            assert!(Matcher::list(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_variable_is_filled_in_before_the_expression_is_read() {
        let scope = Scope::new(0, Window::last(1)).with([Binding::constant("host", "a.b")]);
        let filter = Filter::parse_within(r#"instance=~"\Q\E${host}:\d+""#, &scope).unwrap();
        let on = |host: &str| Labels::from_iter([("instance".into(), host.into())]);
        assert_eq!(filter.select([on("a.b:80"), on("aXb:80")], |it| it), Ok(vec![on("a.b:80")]));
    }

    #[test]
    fn a_filter_past_the_budget_is_refused_and_does_not_find_nothing() {
        let alerts = vec![Labels::from_iter([("a".into(), "a".repeat(900))]); 1_000];
        let refusal = Filter::parse("a=~(.?){999}b").unwrap().select(alerts, |it| it).unwrap_err();
        assert!(refusal.contains("budget"), "{refusal}");
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn any_name_is_read_back_as_it_is_written(name in r#"[a1. ,"\\\n=é]{1,6}"#, value in r#"[a\t,"\\\n]{0,6}"#) {
            let matcher = Matcher::equal(&name, &value);
            prop_assert_eq!(Matcher::list(&format!("{matcher}, {matcher}")), Ok(vec![matcher; 2]));
        }
    }
}
