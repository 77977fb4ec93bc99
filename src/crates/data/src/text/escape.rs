//! Text that stays text in an address.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub fn percent_encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).collect()
}

pub fn percent_decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Whether a browser would read a segment of `path` as `..`, and so take a source's credentials
/// to another part of its host.
pub fn climbs(path: &str) -> bool {
    let path = path.split('?').next().unwrap_or_default().replace(['\t', '\n', '\r'], "");
    percent_decode(&path).split(['/', '\\', '#']).any(|segment| segment.trim() == "..")
}

/// Whether following a link to `url` can only open a page or a mail: it is relative, or has one of
/// three schemes.
pub fn is_harmless_link(url: &str) -> bool {
    let start = url.split(['/', '?', '#']).next().unwrap_or_default();
    start.split_once(':').is_none_or(|(scheme, _)| {
        ["http", "https", "mailto"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_of_a_script_is_a_harmless_link() {
        for url in ["javascript:a()", " JavaScript:a()", "java\tscript:a()", "data:text/html,a"] {
            assert!(!is_harmless_link(url), "{url}");
        }
        for url in ["HTTPS://a.test", "mailto:a@b.test", "#/d/a?from=12:00", "docs/a:b"] {
            assert!(is_harmless_link(url), "{url}");
        }
    }
}
