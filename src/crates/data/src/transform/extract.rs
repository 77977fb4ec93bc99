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

/// Whoever writes the texts decides how many there are.
const MAX_FIELDS: usize = 200;

struct Extract {
    from: String,
    format: Option<TextFormat>,
    pattern: Option<Pattern>,
    /// A path in the JSON, and the name of its column.
    paths: IndexMap<String, String>,
    /// Stands for a path that a text lacks.
    absent: Value,
    replaces: bool,
    replaces_time: bool,
}

pub(super) fn build(settings: &Settings) -> Built {
    Ok(Rc::new(Extract {
        from: settings.by.clone().ok_or(SettingsError::Needs("by"))?,
        format: settings.format,
        pattern: settings.pattern()?,
        paths: settings.names.clone().unwrap_or_default(),
        absent: settings.fill.0.first().map(|text| text.as_str().into()).unwrap_or_default(),
        replaces: settings.replace,
        replaces_time: settings.all,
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
        let most = MAX_FIELDS.min(MAX_CELLS / rows.max(1));
        for (row, cell) in source.cells().enumerate() {
            for (name, value) in self.fields_in(&cell.to_string()) {
                if found.len() < most || found.contains_key(&name) {
                    found.entry(name).or_insert_with(|| vec![Value::Missing; rows])[row] = value;
                } else {
                    is_cut = true;
                }
            }
        }
        notes.extend(is_cut.then(|| format!("Some fields are left out; the limit is {most}.")));
        frame.columns.retain(|column| {
            !self.replaces || column.kind == ColumnKind::Time && !self.replaces_time
        });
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
                let found = |path| field_at(&json, path).filter(|found| !found.is_null());
                let cell = |path| found(path).map_or(self.absent.clone(), Value::from);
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
    fn a_text_with_thousands_of_keys_gives_the_first_and_says_so() {
        let text = String::from_iter((0..5_000).map(|n| format!("k{n}=1 ")));
        let frame = Frame::from(vec![Column::inferred("Line", vec![text.as_str().into()])]);
        let (step, mut notes) =
            (build(&Settings { by: Some("Line".into()), ..Settings::default() }), Vec::new());
        let frames =
            step.unwrap().apply(vec![frame], &mut Context { offset: &|_| 0, notes: &mut notes });
        assert_eq!((frames[0].columns.len(), notes.len()), (1 + MAX_FIELDS, 1));
    }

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
