//! Reads parsed JSON into typed values, and names the place of whatever does not fit.
//!
//! It hands a struct its fields as a sequence, so the half of each derived `Deserialize` that
//! matches keys is never compiled in, which keeps the download small. It also
//! sees which keys a struct knows, and so can report those that it does not.

use std::{cell::RefCell, fmt};

use serde::{
    de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor, value::StrDeserializer},
    forward_to_deserialize_any,
};
use serde_json::Value as Json;

use super::nearest;

const MAX_UNKNOWN_KEYS: usize = 50;
/// A field of this name is read from the keys of the object that holds it, as `flatten` would.
const FLATTENED: &str = "*";

/// Something in the JSON that does not fit the type.
#[derive(Debug, PartialEq)]
pub struct Misfit {
    /// Such as `dashboards[0].refresh`. Empty for the whole document.
    pub place: String,
    pub cause: String,
}

/// Any JSON, with every digit and the order of its keys.
#[derive(serde::Deserialize)]
#[cfg_attr(all(test, not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
pub struct Verbatim(
    #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "Json"))] String,
);

impl Verbatim {
    pub fn json(self) -> Json {
        serde_json::from_str(&self.0).unwrap_or_default()
    }

    /// As it is written, but a text without its quotes.
    pub fn text(self) -> String {
        match self.json() {
            Json::String(text) => text,
            other => other.to_string(),
        }
    }
}

/// What cannot be read gives nothing. Unknown keys are ignored.
pub fn decode_text<T: DeserializeOwned>(text: &str) -> Option<T> {
    decode(&serde_json::from_str(text).ok()?).0.ok()
}

/// The value, and the keys that were passed over on the way.
pub fn decode<T: DeserializeOwned>(json: &Json) -> (Result<T, Misfit>, Vec<Misfit>) {
    let unknown = RefCell::default();
    let node = Node { json: Some(json), step: Step::Root, parent: None, unknown: &unknown };
    (T::deserialize(&node).map_err(|error| *error.0), unknown.take())
}

#[derive(Debug)]
struct Error(Box<Misfit>);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.cause)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Misfit { place: String::new(), cause: cause.to_string() }.into())
    }
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    /// Into a flattened field, past the keys that its holder knows.
    Beside(&'static [&'static str]),
    Key(&'a str),
    Index(usize),
}

/// One value, or the lack of one, and the way to it.
#[derive(Clone, Copy)]
struct Node<'a> {
    json: Option<&'a Json>,
    step: Step<'a>,
    parent: Option<&'a Node<'a>>,
    unknown: &'a RefCell<Vec<Misfit>>,
}

impl<'a> Node<'a> {
    fn child(&'a self, step: Step<'a>, json: Option<&'a Json>) -> Self {
        Self { json, step, parent: Some(self), ..*self }
    }

    fn place(&self) -> String {
        match (self.parent.map(Self::place).unwrap_or_default(), self.step) {
            (above, Step::Root | Step::Beside(_)) => above,
            (above, Step::Key(key)) if above.is_empty() => key.into(),
            (above, Step::Key(key)) => format!("{above}.{key}"),
            (above, Step::Index(index)) => format!("{above}[{index}]"),
        }
    }

    /// Gives an error this place, unless it has a deeper one.
    #[inline(never)]
    fn locate(&self, mut error: Error) -> Error {
        if error.0.place.is_empty() {
            error.0.place = self.place();
        }
        error
    }

    #[inline(never)]
    fn expected(&self, what: &str) -> Error {
        let found = match self.json {
            None => return de::Error::custom(format!("this key is missing; it should be {what}")),
            Some(Json::Array(_)) => "a list".into(),
            Some(Json::Object(_)) => "an object".into(),
            Some(scalar) => scalar.to_string().chars().take(40).collect::<String>(),
        };
        de::Error::custom(format!("expected {what}, not {found}"))
    }

