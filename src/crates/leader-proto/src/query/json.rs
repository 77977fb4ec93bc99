//! The one kind of query that needs no registration.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{definition::Query, key::QueryKey};

/// A GET whose reply is JSON, read as a `T`.
///
/// The leader shares the reply as it came, and each tab reads it into the type that it asks for.
///
/// ```
/// # use leader_proto::Json;
/// let open = Json::<Vec<u32>>::get("api/orders?state=open");
/// ```
#[derive(Debug, Serialize, Deserialize)]
pub struct Json<T>(QueryKey, #[serde(skip)] PhantomData<fn() -> T>);

impl<T> Json<T> {
    /// The key is the name of an endpoint, and then the path to ask it for.
    pub fn get(key: impl Into<QueryKey>) -> Self {
        Self(key.into(), PhantomData)
    }
}

impl<T> Clone for Json<T> {
    fn clone(&self) -> Self {
        Self::get(self.0.clone())
    }
}

impl<T: DeserializeOwned + 'static> Query for Json<T> {
    const KIND: &'static str = "json/1";
    type Output = T;

    fn key(&self) -> QueryKey {
        self.0.clone()
    }
}
