//! A button that sends a request, and how what the user types gets into that request.

use serde_json::Value as Json;

use super::{Millis, Source, keyword, labels::fill_braces, percent_encode};

keyword! {
    pub enum Method {
        Get = "GET",
        Post = "POST",
        Put = "PUT",
        Patch = "PATCH",
        Delete = "DELETE",
    }
}

keyword! {
    pub enum ActionFieldKind {
        Text = "text",
        Number = "number",
        Checkbox = "checkbox",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub id: String,
    pub title: String,
    pub source: Source,
    pub method: Method,
    /// Here and in the body's texts, `{{id}}` stands for the value of a field.
    pub path: String,
    pub body: Option<Json>,
    /// The question to ask first.
    pub confirm: Option<String>,
    pub fields: Vec<ActionField>,
    /// The key prefixes that its success makes stale.
    pub invalidates: Vec<String>,
    /// How long it may wait in the outbox and still be sent without asking.
    pub max_age: Millis,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ActionField {
    pub id: String,
    pub title: String,
    pub kind: ActionFieldKind,
    pub default: String,
    /// If there are any, the value is one of them.
    pub options: Vec<String>,
    pub optional: bool,
}

impl Action {
    pub const DEFAULT_MAX_AGE: Millis = 15 * 60_000;

    /// The path and the body, given the text of each field in order.
    pub fn fill(&self, typed: &[String]) -> Result<(String, Option<String>), String> {
        let mut values = Vec::new();
        for (field, text) in self.fields.iter().zip(typed) {
            values.push((field.id.as_str(), field.read(text)?));
        }
        let value = |name: &str| values.iter().find(|(id, _)| *id == name).map(|(_, value)| value);
        let path =
            fill_braces(&self.path, &mut |name| Some(percent_encode(&text_of(value(name)?))));
        if stray_segments(&path) > stray_segments(&self.path) {
            return Err("A value that is part of the address cannot be empty or only dots.".into());
        }
        let body = self.body.clone().map(|mut body| {
            for_each_text(&mut body, &mut |template| {
                let whole = template.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
                // A placeholder that is the whole text keeps the type of its field.
                whole.and_then(|name| value(name.trim())).cloned().unwrap_or_else(|| {
                    fill_braces(template, &mut |name| value(name).map(text_of)).into()
                })
            });
            body.to_string()
        });
        Ok((path, body))
    }

    /// The names in the placeholders of the path and the body.
    pub fn placeholders(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut note = |template: &str| {
            Json::from(fill_braces(template, &mut |name| {
                names.push(name.to_owned());
                None
            }))
        };
        note(&self.path);
        for_each_text(&mut self.body.clone().unwrap_or_default(), &mut note);
        names
    }
}

impl ActionField {
    fn read(&self, text: &str) -> Result<Json, String> {
        match self.kind {
            ActionFieldKind::Checkbox => Ok((text == "true").into()),
            _ if text.trim().is_empty() && self.optional => Ok(Json::Null),
            _ if text.trim().is_empty() => Err(format!("{} needs a value.", self.title)),
            ActionFieldKind::Text => Ok(text.into()),
            // As written if JSON allows that, so that a long id keeps its digits.
            ActionFieldKind::Number => (serde_json::from_str(text).ok().filter(Json::is_number))
                .or_else(|| text.trim().parse::<f64>().ok().map(Json::from).filter(Json::is_number))
                .ok_or_else(|| format!("{} needs a number.", self.title)),
        }
    }
}

fn text_of(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Null => String::new(),
        other => other.to_string(),
    }
}

/// Segments that would turn a path into that of its parent. Encoding does not disarm them.
fn stray_segments(path: &str) -> usize {
    let segments = path.split('?').next().unwrap_or_default().split('/');
    segments.filter(|segment| matches!(*segment, "" | "." | "..")).count()
}

fn for_each_text(json: &mut Json, replace: &mut dyn FnMut(&str) -> Json) {
    match json {
        Json::String(text) => *json = replace(text),
        Json::Array(items) => items.iter_mut().for_each(|item| for_each_text(item, replace)),
        Json::Object(object) => object.values_mut().for_each(|item| for_each_text(item, replace)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fill(path: &str, kind: ActionFieldKind, typed: &str) -> Result<(String, String), String> {
        let field = ActionField {
            id: "x".into(),
            title: "X".into(),
            kind,
            default: String::new(),
            options: Vec::new(),
            optional: false,
        };
        let action = Action {
            id: "a".into(),
            title: "A".into(),
            source: Source::json("api", "http://h/"),
            method: Method::Post,
            path: path.into(),
            body: Some(json!(["{{x}}", { "note": "is {{ x }} {{other}}" }])),
            confirm: None,
            fields: vec![field],
            invalidates: Vec::new(),
            max_age: Action::DEFAULT_MAX_AGE,
        };
        action.fill(&[typed.into()]).map(|(path, body)| (path, body.unwrap()))
    }

    #[test]
    fn typed_text_stays_text_in_the_path_and_in_the_body() {
        let typed = r#"a/b?c="{{x}}"#;
        let (path, body) = fill("jobs/{{x}}/stop", ActionFieldKind::Text, typed).unwrap();
        assert_eq!(path, "jobs/a%2Fb%3Fc%3D%22%7B%7Bx%7D%7D/stop");
        let note = format!("is {typed} {{{{other}}}}");
        assert_eq!(body, json!([typed, { "note": note }]).to_string());
    }

    #[test]
    fn a_value_cannot_climb_the_path() {
        for typed in [".", ".."] {
            assert!(fill("jobs/{{x}}/stop", ActionFieldKind::Text, typed).is_err());
            assert!(fill("jobs/?name={{x}}", ActionFieldKind::Text, typed).is_ok());
        }
    }

    #[test]
    fn a_whole_placeholder_keeps_its_type_and_its_digits() {
        let body = |kind, typed| fill("", kind, typed).map(|(_, body)| body);
        assert!(
            body(ActionFieldKind::Number, "9007199254740993")
                .unwrap()
                .starts_with("[9007199254740993,")
        );
        assert!(body(ActionFieldKind::Number, ".5").unwrap().starts_with("[0.5,"));
        assert!(body(ActionFieldKind::Checkbox, "").unwrap().starts_with("[false,"));
        assert_eq!(body(ActionFieldKind::Number, "inf"), Err("X needs a number.".into()));
        assert_eq!(body(ActionFieldKind::Text, " "), Err("X needs a value.".into()));
    }
}
