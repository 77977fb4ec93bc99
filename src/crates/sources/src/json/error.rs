//! Why a reply is not JSON.

use leader_proto::{FetchError, Response};
use lookout_data::syntax_cause;

pub fn json_error(body: &str, error: &serde_json::Error) -> FetchError {
    match body.trim_start().chars().next() {
        None => FetchError::Blank,
        Some('<') if !is_xml(body) => FetchError::WebPage,
        Some(_) if error.is_eof() => FetchError::CutOff,
        Some(_) => {
            let (cause, line, column) = (syntax_cause(body, error), error.line(), error.column());
            FetchError::NotJson(format!("{cause} (line {line}, column {column})"))
        }
    }
}

/// As opposed to HTML, or a piece of it.
fn is_xml(body: &str) -> bool {
    const HTML_TAGS: [&str; 9] = ["html", "head", "body", "div", "p", "a", "h1", "pre", "b"];
    let name = body.trim_start()[1..].split(|c: char| !c.is_ascii_alphanumeric()).next();
    let is_html = |name: &str| HTML_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    !Response::ok(body.into()).is_web_page() && !name.is_some_and(is_html)
}
