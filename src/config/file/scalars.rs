//! Values that may be written in more than one way.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{SeqAccess, Visitor},
};

use crate::model::Value;

/// One text, or a list of them.
#[derive(Default)]
pub struct Texts(pub Vec<String>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(from.deserialize_any(Scalars)?.iter().map(Value::to_string).collect()))
    }
}

/// Tells `"value": null`, which matches a missing value, from no `value` at all.
pub fn even_if_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    match from.deserialize_any(Scalars)?.as_mut_slice() {
        [] => Ok(None),
        [value] => Ok(Some(std::mem::take(value))),
        _ => Err(serde::de::Error::custom("expected one value, not a list")),
    }
}

/// Reads none, one, or a list of texts.
struct Scalars;

impl<'de> Visitor<'de> for Scalars {
    type Value = Vec<Value>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(vec![Value::Missing])
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(vec![flag.to_string().as_str().into()])
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(vec![number.into()])
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(vec![text.into()])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut values = Vec::new();
        while let Some(text) = items.next_element::<String>()? {
            values.push(Value::Text(text.into()));
        }
        Ok(values)
    }
}
