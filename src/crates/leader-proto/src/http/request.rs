//! A request, as data that a driver sends.

use std::pin::Pin;

use serde::{Deserialize, Serialize};
use strum::Display;

use super::extension::Extension;
use crate::error::FetchError;

/// An HTTP method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Method {
    /// `GET`
    Get,
    /// `POST`
    Post,
    /// `PUT`
    Put,
    /// `PATCH`
    Patch,
    /// `DELETE`
    Delete,
}

/// When the browser adds its cookies to a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cookies {
    /// To no request.
    Never,
    /// Only on the page's own origin.
    SameOrigin,
    /// On any origin.
    Always,
}

/// Which redirects a request follows. A browser sends its headers on to wherever one leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redirects {
    /// None. A redirect is a reply with the status [`REDIRECTED`](crate::Response::REDIRECTED).
    Never,
    /// Only those within the page's own origin, since a browser can confine no others. Any other is
    /// the error [`Redirected`](crate::FetchError::Redirected).
    SameOrigin,
    /// All.
    Always,
}

/// Reads the body of a successful reply while it arrives, so that its text is never held whole.
pub trait BodyReader {
    /// Takes the next piece, which may end anywhere.
    fn push(&mut self, bytes: &[u8]);

    /// Is called after the last piece.
    fn finish(self: Box<Self>) -> BodyFuture;
}

/// A response's `body` and its `extension`. A reader that works on another thread gives them later.
pub type BodyFuture = Pin<Box<dyn Future<Output = Result<(String, Extension), FetchError>>>>;

/// Makes the [`BodyReader`] for a request, if that needs one.
pub type MakeBodyReader = fn(&Request) -> Option<Box<dyn BodyReader>>;

/// An HTTP request. An [`Endpoint`](crate::Endpoint) makes one.
#[derive(Clone, Debug)]
pub struct Request {
    /// Its method.
    pub method: Method,
    /// Its address.
    pub url: String,
    /// Its headers, as names and values.
    pub headers: Vec<(String, String)>,
    /// Its body.
    pub body: Option<String>,
    /// Whether the browser adds its cookies.
    pub cookies: Cookies,
    /// Which redirects it follows.
    pub redirects: Redirects,
    /// If not, the status is the answer, and a body that cannot be read counts as empty.
    pub needs_body: bool,
    /// No cache on the way may answer it.
    pub bypasses_caches: bool,
    /// Reads the reply in place of the driver.
    pub body_reader: Option<MakeBodyReader>,
    /// What a query's `decode` needs to know of the request.
    pub extension: Extension,
}

impl Request {
    /// A GET of any address.
    pub fn get(url: String) -> Self {
        Self {
            method: Method::Get,
            url,
            headers: Vec::new(),
            body: None,
            cookies: Cookies::SameOrigin,
            redirects: Redirects::Always,
            needs_body: true,
            bypasses_caches: false,
            body_reader: None,
            extension: Extension::default(),
        }
    }

    /// With one more header.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// With a body of this type.
    pub fn body(self, content_type: &str, body: String) -> Self {
        Self { body: Some(body), ..self.header("Content-Type", content_type) }
    }

    /// With `value` as a JSON body.
    pub fn json(self, value: &impl Serialize) -> Self {
        self.body("application/json", serde_json::to_string(value).unwrap_or_default())
    }

    /// With these fields as the body of a form.
    pub fn form(self, fields: &[(&str, String)]) -> Self {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.body("application/x-www-form-urlencoded", body)
    }
}
