//! An answer, and how it goes on the wire.

use std::io;

use tiny_http::{HTTPVersion, Header, Method, Request, Response};
use ureq::http::{HeaderMap, HeaderValue, header};

pub const HTML: &str = "text/html; charset=utf-8";
pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";

/// How long a browser may reuse an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reuse {
    Never,
    AfterAsking,
    Forever,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: HeaderMap::new(), body: body.into() }
            .with(header::CACHE_CONTROL, "no-store")
            .with(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
    }

    pub fn ok(media_type: &'static str, reuse: Reuse, body: impl Into<Vec<u8>>) -> Self {
        let cache_control = match reuse {
            Reuse::Never => "no-store",
            Reuse::AfterAsking => "no-cache",
            Reuse::Forever => "max-age=31536000, immutable",
        };
        Self::new(200, body)
            .with(header::CONTENT_TYPE, media_type)
            .with(header::CACHE_CONTROL, cache_control)
    }

    pub fn error(status: u16, cause: &str) -> Self {
        Self::new(status, cause).with(header::CONTENT_TYPE, TEXT)
    }

    pub fn not_found() -> Self {
        Self::error(404, "Not found")
    }

    fn with(mut self, name: header::HeaderName, value: &'static str) -> Self {
        self.headers.insert(name, HeaderValue::from_static(value));
        self
    }

    pub fn send(self, request: Request) -> io::Result<()> {
        let mut response = Response::from_data(self.body).with_status_code(self.status);
        for (name, value) in &self.headers {
            if let Ok(header) = Header::from_bytes(name.as_str(), value.as_bytes()) {
                response.add_header(header);
            }
        }

        // Of connections that arrive together, tiny_http can leave some waiting until another one
        // closes. Answering in HTTP/1.0 has the browser close each after its request.
        let headers_only = *request.method() == Method::Head;
        let mut socket = request.into_writer();
        response.raw_print(&mut socket, HTTPVersion(1, 0), &[], headers_only, None)?;
        socket.flush()
    }
}
