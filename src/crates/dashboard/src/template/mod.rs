//! Puts variables' values into texts, escaped for the place where they land.

mod body;
mod format;
mod promql;
mod selector;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use std::cell::Cell;

pub use body::{for_each_text, texts_in};
use lookout_data::{percent_decode, percent_encode};
pub use promql::Filled;

use crate::scope::{Binding, Choice, Scope, Unbound};

/// `$name`, `${name}`, `${name:format}`, `[[name]]` or `[[name:format]]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference<'a> {
    pub name: &'a str,
    pub format: Option<&'a str>,
    pub written: &'a str,
}

/// Plain text, and the reference that follows it.
type Piece<'a> = (&'a str, Option<Reference<'a>>);

/// The text for a variable, given the format that the reference asks for.
type Write<'a> = &'a dyn Fn(&Binding, Option<&str>) -> Result<String, Unbound>;

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// `$1` is none: it belongs to a regular expression.
pub fn is_variable_name(name: &str) -> bool {
    name.chars().all(|c| is_name_character(c) || c == '-')
        && !name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The reference that `text` starts with.
fn reference(text: &str) -> Option<Reference<'_>> {
    const LONGEST: usize = 200;
    let bracketed = |open: &str, close: &str| {
        let rest = text.strip_prefix(open)?;
        let end = rest
            .as_bytes()
            .windows(close.len())
            .take(LONGEST)
            .position(|at| at == close.as_bytes())?;
        Some((&rest[..end], open.len() + end + close.len()))
    };
    let (inner, length) = bracketed("${", "}").or_else(|| bracketed("[[", "]]")).or_else(|| {
        let rest = text.strip_prefix('$')?;
        let end = rest.find(|c| !is_name_character(c)).unwrap_or(rest.len());
        Some((&rest[..end], end + 1))
    })?;
    let (name, format) =
        inner.split_once(':').map_or((inner, None), |(name, format)| (name, Some(format)));
    is_variable_name(name).then(|| Reference { name, format, written: &text[..length] })
}

fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((at, found)) =
        text.match_indices(['$', '[']).find_map(|(at, _)| Some((at, reference(&text[at..])?)))
    {
        pieces.push((&text[..at], Some(found)));
        text = &text[at + found.written.len()..];
    }
    pieces.push((text, None));
    pieces
}

pub fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    pieces(text).into_iter().filter_map(|(_, reference)| reference)
}

fn escape_pattern(text: &str) -> String {
    escape(text, "\\^$*+?.()|[]{}")
}

fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn joined(chosen: &[Choice], separator: &str, write: &dyn Fn(&Choice) -> String) -> String {
    chosen.iter().map(write).collect::<Vec<_>>().join(separator)
}

/// `a\.b`, or `(a|b)` for several.
fn alternatives(chosen: &[Choice]) -> String {
    let any = joined(chosen, "|", &|choice| escape_pattern(&choice.value));
    if chosen.len() > 1 { format!("({any})") } else { any }
}

impl Scope {
    /// Leaves a reference to no variable as it is written.
    fn fill(&self, template: &str, write: Write) -> Result<String, Unbound> {
        let mut filled = String::new();
        for (text, reference) in pieces(template) {
            filled += text;
            match reference.map(|reference| (reference, self.get(reference.name))) {
                Some((reference, Some(binding))) => filled += &write(binding, reference.format)?,
                Some((reference, None)) => filled += reference.written,
                None => {}
            }
        }
        Ok(filled)
    }

    /// Why the values of the variables in it may not be the right ones.
    pub fn doubts_in(&self, template: &str) -> Vec<String> {
        references(template).filter_map(|used| self.get(used.name)?.doubt.clone()).collect()
    }

    /// For a title or a legend.
    pub fn text(&self, template: &str) -> String {
        let filled = self.fill(template, &|binding, format| {
            let chosen = binding.chosen.as_ref().ok();
            let text =
                chosen.and_then(|chosen| binding.formatted(chosen, format.unwrap_or("text")).ok());
            Ok(text.unwrap_or_else(|| "…".into()))
        });
        filled.unwrap_or_default()
    }

    /// For a setting, such as a length of time.
    pub fn setting(&self, template: &str) -> Result<String, Unbound> {
        self.fill(template, &|binding, _| {
            Ok(joined(&binding.chosen.clone()?, ",", &|choice| choice.value.clone()))
        })
    }

    /// For the value of another variable. Also says whether all that went in is trusted.
    pub fn nested(&self, template: &str) -> Result<(String, bool), Unbound> {
        // Variables that each name the one before twice would otherwise fill all memory.
        const MAX_BYTES: usize = 16_000;
        let (room, is_trusted) = (Cell::new(MAX_BYTES), Cell::new(true));
        let text = self.fill(template, &|binding, format| {
            let all = binding.all_value.clone().filter(|_| format != Some("text"));
            let is_own =
                if all.is_some() { !binding.is_all_value_foreign } else { binding.is_trusted };
            let text = match all {
                Some(all) => all,
                None => binding.formatted(&binding.chosen.clone()?, format.unwrap_or("glob"))?,
            };
            is_trusted.set(is_trusted.get() && is_own);
            room.set(room.get().checked_sub(text.len()).ok_or_else(|| {
                Unbound::Failed(format!(
                    "With ${} in it, a variable is longer than the limit of {MAX_BYTES} bytes.",
                    binding.name
                ))
            })?);
            Ok(text)
        })?;
        Ok((text, is_trusted.get()))
    }

    /// For a text in the body of a request.
    pub fn value(&self, template: &str) -> Result<String, Unbound> {
        self.fill(template, &|binding, format| {
            binding.formatted(&binding.chosen.clone()?, format.unwrap_or("csv"))
        })
    }

    /// For a path.
    pub fn address(&self, template: &str) -> Result<String, Unbound> {
        self.fill(template, &|binding, format| {
            let chosen = binding.chosen.clone()?;
            let text = binding.formatted(&chosen, format.unwrap_or("csv"))?;
            match (format, text.as_str()) {
                (Some("queryparam" | "percentencode"), _) => Ok(text),
                (Some(format), _) if format.starts_with("customqueryparam") => Ok(text),
                // That format leaves the characters with which a value could leave its place.
                (Some("uriencode"), _) => Ok(percent_encode(&percent_decode(&text))),
                // No escape keeps these from climbing out of a path.
                (_, "." | "..") => Err(Unbound::Failed(format!(
                    "${} may not be \"{text}\" in a path.",
                    binding.name
                ))),
                // As in `http://${instance:raw}/metrics`.
                (Some("raw"), _) => Ok(percent_encode(&text).replace("%3A", ":")),
                _ => Ok(percent_encode(&text)),
            }
        })
    }

    /// For a link, which may also hold the range: in milliseconds, or as an address writes it.
    pub fn link(&self, template: &str) -> Result<String, Unbound> {
        self.with_range().address(template)
    }

    /// With variables for the ends of its range.
    pub fn with_range(&self) -> Self {
        let (from, to) = self.window.at(self.now);
        let ends = [
            ("__from", from.to_string()),
            ("__to", to.to_string()),
            ("__start", self.window.from.to_string()),
            ("__end", self.window.to.to_string()),
        ];
        self.with(ends.map(|(name, end)| Binding::constant(name, &end)))
    }

    /// For a regular expression.
    pub fn pattern(&self, template: &str) -> Result<String, Unbound> {
        self.fill(template, &|binding, _| match &binding.all_value {
            Some(all) => Ok(all.clone()),
            None => Ok(alternatives(&binding.chosen.clone()?)),
        })
    }
}
