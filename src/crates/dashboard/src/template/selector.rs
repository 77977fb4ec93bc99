//! Puts variables' values into a JSONPath. They go between quotes only, and stay text there.

use lookout_data::Selector;
use serde_json::{Number, Value as Json};

use super::{pieces, references};
use crate::scope::{Scope, Unbound};

impl Scope {
    /// `@.host == '$host'` matches any of the chosen values, as a text or as a number.
    pub fn selector(&self, written: &Selector) -> Result<Selector, Unbound> {
        let text = written.text();
        if references(text).all(|used| self.get(used.name).is_none()) {
            return Ok(written.clone());
        }
        let (mut filled, mut rest) = (String::new(), text);
        // Where the comparison that is being read starts in `filled`.
        let mut start = 0;
        while let Some(open) = rest.find(['\'', '"']) {
            let (before, (literal, after)) = (&rest[..open], split_literal(&rest[open..]));
            if let Some(at) = before.rfind(['?', '(', '&', '|']) {
                start = filled.len() + at + 1;
            }
            filled += before;
            let chosen = match pieces(&literal[1..literal.len() - 1])[..] {
                [("", Some(used)), ("", None)] if used.format.is_none() => self.get(used.name),
                _ => None,
            };
            let joint = [("==", "||"), ("!=", "&&")]
                .into_iter()
                .find(|(is, _)| filled.trim_end().ends_with(is));
            match chosen
                .zip(joint)
                .filter(|_| start < filled.len() && filled[start..].matches(')').count() == 0)
            {
                Some((binding, (_, joint))) => {
                    let comparison = filled.split_off(start);
                    let values = binding
                        .chosen
                        .clone()?
                        .into_iter()
                        .flat_map(|choice| spellings(choice.value));
                    let tests: Vec<String> =
                        values.map(|value| format!("{comparison}{value}")).collect();
                    let nothing = || format!("{comparison}''");
                    filled += &format!(
                        "({})",
                        Some(tests.join(joint))
                            .filter(|any| !any.is_empty())
                            .unwrap_or_else(nothing)
                    );
                }
                None => {
                    let is_ordered = filled.trim_end().trim_end_matches('=').ends_with(['<', '>'])
                        || after.trim_start().starts_with(['<', '>']);
                    let text = self.literal(literal)?;
                    // As a text, 10 would come before 9.
                    let number = text[1..text.len() - 1].parse::<Number>().ok();
                    let number = number.filter(|_| is_ordered && chosen.is_some());
                    filled += &number.map_or(text, |number| number.to_string());
                }
            }
            rest = after;
        }
        Selector::try_from(filled + rest)
            .map_err(|cause| Unbound::Failed(format!("With its variables filled in, {cause}.")))
    }

    fn literal(&self, literal: &str) -> Result<String, Unbound> {
        self.fill(literal, &|binding, format| {
            let value = binding.formatted(&binding.chosen.clone()?, format.unwrap_or("csv"))?;
            let quoted = Json::from(value).to_string();
            let escaped = &quoted[1..quoted.len() - 1];
            Ok(match literal.starts_with('"') {
                true => escaped.into(),
                false => escaped.replace("\\\"", "\"").replace('\'', "\\'"),
            })
        })
    }
}

/// The string that a valid selector goes on with, in its quotes, and what follows it.
fn split_literal(text: &str) -> (&str, &str) {
    let (quote, mut is_escaped) = (text.as_bytes()[0], false);
    let end = text.bytes().skip(1).position(|byte| {
        let ends = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    text.split_at(end.map_or(text.len(), |end| end + 2))
}

/// An option is a text, though the field that it came from may hold a number or a boolean.
fn spellings(value: String) -> impl Iterator<Item = String> {
    let bare = serde_json::from_str::<Json>(&value)
        .ok()
        .filter(|json| json.is_number() || json.is_boolean());
    [Json::from(value)].into_iter().chain(bare).map(|json| json.to_string())
}

#[cfg(test)]
mod tests {
    use lookout_data::Window;
    use serde_json::json;

    use super::*;
    use crate::scope::Binding;

    fn matched(select: &str, values: &[&str]) -> Vec<String> {
        let chosen = Ok(values.iter().map(|value| (*value).into()).collect());
        let scope =
            Scope::new(0, Window::last(1)).with([Binding { chosen, ..Binding::constant("v", "") }]);
        let reply = json!([{"k": "a"}, {"k": 7}, {"k": "x'\"\\] || @.k"}, {"k": "eu-a"}]);
        let selector = scope.selector(&select.to_owned().try_into().unwrap()).unwrap();
        selector.find(&reply).unwrap().iter().map(|found| found.steps[0].to_string()).collect()
    }

    #[test]
    fn a_comparison_matches_each_chosen_value() {
        assert_eq!(matched("$[?@.k == '$v']", &["a", "7"]), ["0", "1"]);
        assert_eq!(matched("$[?@['k'] && @['k']!=\"${v}\"]", &["a", "7"]), ["2", "3"]);
        assert_eq!(matched("$[?@.k == '$v']", &[]), [""; 0]);
        assert_eq!(matched("$[?@.k == 'eu-$v']", &["a"]), ["3"]);
    }

    #[test]
    fn a_number_is_ordered_as_a_number() {
        for select in ["$[?@.k < '$v']", "$[?@.k<='$v']", "$[?'$v' > @.k]"] {
            assert_eq!(matched(select, &["10"]), ["1"], "{select}");
        }
        assert_eq!(matched("$[?@.k < '$v']", &["b"]), ["0"]);
    }

    #[test]
    fn a_value_stays_text() {
        for select in ["$[?@.k == '$v']", "$[?'$v' == @.k]", "$[?\"$v\" == @.k]"] {
            assert_eq!(matched(select, &["x'\"\\] || @.k"]), ["2"], "{select}");
        }
    }
}
