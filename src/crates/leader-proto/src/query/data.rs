//! The output of a query of any kind.

use std::{
    any::Any,
    cell::{OnceCell, RefCell},
    fmt,
    rc::Rc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

use super::definition::Query;
use crate::{error::FetchError, http::json_error};

/// The output of a query, or the state of a stream, of any kind. A clone shares it, and equals only its other clones.
#[derive(Clone)]
pub struct Data(Rc<Shared>);

#[derive(Default)]
struct Shared {
    /// Unset where the output is known only as JSON.
    output: Option<Box<dyn AnyOutput>>,
    json: OnceCell<String>,
    /// What the JSON lacks, if [`Query::detach`] has split the output.
    attachment: Vec<u8>,
    /// What the JSON has been read as, so that each type costs one parse.
    parsed: RefCell<Vec<Rc<dyn Any>>>,
}

/// The functions of a [`Query`] that concern its output.
trait AnyOutput {
    fn value(&self) -> &dyn Any;
    fn shared(&self) -> Rc<dyn Any>;
    fn to_json(&self) -> String;

    fn merge(&self, _older: &Data) -> Option<Data> {
        None
    }

    fn is_whole(&self) -> bool {
        true
    }

    fn without_private_history(&self) -> Option<Data> {
        None
    }

    fn size(&self) -> Option<usize> {
        None
    }

    fn detach(&self) -> Option<(Data, Vec<u8>)> {
        None
    }
}

/// The state of a stream.
impl<T: Serialize + Any> AnyOutput for Rc<T> {
    fn value(&self) -> &dyn Any {
        &**self
    }

    fn shared(&self) -> Rc<dyn Any> {
        self.clone()
    }

    fn to_json(&self) -> String {
        serde_json::to_string(&**self).unwrap_or_default()
    }
}

struct OutputOf<Q: Query>(Rc<Q::Output>);

impl<Q: Query<Output: Serialize>> AnyOutput for OutputOf<Q> {
    fn value(&self) -> &dyn Any {
        self.0.value()
    }

    fn shared(&self) -> Rc<dyn Any> {
        self.0.shared()
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn merge(&self, older: &Data) -> Option<Data> {
        Q::merge(&self.0, older.downcast_ref()?).map(Data::new::<Q>)
    }

    fn is_whole(&self) -> bool {
        Q::is_whole(&self.0)
    }

    fn without_private_history(&self) -> Option<Data> {
        Q::without_private_history(&self.0).map(Data::new::<Q>)
    }

    fn size(&self) -> Option<usize> {
        Q::size(&self.0)
    }

    fn detach(&self) -> Option<(Data, Vec<u8>)> {
        Q::detach(&self.0).map(|(rest, attachment)| (Data::new::<Q>(rest), attachment))
    }
}

impl Data {
    /// Erases the type of a `Q`'s output.
    pub fn new<Q: Query<Output: Serialize>>(output: Q::Output) -> Self {
        Self::of(Box::new(OutputOf::<Q>(output.into())))
    }

    /// Erases the type of a stream's state.
    pub fn of_state(state: impl Serialize + Any) -> Self {
        Self::of(Box::new(Rc::new(state)))
    }

    fn of(output: Box<dyn AnyOutput>) -> Self {
        Self(Shared { output: Some(output), ..Shared::default() }.into())
    }

    pub(crate) fn from_json(json: String) -> Self {
        Self(Shared { json: json.into(), ..Shared::default() }.into())
    }

    /// Takes the bulk out of a large output. It gives no bytes for any other.
    pub(crate) fn detach(&mut self) -> Vec<u8> {
        let Some(output) = &self.0.output else { return self.0.attachment.clone() };
        let Some((rest, attachment)) = output.detach() else { return Vec::new() };
        *self = rest;
        attachment
    }

    /// Keeps what was detached beside the JSON, for whichever tab knows the kind.
    pub(crate) fn attach(&mut self, attachment: Vec<u8>) {
        if !attachment.is_empty() {
            let json = self.json().to_owned().into();
            *self = Self(Shared { json, attachment, ..Shared::default() }.into());
        }
    }

    pub(crate) fn attachment(&self) -> Option<&[u8]> {
        Some(self.0.attachment.as_slice()).filter(|bytes| !bytes.is_empty())
    }

    /// The output, if it is that of a registered kind which gives a `T`.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        self.0.output.as_ref()?.value().downcast_ref()
    }

    /// The output as a `T`. One of another type, or of a [`Json`](crate::Json), is read from its JSON.
    pub fn get<T: DeserializeOwned + Any>(&self) -> Result<Rc<T>, FetchError> {
        let own = self.0.output.as_ref().map(|output| output.shared());
        let known = own.into_iter().chain(self.0.parsed.borrow().clone());
        if let Some(value) = known.filter_map(|value| value.downcast().ok()).next() {
            return Ok(value);
        }
        let json = self.json();
        let value = Rc::new(serde_json::from_str(json).map_err(|error| json_error(json, &error))?);
        self.0.parsed.borrow_mut().push(Rc::<T>::clone(&value));
        Ok(value)
    }

    pub(crate) fn json(&self) -> &str {
        self.0
            .json
            .get_or_init(|| self.0.output.as_ref().map(|it| it.to_json()).unwrap_or_default())
    }

    /// This data, with what `older` knows of the past.
    pub(crate) fn merge(&self, older: &Self) -> Self {
        match &self.0.output {
            Some(output) => output.merge(older).unwrap_or_else(|| self.clone()),
            // What it has been read as still holds.
            None if self.0.json == older.0.json && self.attachment() == older.attachment() => {
                older.clone()
            }
            None => self.clone(),
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.0.output.as_ref().is_none_or(|output| output.is_whole())
    }

    pub(crate) fn without_private_history(&self) -> Self {
        let output = self.0.output.as_ref();
        output.and_then(|output| output.without_private_history()).unwrap_or_else(|| self.clone())
    }

    /// Roughly what it takes to store.
    pub(crate) fn size(&self) -> usize {
        self.0.output.as_ref().and_then(|output| output.size()).unwrap_or_else(|| self.json().len())
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Data")
    }
}

impl Serialize for Data {
    /// As a text that holds its JSON, so that a tab can pass on a kind that it does not know.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0.json.get(), &self.0.output) {
            // The text of a large output is not kept.
            (None, Some(output)) => serializer.serialize_str(&output.to_json()),
            _ => serializer.serialize_str(self.json()),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from_json)
    }
}
