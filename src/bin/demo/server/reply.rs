//! An answer, and how it goes on the wire.

use std::io;

use tiny_http::{HTTPVersion, Header, Method, Request, Response};

pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";

/// How long a browser may reuse an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reuse {
    Never,
    AfterAsking,
    Forever,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub media_type: &'static str,
    pub reuse: Reuse,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn ok(media_type: &'static str, reuse: Reuse, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, media_type, reuse, body: body.into() }
    }

    pub fn error(status: u16, cause: &str) -> Self {
        Self { status, ..Self::ok(TEXT, Reuse::Never, cause) }
    }

    pub fn not_found() -> Self {
        Self::error(404, "Not found")
    }

    pub fn send(self, request: Request) -> io::Result<()> {
        let cache_control = match self.reuse {
            Reuse::Never => "no-store",
            Reuse::AfterAsking => "no-cache",
            Reuse::Forever => "max-age=31536000, immutable",
        };
        let header = |name: &str, value: &str| {
            Header::from_bytes(name, value).expect("the headers are ASCII")
        };
        let response = Response::from_data(self.body)
            .with_status_code(self.status)
            .with_header(header("Content-Type", self.media_type))
            .with_header(header("Cache-Control", cache_control))
            .with_header(header("X-Content-Type-Options", "nosniff"));

        // Of connections that arrive together, tiny_http can leave some waiting until another one
        // closes. Answering in HTTP/1.0 has the browser close each after its request.
        let headers_only = *request.method() == Method::Head;
        let mut socket = request.into_writer();
        response.raw_print(&mut socket, HTTPVersion(1, 0), &[], headers_only, None)?;
        socket.flush()
    }
}
