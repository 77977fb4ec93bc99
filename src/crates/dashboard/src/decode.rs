//! Reads JSON into the types of the schema, and says in a writer's words what does not fit.

use std::sync::LazyLock;

use lookout_data::nearest;
use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::Value as Json;

/// The keys and types of the schema, without its prose. `./dev schema` writes the file, since making it
/// here would slow every start.
static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(include_str!("schema/types.json")).unwrap_or_default());

const MAX_UNKNOWN_KEYS: usize = 50;
/// Stands between a place and a cause in the message of [`with_place`].
const AFTER_PLACE: char = '\0';

#[derive(Debug, PartialEq)]
pub struct DecodeError {
    /// Such as `dashboards[0].refresh`. Empty for the whole document.
    pub place: String,
    pub cause: String,
}

/// The value, and the keys that were passed over on the way.
pub fn decode<T: DeserializeOwned + JsonSchema>(
    json: &Json,
) -> (Result<T, DecodeError>, Vec<DecodeError>) {
    let (mut json, mut unknown) = (json.clone(), Vec::new());
    let checked = conform_to::<T>(&mut json, &mut unknown);
    let value = checked.and_then(|()| {
        serde_path_to_error::deserialize(json).map_err(|error| {
            let (path, message) = (error.path().to_string(), error.inner().to_string());
            let (within, cause) = message.split_once(AFTER_PLACE).unwrap_or(("", &message));
            DecodeError { place: join(path.trim_matches('.'), within), cause: cause.into() }
        })
    });
    (value, unknown)
}

/// Without the keys that `T` does not know.
pub fn known_part<T: JsonSchema>(json: &Json) -> Json {
    let mut json = json.clone();
    _ = conform_to::<T>(&mut json, &mut Vec::new());
    json
}

fn conform_to<T: JsonSchema>(
    json: &mut Json,
    unknown: &mut Vec<DecodeError>,
) -> Result<(), DecodeError> {
    conform(json, SCHEMA["$defs"].get(&*T::schema_name()).unwrap_or(&SCHEMA), "", unknown)
}

/// What it refers to, or else itself.
fn defined(schema: &Json) -> &Json {
    let name = schema["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/"));
    name.map_or(schema, |name| &SCHEMA["$defs"][name])
}

/// For a field with `flatten`, within which serde loses track of the place.
pub fn with_place<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    serde_path_to_error::deserialize(from)
        .map_err(|error| Error::custom(format!("{}{AFTER_PLACE}{}", error.path(), error.inner())))
}

/// Keeps a field's reader out of its parent's. Browsers take far longer to compile one large function.
#[inline(never)]
pub fn not_inlined<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
    T::deserialize(from)
}

fn join(parent: &str, key: &str) -> String {
    [parent, key].join(if parent.is_empty() || key.is_empty() { "" } else { "." })
}

/// Takes unknown keys out, and writes numbers as serde wants them. Serde would refuse a wrong type
/// too, but in Rust's words, and it cannot tell which key was meant.
fn conform(
    json: &mut Json,
    schema: &Json,
    place: &str,
    unknown: &mut Vec<DecodeError>,
) -> Result<(), DecodeError> {
    // That is how a key with a type of its own is made optional.
    let (schema, is_optional) = match &schema["anyOf"] {
        choices if choices[1]["type"] == "null" => (defined(&choices[0]), true),
        _ => (defined(schema), false),
    };
    if types(schema).next().is_none() || is_optional && json.is_null() {
        return Ok(());
    }
    let allows = |name: &str| types(schema).any(|allowed| allowed == name);
    let number = json.as_f64();
    let whole = number.filter(|n| n.fract() == 0.0 && (*n >= 0.0 || schema["minimum"] != 0));
    match json {
        Json::Null if allows("null") => {}
        Json::Bool(_) if allows("boolean") => {}
        Json::String(_) if allows("string") => {}
        Json::Number(_) if allows("number") && number.is_some() => *json = number.into(),
        // JSON has one kind of number, so programs may write 12 as `12.0`.
        Json::Number(_) if allows("integer") && whole.is_some() => {
            *json = whole.map(|n| n as i64).into()
        }
        Json::Array(items) if allows("array") => {
            for (index, item) in items.iter_mut().enumerate() {
                conform(item, &schema["items"], &format!("{place}[{index}]"), unknown)?;
            }
        }
        Json::Object(object) if allows("object") => conform_keys(object, schema, place, unknown)?,
        other => {
            let found = match other {
                Json::Array(_) => "a list".into(),
                Json::Object(_) => "an object".into(),
                scalar => scalar.to_string().chars().take(40).collect::<String>(),
            };
            let cause = format!("expected {}, not {found}", expected(schema));
            return Err(DecodeError { place: place.into(), cause });
        }
    }
    Ok(())
}

fn conform_keys(
    object: &mut serde_json::Map<String, Json>,
    schema: &Json,
    place: &str,
    unknown: &mut Vec<DecodeError>,
) -> Result<(), DecodeError> {
    let properties = &schema["properties"];
    if let Some(known) = properties.as_object() {
        let room = MAX_UNKNOWN_KEYS - unknown.len();
        for key in object.keys().filter(|key| !known.contains_key(*key)).take(room) {
            let meant = nearest(key, known.keys().map(String::as_str));
            let hint = meant.map(|meant| format!("; the nearest known one is \"{meant}\""));
            let cause = format!("unknown key \"{key}\"{}", hint.unwrap_or_default());
            unknown.push(DecodeError { place: join(place, key), cause });
        }
        object.retain(|key, _| known.contains_key(key));
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
    if let Some(key) = required.find(|key| !object.contains_key(*key)) {
        let cause =
            format!("this key is missing; it should be {}", expected(defined(&properties[key])));
        return Err(DecodeError { place: join(place, key), cause });
    }
    object.iter_mut().try_for_each(|(key, value)| {
        let own = properties.get(key).unwrap_or(&schema["additionalProperties"]);
        conform(value, own, &join(place, key), unknown)
    })
}

fn types(schema: &Json) -> impl Iterator<Item = &str> {
    let listed = &schema["type"];
    listed
        .as_array()
        .map_or(std::slice::from_ref(listed), Vec::as_slice)
        .iter()
        .filter_map(Json::as_str)
}

fn expected(schema: &Json) -> &'static str {
    match types(schema).next() {
        Some("string") => "text in quotes",
        Some("integer") if schema["minimum"] == 0 => "a whole number from 0 up",
        Some("integer") => "a whole number",
        Some("number") => "a number",
        Some("boolean") => "true or false",
        Some("array") => "a list",
        _ => "an object",
    }
}
