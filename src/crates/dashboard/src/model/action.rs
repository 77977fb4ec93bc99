//! A button that sends a request, and how what the user types gets into that request.

use lookout_data::{Frame, Millis, Value, fill_braces, keyword, percent_encode, placeholders};
use macro_rules_attribute::apply;
use serde_json::Value as Json;

use super::source::Source;
use crate::{
    scope::{Scope, Unbound},
    template::for_each_text,
};

#[apply(keyword)]
pub enum ActionMethod {
    #[strum(serialize = "GET")]
    Get,
    #[strum(serialize = "POST")]
    Post,
    #[strum(serialize = "PUT")]
    Put,
    #[strum(serialize = "PATCH")]
    Patch,
    #[strum(serialize = "DELETE")]
    Delete,
}

#[apply(keyword)]
pub enum ActionFieldKind {
    Text,
    Number,
    Checkbox,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub id: String,
    pub title: String,
    pub source: Source,
    pub method: ActionMethod,
    /// Here and in the body's texts, `{{id}}` stands for the value of a field, and `$name` for a
    /// variable's.
    pub path: String,
    pub body: Option<Json>,
    /// The question to ask first.
    pub confirm: Option<String>,
    pub fields: Vec<ActionField>,
    /// The cells of the row that it is for, which fill the placeholders that no field does.
    pub row: Vec<(String, Json)>,
    /// The key prefixes that its success makes stale.
    pub invalidates: Vec<String>,
    /// How long it may wait in the outbox and still be sent without asking.
    pub max_age: Millis,
    /// How long the server may take, where the config says.
    pub timeout: Option<Millis>,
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
    pub fn fill(
        &self,
        typed: &[String],
        scope: &Scope,
    ) -> Result<(String, Option<String>), String> {
        let mut values = Vec::new();
        for (field, text) in self.fields.iter().zip(typed) {
            values.push((field.id.as_str(), field.read(text)?));
        }
        values.extend(self.row.iter().map(|(name, cell)| (name.as_str(), cell.clone())));
        let value = |name: &str| values.iter().find(|(id, _)| *id == name).map(|(_, value)| value);
        let text = |name: &str| value(name).map(text_of);
        let encoded = |name: &str| text(name).map(|text| percent_encode(&text));
        let path = fill_both(&self.path, &encoded, &|rest| scope.address(rest))?;
        if stray_segments(&path) > stray_segments(&self.path) {
            return Err("A value that is part of the address cannot be empty or only dots.".into());
        }
        let mut fault = None;
        let body = self.body.clone().map(|mut body| {
            for_each_text(&mut body, &mut |template| {
                let whole = template.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
                // A placeholder that is the whole text keeps the type of its field.
                whole.and_then(|name| value(name.trim())).cloned().unwrap_or_else(|| {
                    let filled = fill_both(template, &text, &|rest| scope.value(rest));
                    filled.map_err(|cause| fault = Some(cause)).unwrap_or_default().into()
                })
            });
            body.to_string()
        });
        fault.map_or(Ok((path, body)), Err)
    }

    /// The names in the placeholders of the path and the body that are no fields of its form.
    pub fn open_placeholders(&self) -> Vec<String> {
        let mut names = placeholders(&self.path);
        for_each_text(&mut self.body.clone().unwrap_or_default(), &mut |template| {
            names.extend(placeholders(template));
            Json::Null
        });
        names.retain(|name| self.fields.iter().all(|field| field.id != *name));
        names
    }

    /// With the cells of one row of a table, or why that row cannot have it.
    pub fn for_row(&self, frame: &Frame, row: usize) -> Result<Self, String> {
        let mut own = Self { title: frame.fill(&self.title, row), ..self.clone() };
        for name in self.open_placeholders() {
            let cell = frame.cell(&name, row).filter(|cell| *cell != Value::Missing);
            own.row.push((
                name.clone(),
                cell.ok_or_else(|| format!("This row has no {name}."))?.into(),
            ));
        }
        let texts = self.confirm.iter().chain(self.fields.iter().map(|field| &field.default));
        let named = texts.flat_map(|text| placeholders(text));
        own.row
            .extend(named.filter_map(|name| Some((name.clone(), frame.cell(&name, row)?.into()))));
        Ok(own)
    }

    /// A question or a default, with the row's cells and, by `with_variables`, the rest filled in.
    pub fn text(
        &self,
        template: &str,
        with_variables: &dyn Fn(&str) -> Result<String, Unbound>,
    ) -> String {
        let cell = |name: &str| {
            self.row.iter().find(|(own, _)| own == name).map(|(_, cell)| text_of(cell))
        };
        fill_both(template, &cell, with_variables).unwrap_or_default()
    }
}