    #[inline(never)]
    fn fields(&'a self, known: &'static [&'static str]) -> Result<Children<'a>, Error> {
        let object =
            self.json.and_then(Json::as_object).ok_or_else(|| self.expected("an object"))?;
        let mut unknown = self.unknown.borrow_mut();
        let room = if known.contains(&FLATTENED) { 0 } else { MAX_UNKNOWN_KEYS - unknown.len() };
        let beside = if let Step::Beside(keys) = self.step { keys } else { &[] };
        let all = || known.iter().chain(beside).copied().filter(|key| *key != FLATTENED);
        for key in object.keys().filter(|key| all().all(|known| known != *key)).take(room) {
            let meant = nearest(key, all()).unwrap_or_default();
            let cause = format!("unknown key \"{key}\"; the nearest known one is \"{meant}\"");
            unknown.push(Misfit { place: self.child(Step::Key(key), None).place(), cause });
        }
        Ok(self.children(known.iter().map(|key| match *key {
            FLATTENED => (Step::Beside(known), self.json),
            key => (Step::Key(key), object.get(key)),
        })))
    }

    /// A list that is left out is empty.
    #[inline(never)]
    fn items(&'a self) -> Result<Children<'a>, Error> {
        let items = match self.json {
            None => &[][..],
            Some(json) => json.as_array().ok_or_else(|| self.expected("a list"))?,
        };
        Ok(self.children(
            items.iter().enumerate().map(|(index, item)| (Step::Index(index), Some(item))),
        ))
    }

    #[inline(never)]
    fn entries(&'a self) -> Result<Children<'a>, Error> {
        let object =
            self.json.and_then(Json::as_object).ok_or_else(|| self.expected("an object"))?;
        Ok(self.children(object.iter().map(|(key, item)| (Step::Key(key), Some(item)))))
    }

    /// An enum is the name of its variant, or an object with that as its one key.
    #[inline(never)]
    fn variant(&'a self, known: &[&str]) -> Result<(u64, Node<'a>), Error> {
        let named = self.json.and_then(|json| match json {
            Json::Object(object) => {
                object.iter().next().map(|(name, content)| (name.as_str(), Some(content)))
            }
            other => Some((other.as_str()?, None)),
        });
        let found = named.and_then(|(name, content)| {
            let index = known.iter().position(|variant| *variant == name)?;
            Some((index as u64, self.child(Step::Key(name), content)))
        });
        found.ok_or_else(|| self.expected("a known kind"))
    }

    fn children(
        &'a self,
        steps: impl Iterator<Item = (Step<'a>, Option<&'a Json>)>,
    ) -> Children<'a> {
        Children(steps.map(|(step, json)| self.child(step, json)).collect::<Vec<_>>().into_iter())
    }

    fn scalar<T>(&self, read: fn(&'a Json) -> Option<T>, what: &str) -> Result<T, Error> {
        self.json.and_then(read).ok_or_else(|| self.expected(what))
    }
}

/// JSON has one kind of number, so programs may write 12 as `12.0`.
fn signed(json: &Json) -> Option<i64> {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() <= LARGEST_EXACT;
    json.as_i64().or_else(|| Some(json.as_f64().filter(is_whole)? as i64))
}

fn unsigned(json: &Json) -> Option<u64> {
    json.as_u64().or_else(|| signed(json)?.try_into().ok())
}

/// Methods that differ only in the JSON that they accept and the visit that they make.
macro_rules! scalars {
    ($($($method:ident)+: $read:expr, $visit:ident, $what:literal;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.scalar($read, $what)?)
        }
    )+)+};
}

impl<'de> Deserializer<'de> for &Node<'_> {
    type Error = Error;

    scalars! {
        deserialize_str deserialize_string: Json::as_str, visit_str, "text in quotes";
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64: unsigned, visit_u64, "a whole number from 0 up";
        deserialize_i64: signed, visit_i64, "a whole number";
        deserialize_f64: Json::as_f64, visit_f64, "a number";
    }

    forward_to_deserialize_any! {
        i8 i16 i32 f32 char bytes byte_buf unit unit_struct identifier ignored_any
    }

    /// Scalars and lists. A key that is left out is a unit, and null is none.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.json {
            None => visitor.visit_unit(),
            Some(Json::Null) => visitor.visit_none(),
            Some(Json::Bool(flag)) => visitor.visit_bool(*flag),
            Some(Json::String(text)) => visitor.visit_str(text),
            Some(Json::Array(_)) => self.deserialize_seq(visitor),
            Some(_) => {
                visitor.visit_f64(self.scalar(Json::as_f64, "a number, text, true, false or null")?)
            }
        }
    }

    /// A flag that is left out is off.
    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.json.is_some() && self.scalar(Json::as_bool, "true or false")?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.json.is_none_or(Json::is_null) {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.json.filter(|_| name == "Verbatim") {
            Some(json) => visitor.visit_newtype_struct(StrDeserializer::new(&json.to_string())),
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.items()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.entries()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(self.fields(fields)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (index, content) = self.variant(variants)?;
        visitor.visit_enum(Variant { index, content })
    }
}

struct Children<'a>(std::vec::IntoIter<Node<'a>>);

impl<'de> de::SeqAccess<'de> for Children<'_> {
    type Error = Error;

    #[inline(never)]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        let Some(node) = self.0.next() else { return Ok(None) };
        seed.deserialize(&node).map(Some).map_err(|error| node.locate(error))
    }
}

impl<'de> de::MapAccess<'de> for Children<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        let Some(Node { step: Step::Key(key), .. }) = self.0.as_slice().first() else {
            return Ok(None);
        };
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        de::SeqAccess::next_element_seed(self, seed)?
            .ok_or_else(|| de::Error::custom("a key has no value"))
    }
}

struct Variant<'a> {
    index: u64,
    content: Node<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Error;
    type Variant = Node<'a>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Node<'a>), Error> {
        Ok((seed.deserialize(de::value::U64Deserializer::new(self.index))?, self.content))
    }
}

impl<'de> de::VariantAccess<'de> for Node<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(&self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
