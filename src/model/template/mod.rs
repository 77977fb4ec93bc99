//! Puts variables' values into texts, escaped for the place where they land.

mod promql;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use super::{Binding, Choice, Millis, Scope, Unbound, percent_encode, rfc_3339};
pub use promql::Filled;

/// `$name`, `${name}`, `${name:format}`, `[[name]]` or `[[name:format]]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference<'a> {
    pub name: &'a str,
    pub format: Option<&'a str>,
    written: &'a str,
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

impl Binding {
    /// The values as `${name:format}` writes them.
    fn formatted(&self, chosen: &[Choice], format: &str) -> Result<String, Unbound> {
        let values = |separator| joined(chosen, separator, &|choice| choice.value.clone());
        let quoted = |quote: &str| {
            joined(chosen, ",", &|choice| {
                format!("{quote}{}{quote}", escape(&choice.value, &format!("\\{quote}")))
            })
        };
        let unknown =
            || Unbound::Failed(format!("${{{}:{format}}} names an unknown format.", self.name));
        let time = || values(",").parse::<Millis>().map_err(|_| unknown());
        Ok(match format {
            "text" if self.is_all => "All".into(),
            "text" => joined(chosen, " + ", &|choice| choice.text.clone()),
            "raw" | "csv" => values(","),
            "pipe" => values("|"),
            "regex" => alternatives(chosen),
            "glob" if chosen.len() > 1 => format!("{{{}}}", values(",")),
            "glob" | "value" => values(","),
            "singlequote" => quoted("'"),
            "doublequote" => quoted("\""),
            "json" if self.is_pattern => format!("[{}]", quoted("\"")),
            "json" => quoted("\""),
            "percentencode" | "uriencode" => percent_encode(&values(",")),
            "queryparam" => joined(chosen, "&", &|choice| {
                format!("var-{}={}", self.name, percent_encode(&choice.value))
            }),
            "date:seconds" => (time()? / 1_000).to_string(),
            "date" | "date:iso" => rfc_3339(time()?),
            _ => return Err(unknown()),
        })
    }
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
                (Some("queryparam" | "percentencode" | "uriencode"), _) => Ok(text),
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
        let (from, to) = self.window.at(self.now);
        let ends = [
            ("__from", from.to_string()),
            ("__to", to.to_string()),
            ("__start", self.window.from.to_string()),
            ("__end", self.window.to.to_string()),
        ];
        self.with(ends.map(|(name, end)| Binding::constant(name, &end))).address(template)
    }

    /// For a regular expression.
    pub fn pattern(&self, template: &str) -> Result<String, Unbound> {
        self.fill(template, &|binding, _| match &binding.all_value {
            Some(all) => Ok(all.clone()),
            None => Ok(alternatives(&binding.chosen.clone()?)),
        })
    }
}