impl ActionField {
    fn read(&self, text: &str) -> Result<Json, String> {
        match self.kind {
            ActionFieldKind::Checkbox => Ok((text == "true").into()),
            _ if text.trim().is_empty() && self.optional => Ok(Json::Null),
            _ if text.trim().is_empty() => Err(format!("{} needs a value.", self.title)),
            ActionFieldKind::Text => Ok(text.into()),
            ActionFieldKind::Number => {
                number(text.trim()).ok_or_else(|| format!("{} needs a number.", self.title))
            }
        }
    }
}

/// Respelt as JSON wants it, and never by way of a float, so that a long id keeps its digits.
fn number(typed: &str) -> Option<Json> {
    let unsigned = typed.strip_prefix(['+', '-']).unwrap_or(typed);
    unsigned.strip_prefix('.').unwrap_or(unsigned).chars().next().filter(char::is_ascii_digit)?;
    let digits = unsigned.strip_suffix('.').unwrap_or(unsigned).trim_start_matches('0');
    let sign = if typed.starts_with('-') { "-" } else { "" };
    let zero = if digits.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "0" };
    format!("{sign}{zero}{digits}").parse().ok().map(Json::Number)
}

/// Fills in fields and variables in one pass, so that neither's value is read as the other.
fn fill_both(
    mut template: &str,
    field: &dyn Fn(&str) -> Option<String>,
    with_variables: &dyn Fn(&str) -> Result<String, Unbound>,
) -> Result<String, String> {
    let mut filled = String::new();
    while !template.is_empty() {
        let start = template.find("{{").unwrap_or(template.len());
        let end = template[start..].find("}}").map_or(template.len(), |end| start + end + 2);
        filled += &with_variables(&template[..start]).map_err(|cause| cause.to_string())?;
        filled += &fill_braces(&template[start..end], &mut |name| field(name));
        template = &template[end..];
    }
    Ok(filled)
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

#[cfg(test)]
mod tests {
    use lookout_data::Window;
    use serde_json::json;

    use super::*;
    use crate::scope::Binding;

    fn fill(path: &str, kind: ActionFieldKind, typed: &str) -> Result<(String, String), String> {
        fill_with(path, json!(["{{x}}", { "note": "is {{ x }} {{other}}" }]), kind, typed)
    }

    fn fill_with(
        path: &str,
        body: Json,
        kind: ActionFieldKind,
        typed: &str,
    ) -> Result<(String, String), String> {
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
            method: ActionMethod::Post,
            path: path.into(),
            body: Some(body),
            confirm: None,
            fields: vec![field],
            row: Vec::new(),
            invalidates: Vec::new(),
            max_age: Action::DEFAULT_MAX_AGE,
            timeout: None,
        };
        let variables = [Binding::constant("env", "eu/{{x}}"), Binding::constant("none", "")];
        let scope = Scope::new(0, Window::last(1)).with(variables);
        action.fill(&[typed.into()], &scope).map(|(path, body)| (path, body.unwrap()))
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
    fn a_variable_gives_its_value_and_no_value_is_filled_in_again() {
        let body = json!({ "$set": ["$env", "${env}:{{x}}", "$5 $other"] });
        let (path, body) = fill_with("$env/{{x}}", body, ActionFieldKind::Text, "$env").unwrap();
        assert_eq!(path, "eu%2F%7B%7Bx%7D%7D/%24env");
        assert_eq!(body, r#"{"$set":["eu/{{x}}","eu/{{x}}:$env","$5 $other"]}"#);
        assert!(fill("jobs/$none/stop", ActionFieldKind::Text, "a").is_err());
    }

    #[test]
    fn a_number_is_sent_with_the_digits_that_were_typed() {
        let sent = |typed| fill_with("{{x}}", json!("{{x}}"), ActionFieldKind::Number, typed);
        for (typed, number) in [
            ("0042", "42"),
            (" +012345678901234567891 ", "12345678901234567891"),
            ("-00.10", "-0.10"),
            ("000", "0"),
            ("5.", "5"),
            (".1234567890123456789012", "0.1234567890123456789012"),
        ] {
            assert_eq!(sent(typed), Ok((number.into(), number.into())));
        }
        for typed in ["1,5", "1 000", "+-1", ".", "-", "e5", "0x10", "NaN", "true"] {
            assert_eq!(sent(typed), Err("X needs a number.".into()), "{typed}");
        }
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
