//! Puts any API on the app's own origin, so that a first try needs no CORS set-up.

use std::io::{self, Read, Write};

use ureq::http::{HeaderName, HeaderValue, Request, header};

use super::{
    proxy::{MAX_REPLY_BYTES, Upstream},
    reply::Reply,
};

const SENT_BACK: [HeaderName; 6] = [
    header::AGE,
    header::CONTENT_ENCODING,
    header::CONTENT_TYPE,
    header::RETRY_AFTER,
    header::VARY,
    header::WWW_AUTHENTICATE,
];
/// These hold addresses of the API.
const REWRITTEN: [HeaderName; 2] = [header::LINK, header::LOCATION];

pub struct Mount {
    /// With a slash before it.
    prefix: String,
    upstream: Upstream,
}

impl Mount {
    pub fn new(name: &str, url: &str) -> Self {
        Self { prefix: format!("/{name}"), upstream: Upstream::new(url) }
    }

    /// The path at the API, if the request is for it.
    pub fn path_of<'a>(&self, request: &'a Request<Vec<u8>>) -> Option<&'a str> {
        let path = request.uri().path().strip_prefix(&self.prefix)?;
        (path.is_empty() || path.starts_with('/')).then_some(path)
    }

    pub fn serve(
        &self,
        request: &Request<Vec<u8>>,
        incoming: tiny_http::Request,
    ) -> io::Result<()> {
        if !is_from_own_page(request) {
            return Reply::error(403, "The demo passes on only the requests of its own page")
                .send(incoming);
        }
        if request.headers().get(header::UPGRADE).is_some_and(|to| to == "websocket") {
            return Reply::error(501, "The demo passes on no WebSockets").send(incoming);
        }
        let failure =
            |cause| Reply::error(502, &format!("No answer from behind {}: {cause}", self.prefix));
        let mut request = request.clone();
        request.headers_mut().remove(header::ACCEPT_ENCODING);
        let request = &request;
        let (head, body) =
            match self.upstream.send(self.path_of(request).unwrap_or_default(), request) {
                Ok(response) => response.into_parts(),
                Err(cause) => return failure(cause).send(incoming),
            };
        let mut reply = Reply::new(head.status.as_u16(), Vec::new());
        // A page of the API's must not run as one of the app's.
        reply.headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("sandbox"));
        for (name, value) in &head.headers {
            if REWRITTEN.contains(name) {
                let text = value.to_str().map(|text| self.rewritten(text)).unwrap_or_default();
                reply
                    .headers
                    .extend(text.parse::<HeaderValue>().map(|value| (name.clone(), value)));
            } else if SENT_BACK.contains(name) {
                reply.headers.append(name, value.clone());
            }
        }
        if body.mime_type() == Some("text/event-stream") {
            return pass_on(&reply, &mut body.into_reader(), &mut incoming.into_writer());
        }
        match body.into_with_config().limit(MAX_REPLY_BYTES).read_to_vec() {
            Ok(body) => Reply { body: self.with_next_here(body), ..reply }.send(incoming),
            Err(cause) => failure(cause).send(incoming),
        }
    }

    /// Of the API's addresses in a body, only those of next pages: the others are its data.
    fn with_next_here(&self, body: Vec<u8>) -> Vec<u8> {
        let Ok(text) = str::from_utf8(&body) else { return body };
        let quoted = format!("\"{}/", self.upstream.url());
        let mut pieces = text.split(&quoted);
        let mut rewritten = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let key = rewritten.rsplit('"').nth(1).unwrap_or_default().to_lowercase();
            rewritten +=
                &if key.contains("next") { format!("\"{}/", self.prefix) } else { quoted.clone() };
            rewritten += piece;
        }
        rewritten.into()
    }

    /// With the API's addresses, whether whole or from its root, as they are here.
    fn rewritten(&self, header: &str) -> String {
        let url = self.upstream.url();
        let path = url.match_indices('/').nth(2).map_or("", |(at, _)| &url[at..]);
        let here = |text: &str| {
            let rest = text
                .strip_prefix(url)
                .or_else(|| text.strip_prefix(path).filter(|_| text.starts_with('/')));
            let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(['/', '?', '>']));
            rest.map_or(text.into(), |rest| format!("{}{rest}", self.prefix))
        };
        Vec::from_iter(header.split('<').map(here)).join("<")
    }
}

/// Any site may send requests to loopback, or have its own name resolve to it.
fn is_from_own_page(request: &Request<Vec<u8>>) -> bool {
    let text = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    let host = text("Host").and_then(|host| host.split(':').next());
    matches!(host, Some("127.0.0.1" | "localhost"))
        && matches!(text("Sec-Fetch-Site"), None | Some("same-origin" | "none"))
}

/// Sends each piece as it comes. tiny_http would gather them.
fn pass_on(reply: &Reply, body: &mut impl Read, socket: &mut impl Write) -> io::Result<()> {
    write!(
        socket,
        "HTTP/1.1 {} \r\nTransfer-Encoding: chunked\r\nConnection: close\r\n",
        reply.status
    )?;
    for (name, value) in &reply.headers {
        write!(socket, "{name}: {}\r\n", value.to_str().unwrap_or_default())?;
    }
    let mut piece = [0; 1 << 14];
    socket.write_all(b"\r\n")?;
    loop {
        socket.flush()?;
        let length = body.read(&mut piece).unwrap_or(0);
        write!(socket, "{length:x}\r\n")?;
        socket.write_all(&[&piece[..length], b"\r\n"].concat())?;
        if length == 0 {
            return socket.flush();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_addresses_in_a_header_lead_through_the_mount() {
        let mount = Mount::new("shop", "https://shop.test/v1/");
        assert_eq!(
            mount.rewritten("<https://shop.test/v1/a?page=2>; rel=next, </v1/b>, </v10>, <c>, <https://other.test/v1/d>"),
            "</shop/a?page=2>; rel=next, </shop/b>, </v10>, <c>, <https://other.test/v1/d>"
        );
        assert_eq!(Mount::new("shop", "http://shop.test").rewritten("/login"), "/shop/login");
    }

    #[test]
    fn so_does_the_next_page_in_a_body() {
        let body = |next| {
            format!(r#"{{"next": "{next}/a?page=2", "url": "http://shop.test/a/1"}}"#).into_bytes()
        };
        assert_eq!(
            Mount::new("shop", "http://shop.test").with_next_here(body("http://shop.test")),
            body("/shop")
        );
    }

    #[test]
    fn another_site_is_refused() {
        let from = |host: &str, site: &str| {
            let request = Request::get("/").header("Host", host).header("Sec-Fetch-Site", site);
            is_from_own_page(&request.body(Vec::new()).unwrap())
        };
        assert!(from("localhost:8080", "same-origin"));
        assert!(!from("127.0.0.1:8080", "cross-site") && !from("rebound.test:8080", "same-origin"));
    }
}
