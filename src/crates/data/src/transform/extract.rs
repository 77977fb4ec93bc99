//! New columns from a column of texts: the keys of JSON or of `key=value` pairs, or a pattern's named groups.

use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{
    combined::MAX_CELLS,
    settings::{Settings, SettingsError, TextFormat},
    step::{Built, Context, Step, each_frame},
};
use crate::{
    frame::{Column, ColumnKind, Frame},
    pattern::Pattern,
    value::{Value, field_at},
};

struct Extract {
    from: String,
    format: Option<TextFormat>,
    pattern: Option<Pattern>,
    /// A path in the JSON, and the name of its column.
    paths: IndexMap<String, String>,
    replaces: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Extract {
        from: settings.by.clone().ok_or(SettingsError::Needs("by"))?,
        format: settings.format,
        pattern: settings.pattern()?,
        paths: settings.names.clone().unwrap_or_default(),
        replaces: settings.replace,
    }))
}

impl Step for Extract {
    fn apply(&self, frames: Vec<Frame>, context: &mut Context) -> Vec<Frame> {
        each_frame(frames, |frame| self.extend(frame, context.notes))
    }

    fn needed_columns(&self) -> Vec<&String> {
        vec![&self.from]
    }
}

impl Extract {
    fn extend(&self, frame: &mut Frame, notes: &mut Vec<String>) {
        let Some(source) = frame.columns.iter().find(|it| it.is_called(&self.from)).cloned() else {
            return;
        };
        let (rows, mut found, mut is_cut) = (source.len(), IndexMap::new(), false);
        for (row, cell) in source.cells().enumerate() {
            for (name, value) in self.fields_in(&cell.to_string()) {
                if found.len() < MAX_CELLS / rows || found.contains_key(&name) {
                    found.entry(name).or_insert_with(|| vec![Value::Missing; rows])[row] = value;
                } else {
                    is_cut = true;
                }
            }
        }
        notes.extend(
            is_cut.then(|| format!("Some fields are left out; the limit is {MAX_CELLS} cells.")),
        );
        frame.columns.retain(|column| !self.replaces || column.kind == ColumnKind::Time);
        for (name, cells) in found {
            let numbered = (1..).map(|count| format!("{name} {count}"));
            let name =
                [name.clone()].into_iter().chain(numbered).find(|it| frame.column(it).is_none());
            let kind = match cells.iter().find(|cell| **cell != Value::Missing) {
                Some(Value::Number(_) | Value::Digits(_)) => ColumnKind::Number,
                Some(Value::Bool(_)) => ColumnKind::Boolean,
                _ => ColumnKind::Text,
            };
            let mut column = Column::new(&name.unwrap_or_default(), kind, cells);
            column.query = source.query.clone();
            frame.columns.push(column);
        }
    }

    fn fields_in(&self, text: &str) -> Vec<(String, Value)> {
        if let Some(pattern) = &self.pattern {
            let groups = pattern.find(text).into_iter().flat_map(|found| found.named);
            return groups.map(|(name, text)| (name, text.as_str().into())).collect();
        }
        match (self.format, text.parse::<Json>()) {
            (Some(TextFormat::Pairs), _) | (None, Err(_)) => pairs(text),
            (_, Err(_)) => Vec::new(),
            (_, Ok(json)) if self.paths.is_empty() => {
                let entries = json.as_object().into_iter().flatten();
                entries.map(|(key, value)| (key.clone(), value.into())).collect()
            }
            (_, Ok(json)) => {
                let cell = |path| field_at(&json, path).map(Value::from).unwrap_or_default();
                self.paths.iter().map(|(path, name)| (name.clone(), cell(path))).collect()
            }
        }
    }
}

/// Such as `a=1 b: "x y"`, or the labels in `up{a="1", b="2"}`.
fn pairs(text: &str) -> Vec<(String, Value)> {
    let (mut pairs, mut key, mut word, mut quote) = (Vec::new(), None, String::new(), None);
    let mut characters = text.chars().chain([' ']);
    while let Some(c) = characters.next() {
        let ends_word = match (c, quote) {
            ('\\', _) => {
                word.extend(characters.next());
                continue;
            }
            ('"' | '\'', None) if word.is_empty() => {
                quote = Some(c);
                continue;
            }
            ('=' | ':', None) if key.is_none() => {
                key = Some(std::mem::take(&mut word)).filter(|key| !key.is_empty());
                // A space may follow a colon, but after `=` it ends an empty value.
                if c == ':' && characters.clone().next() == Some(' ') {
                    characters.next();
                }
                continue;
            }
            (_, Some(closer)) => c == closer,
            _ => c.is_whitespace() || ",;&{}".contains(c),
        };
        if !ends_word {
            word.push(c);
        } else if quote.take().is_none() {
            let value = Value::from(std::mem::take(&mut word).as_str());
            pairs.extend(key.take().map(|key| (key, value)));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_read_as_logs_and_selectors_write_them() {
        for (text, expected) in [
            (
                r#"at=12:30 level=warn empty= msg="it \"broke\", again" word"#,
                r#"at=12:30|level=warn|empty=|msg=it "broke", again"#,
            ),
            (r#"up{job="a b", é='c'}"#, "job=a b|é=c"),
            ("user: ann; tries: 3&x=don't", "user=ann|tries=3|x=don't"),
            (r#"= a="open"#, ""),
        ] {
            let found = pairs(text).into_iter().map(|(key, value)| format!("{key}={value}"));
            assert_eq!(Vec::from_iter(found).join("|"), expected);
        }
    }
}
