//! The files of the build.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use super::reply::{HTML, JSON, Reply, Reuse, TEXT};

/// Trunk's hashes have 16 digits, less any leading zeros.
const SHORTEST_HASH: usize = 12;

pub fn serve(root: &Path, url_path: &str) -> Reply {
    let read = |file: PathBuf| {
        Some(Reply::ok(media_type(&file), reuse(&file), fs::read(root.join(&file)).ok()?))
    };
    file_named_by(url_path).and_then(read).unwrap_or_else(Reply::not_found)
}

/// A relative path that cannot lead out of the folder that it is joined to.
fn file_named_by(url_path: &str) -> Option<PathBuf> {
    let name = percent_decode_str(url_path.strip_prefix('/')?).decode_utf8().ok()?;
    let mut file = PathBuf::from(name.as_ref());
    if url_path.ends_with('/') {
        file.push("index.html");
    }
    file.components().all(|part| matches!(part, Component::Normal(_))).then_some(file)
}

fn media_type(file: &Path) -> &'static str {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => HTML,
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("json") => JSON,
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("txt") => TEXT,
        _ => "application/octet-stream",
    }
}

/// A file with a hash in its name never changes. Any other may with the next build.
fn reuse(file: &Path) -> Reuse {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_hash = |word: &str| {
        word.len() >= SHORTEST_HASH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    if name.split(['-', '_', '.']).any(is_hash) { Reuse::Forever } else { Reuse::AfterAsking }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_names_a_file_under_the_root() {
        assert_eq!(file_named_by("/"), Some("index.html".into()));
        assert_eq!(file_named_by("/sample/caf%C3%A9%201.json"), Some("sample/café 1.json".into()));
    }

    #[test]
    fn no_address_leads_out_of_the_root() {
        for path in ["/../a", "/a/../../b", "/%2e%2e/a", "/..%2Fa", "//a", "/%2Fa", "../a"] {
            assert_eq!(file_named_by(path), None, "{path}");
        }
    }

    #[test]
    fn an_escape_that_is_not_text_names_nothing() {
        assert_eq!(file_named_by("/%ff"), None);
    }

    #[test]
    fn only_hashed_files_are_kept_for_ever() {
        assert_eq!(reuse(Path::new("lookout-5c1f0e9ab37d4426_bg.wasm")), Reuse::Forever);
        assert_eq!(reuse(Path::new("index.html")), Reuse::AfterAsking);
        assert_eq!(reuse(Path::new("sample/feed.json")), Reuse::AfterAsking);
    }

    #[test]
    fn wasm_has_the_type_that_streaming_compilation_demands() {
        assert_eq!(media_type(Path::new("lookout_bg.wasm")), "application/wasm");
    }
}
