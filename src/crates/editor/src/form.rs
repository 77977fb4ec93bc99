//! Derives forms from the config's JSON Schema, so that a new key needs no second description.

use lookout_dashboard::written::{items, text};
use serde_json::Value as Json;

/// In a long form these come first, in this order. The others are under "More options".
const MAIN_KEYS: &str = "title name type label url source path query text \
    refresh time timezone reduce unit decimals min max sparkline draw stack options multi all default method body confirm \
    by columns regex names conditions values rows operator mode color thresholds mappings buckets legend description";
/// A query has keys of the same names, and few of them are often needed.
const MAIN_QUERY_KEYS: &str = "source path event select expr filter legend";
/// With no more keys than this, all come first.
const SHORT_FORM: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Control<'a> {
    Text,
    /// One text, or a list of them.
    Lines,
    Number,
    /// Off unless it is set.
    Checkbox,
    Choice(Vec<&'a Json>),
    /// Any JSON.
    Any,
    /// With the schema of an item.
    List(&'a Json),
    /// With the schema of a value.
    Map(&'a Json),
    /// An object with known keys.
    Group,
}

#[derive(Debug, PartialEq)]
pub struct Field<'a> {
    pub key: &'a str,
    pub schema: &'a Json,
    pub is_required: bool,
    pub is_main: bool,
}

fn allows(schema: &Json, kind: &str) -> bool {
    schema["type"] == kind || items(&schema["type"]).iter().any(|own| own == kind)
}

/// A value that does not fit its schema is edited as JSON, and so is not lost.
pub fn control<'a>(schema: &'a Json, value: &Json) -> Control<'a> {
    let is_scalar = !value.is_array() && !value.is_object();
    let is = |kind| allows(schema, kind);
    match () {
        _ if is("string") && is("array") && !value.is_object() => Control::Lines,
        _ if is("string") && (is("boolean") || is("number")) => Control::Any,
        _ if schema["enum"].is_array() && is_scalar => {
            Control::Choice(items(&schema["enum"]).iter().filter(|it| !it.is_null()).collect())
        }
        _ if is("boolean") && is("null") && is_scalar => {
            Control::Choice(vec![&Json::Bool(true), &Json::Bool(false)])
        }
        _ if is("boolean") && is_scalar => Control::Checkbox,
        _ if is("string") && is_scalar => Control::Text,
        _ if (is("number") || is("integer")) && is_scalar => Control::Number,
        _ if is("array") && (value.is_array() || value.is_null()) => {
            Control::List(&schema["items"])
        }
        _ if !is("object") || !(value.is_object() || value.is_null()) => Control::Any,
        _ if schema["properties"].is_object() => Control::Group,
        _ => Control::Map(&schema["additionalProperties"]),
    }
}

/// Of a key that takes a text or an object, the schema of one of the two.
pub fn alternative<'a>(schema: &'a Json, kind: &str) -> Option<&'a Json> {
    items(&schema["anyOf"])
        .iter()
        .find_map(|each| if allows(each, kind) { Some(each) } else { alternative(each, kind) })
}

/// Whether a key is meant for a panel, source, variable or transformation of this type.
pub fn is_for(schema: &Json, kind: &str) -> bool {
    schema["x-for"]
        .as_str()
        .is_none_or(|kinds| kinds.split(' ').any(|own| own.eq_ignore_ascii_case(kind)))
}

/// The keys that suit `kind`, and any other that `value` has.
pub fn fields<'a>(schema: &'a Json, value: &Json, kind: &str) -> Vec<Field<'a>> {
    let all = schema["properties"].as_object().into_iter().flatten();
    let is_short = all.clone().count() <= SHORT_FORM;
    let main_keys =
        if schema["properties"]["expr"].is_object() { MAIN_QUERY_KEYS } else { MAIN_KEYS };
    let rank = |key: &str| main_keys.split(' ').position(|main| main == key);
    let offered = all.filter(|(key, own)| is_for(own, kind) || !value[key].is_null());
    let mut fields = Vec::from_iter(offered.map(|(key, own)| {
        let is_required = items(&schema["required"]).iter().any(|required| required == key);
        Field {
            key,
            schema: own,
            is_required,
            is_main: is_required || (is_for(own, kind) && (is_short || rank(key).is_some())),
        }
    }));
    if !is_short {
        lookout_data::sort_by(&mut fields, |a, b| {
            rank(a.key).unwrap_or(usize::MAX).cmp(&rank(b.key).unwrap_or(usize::MAX))
        });
    }
    fields
}

/// A key or a keyword as a label.
pub fn label(key: &str) -> String {
    let words = match key {
        "expr" => "PromQL",
        "select" => "Selector",
        "url" => "Address",
        "timezone" => "Time zone",
        "timeseries" => "Time series",
        "bargauge" => "Bar gauge",
        "barchart" => "Bar chart",
        "piechart" => "Pie chart",
        "alertlist" => "Alert list",
        "dashlist" => "Dashboard list",
        "state-timeline" => "State timeline",
        "json" => "JSON",
        "sse" => "Server-sent events",
        "websocket" => "WebSocket",
        "w" => "Width",
        "h" => "Height",
        "true" => "Yes",
        "false" => "No",
        other => other,
    };
    let words = words.replace("_url", " address").replace('_', " ").replace("color", "colour");
    capitalised(&words)
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Without the type of source that it begins with, since the form is for that type already.
pub fn help(schema: &Json) -> String {
    let all = text(&schema["description"]).replace('\n', " ");
    let own = ["JSON: ", "Prometheus: ", "Loki: ", "Streams: ", "Alertmanager: ", "WebSocket: "]
        .iter()
        .find_map(|start| all.strip_prefix(start));
    own.map_or(all.clone(), capitalised)
}

/// How a value is written in its control.
pub fn typed_form(control: &Control, value: Option<&Json>) -> String {
    let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    match (control, value) {
        (_, None) => String::new(),
        (Control::Any, Some(Json::String(text))) if matches!(read(control, text), Ok(Some(Json::String(same))) if same == *text) => {
            text.clone()
        }
        (Control::Any, Some(value)) => format!("{value:#}"),
        (_, Some(Json::Null)) => String::new(),
        (_, Some(Json::Array(lines))) => Vec::from_iter(lines.iter().map(plain)).join("\n"),
        (_, Some(value)) => plain(value),
    }
}

/// What a typed text stands for. An empty one stands for no value.
pub fn read(control: &Control, typed: &str) -> Result<Option<Json>, String> {
    if typed.is_empty() || (*control != Control::Text && typed.trim().is_empty()) {
        return Ok(None);
    }
    Ok(Some(match control {
        Control::Number => {
            let number = typed.trim().parse::<f64>().ok().filter(|number| number.is_finite());
            let number = number.ok_or("Enter a number, such as 12 or 0.5.")?;
            if number.fract() == 0.0 && number.abs() < 1e15 {
                (number as i64).into()
            } else {
                number.into()
            }
        }
        Control::Lines => typed.lines().map(str::trim).filter(|line| !line.is_empty()).collect(),
        Control::Any => match serde_json::from_str(typed) {
            Ok(json) => json,
            Err(error)
                if typed.trim_start().starts_with(['{', '[']) && !typed.starts_with("{{") =>
            {
                return Err(format!(
                    "This is not valid JSON: {}, at line {}.",
                    lookout_data::syntax_cause(typed, &error),
                    error.line()
                ));
            }
            Err(_) => typed.into(),
        },
        _ => typed.into(),
    }))
}
