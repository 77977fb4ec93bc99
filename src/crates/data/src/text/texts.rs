//! A setting that may be written as one value or as a list.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::value::Value;

/// One text, or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Json")]
#[schemars(extend("type" = ["string", "number", "boolean", "null", "array"], "items" = { "type": "string" }))]
pub struct Texts(pub Vec<String>);

impl TryFrom<Json> for Texts {
    type Error = serde_json::Error;

    fn try_from(json: Json) -> Result<Self, Self::Error> {
        match json {
            Json::Array(_) | Json::Object(_) => serde_json::from_value(json).map(Self),
            scalar => Ok(Self(vec![Value::from(&scalar).to_string()])),
        }
    }
}
