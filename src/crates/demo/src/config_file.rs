//! The user's own config, which the editor may write.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use serde_json::Value;
use ureq::http::{HeaderValue, Request, header};

use super::reply::{JSON, Reply, Reuse};

pub struct ConfigFile {
    path: PathBuf,
    /// Held from the check of the tag to the end of the write.
    writing: Mutex<()>,
}

fn tag_of(text: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("\"{:x}\"", hasher.finish())
}

fn header_of<'a>(request: &'a Request<Vec<u8>>, name: &str) -> Option<&'a str> {
    request.headers().get(name)?.to_str().ok()
}

/// Another site can make a browser send a request, and can point its own name at loopback. It cannot
/// choose the `Origin`.
fn is_from_own_page(request: &Request<Vec<u8>>) -> bool {
    let host = header_of(request, "host").unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && header_of(request, "origin") == Some(&format!("http://{host}"))
        && header_of(request, "sec-fetch-site").is_none_or(|site| site == "same-origin")
}

impl ConfigFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, writing: Mutex::default() }
    }

    pub fn read(&self) -> Reply {
        let text = match fs::read(&self.path) {
            Ok(text) => text,
            Err(cause) => return Reply::error(500, &format!("Cannot read the config: {cause}")),
        };
        let tag = HeaderValue::try_from(tag_of(&text));
        let mut reply = Reply::ok(JSON, Reuse::AfterAsking, text);
        reply.headers.extend(tag.map(|tag| (header::ETAG, tag)));
        reply.headers.insert(header::ALLOW, HeaderValue::from_static("GET, HEAD, PUT"));
        reply
    }

    pub fn write(&self, request: &Request<Vec<u8>>) -> Reply {
        if !is_from_own_page(request) {
            return Reply::error(403, "Only this server's own page may write the config");
        }
        if !serde_json::from_slice::<Value>(request.body())
            .is_ok_and(|config| config["dashboards"].is_array())
        {
            return Reply::error(400, "This is not a config");
        }
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        if fs::read(&self.path)
            .ok()
            .map(|text| tag_of(&text))
            .as_deref()
            .zip(header_of(request, "if-match"))
            .is_none_or(|(own, known)| own != known)
        {
            return Reply::error(412, "The config has changed since it was read");
        }
        match self.replace(request.body()) {
            Ok(()) => Reply::new(204, ""),
            Err(cause) => Reply::error(500, &format!("Cannot write the config: {cause}")),
        }
    }

    /// By renaming, so that no reader and no crash finds half a file.
    fn replace(&self, text: &[u8]) -> io::Result<()> {
        let path = fs::canonicalize(&self.path)?;
        let beside = path.with_extension("lookout-new");
        fs::write(&beside, text)?;
        fs::set_permissions(&beside, fs::metadata(&path)?.permissions())?;
        fs::rename(beside, path)
    }
}
