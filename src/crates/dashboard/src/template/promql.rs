//! Variables in PromQL and LogQL. No value from an address or a server can end the string that it is in.

use lookout_data::nearest;

use super::{Reference, alternatives, escape, joined, pieces};
use crate::scope::{Binding, Scope, Unbound};

#[derive(Debug, Default, PartialEq)]
pub struct Filled {
    pub expr: String,
    pub warnings: Vec<String>,
}

/// Where in an expression its text so far has ended.
#[derive(Default)]
struct Position {
    is_logql: bool,
    /// The character that ends the string or the comment; `*` stands for `*/`.
    closer: Option<char>,
    is_escaped: bool,
    /// The last character, unless it began or ended a comment.
    previous: char,
    /// The last one outside any string that is no space.
    operator: char,
    /// The last of those that is no letter either, so that it outlasts LogQL's `or`.
    symbol: char,
}

impl Position {
    fn pass(&mut self, text: &str) {
        for c in text.chars() {
            let previous = std::mem::replace(&mut self.previous, c);
            match self.closer {
                _ if std::mem::take(&mut self.is_escaped) => {}
                Some('"' | '\'') if c == '\\' => self.is_escaped = true,
                Some('*') if [previous, c] == ['*', '/'] => {
                    (self.closer, self.previous) = (None, ' ')
                }
                Some('*') => {}
                Some(closer) => self.closer = Some(closer).filter(|closer| *closer != c),
                None if c == '#' || [previous, c] == ['/'; 2] => self.closer = Some('\n'),
                None if [previous, c] == ['/', '*'] => {
                    (self.closer, self.previous) = (Some('*'), ' ')
                }
                None if "\"'`".contains(c) => self.closer = Some(c),
                None if c.is_whitespace() => {}
                None if c.is_alphabetic() => self.operator = c,
                None => (self.operator, self.symbol) = (c, c),
            }
        }
    }

    fn is_in_comment(&self) -> bool {
        matches!(self.closer, Some('\n' | '*'))
    }

    /// In a string that is no regular expression: after `=` or `!=`, and in most of LogQL's stages.
    fn is_literal(&self) -> bool {
        self.operator == '=' || self.is_logql && "=>|(".contains(self.symbol)
    }
}

impl Scope {
    pub fn promql(&self, template: &str) -> Result<Filled, Unbound> {
        self.expression(template, Position::default())
    }

    pub fn logql(&self, template: &str) -> Result<Filled, Unbound> {
        self.expression(template, Position { is_logql: true, ..Position::default() })
    }

    fn expression(&self, template: &str, mut position: Position) -> Result<Filled, Unbound> {
        let mut filled = Filled::default();
        for (text, reference) in pieces(template) {
            position.pass(text);
            filled.expr += text;
            let Some(reference) = reference else { break };
            // `label_replace` refers to a named group in the same way, and LogQL to a template's variable.
            let is_own = template.contains(&format!("<{}>", reference.name))
                || template.contains(&format!("${} :=", reference.name));
            let value = match self.get(reference.name) {
                _ if position.is_in_comment() || position.is_escaped => reference.written.into(),
                Some(binding) => write(binding, reference, &position, &mut filled.warnings)?,
                None if is_own => reference.written.into(),
                None if self.keeps_unknown_variables => {
                    let name = reference.name;
                    filled.warnings.push(format!("${name} is no variable, and is sent as it is."));
                    reference.written.into()
                }
                None => return Err(self.unknown(reference.name)),
            };
            position.pass(&value);
            filled.expr += &value;
        }
        Ok(filled)
    }

    fn unknown(&self, name: &str) -> Unbound {
        let meant = nearest(name, self.bindings.iter().map(|binding| binding.name.as_str()));
        let hint = meant.map(|meant| format!("; the nearest known one is ${meant}"));
        Unbound::Failed(format!("Unknown variable ${name}{}.", hint.unwrap_or_default()))
    }
}

fn write(
    binding: &Binding,
    Reference { name, format, .. }: Reference,
    position: &Position,
    warnings: &mut Vec<String>,
) -> Result<String, Unbound> {
    let fail = |cause: String| Err(Unbound::Failed(cause));
    let is_several =
        binding.all_value.is_some() || binding.chosen.as_ref().is_ok_and(|all| all.len() > 1);
    if is_several && position.closer.is_some() && position.is_literal() && format.is_none() {
        let operators = if position.is_logql { "=~, |~ or !~" } else { "=~ or !~" };
        warnings.push(format!("${name} has several values, so its matcher needs {operators}."));
    }
    if let (Some(all), false) = (&binding.all_value, format == Some("text")) {
        let mut after = Position { is_escaped: false, ..*position };
        let stays = |c: char| {
            after.pass(c.encode_utf8(&mut [0; 4]));
            after.closer == position.closer && (after.closer.is_some() || c.is_alphanumeric())
        };
        if binding.is_all_value_foreign && (!all.chars().all(stays) || after.is_escaped) {
            return fail(format!(
                "The value of ${name} for All, \"{all}\", would change the query."
            ));
        }
        return Ok(all.clone());
    }
    let chosen = binding.chosen.clone()?;
    warnings.extend(binding.doubt.clone());
    let is_pattern = position.closer.is_some() && (is_several || !position.is_literal());
    let text = match format {
        Some(format) => binding.formatted(&chosen, format)?,
        None if binding.is_pattern && is_pattern => alternatives(&chosen),
        None => joined(&chosen, ",", &|choice| choice.value.clone()),
    };
    let is_verbatim = binding.is_trusted && format.is_some_and(|format| format != "regex");
    let is_quoted = matches!(format, Some("singlequote" | "doublequote"));
    let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_:.,".contains(c));
    match position.closer {
        _ if is_verbatim => Ok(text),
        Some(quote @ ('"' | '\'')) => Ok(escape(&text, &format!("\\{quote}")).replace('\n', "\\n")),
        Some(closer) if !text.contains(closer) => Ok(text),
        None if binding.is_trusted || is_quoted || format == Some("raw") => Ok(text),
        None if is_word(text.strip_prefix('-').unwrap_or(&text)) => Ok(text),
        _ => fail(format!(
            "The value of ${name}, \"{text}\", would change the query. Put ${name} in quotes, or write ${{{name}:raw}}."
        )),
    }
}
