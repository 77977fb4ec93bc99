//! The words and links in a file, which must stay harmless.

use serde_json::Value as Json;

use super::{
    json::{self, Paths, object},
    rule::Findings,
};

pub fn links(written: &Json, findings: &mut Findings) -> Json {
    let mut links = Json::Null;
    for link in written.list("") {
        let url =
            link.text("url").trim().replace("${__url_time_range}", "from=${__from}&to=${__to}");
        let is_web = ["http://", "https://", "mailto:"]
            .iter()
            .any(|scheme| url.to_ascii_lowercase().starts_with(scheme));
        // Another dashboard of the same Grafana has its uid as its id once it is saved here.
        let url = match url.trim_start_matches('/').strip_prefix("d/") {
            Some(rest) => {
                let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
                format!("#/d/{}{query}", path.split('/').next().unwrap_or_default())
            }
            None if is_web => url,
            None => {
                findings.lose("link", if url.is_empty() { link.text("type") } else { &url });
                continue;
            }
        };
        links.push("", object("title", json::text(link.text("title"))).with("url", url));
    }
    links
}

/// A text panel's content as Markdown.
pub fn content(options: &Json, findings: &mut Findings) -> String {
    let content = options.text("content");
    match options.text("mode") {
        "code" => format!("```\n{content}\n```"),
        mode if mode == "html" || content.contains("</") || content.contains("<img") => {
            findings.note("Of its HTML, only the words are shown.".into());
            without_tags(content)
        }
        _ => content.into(),
    }
}

fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut words = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_tag = part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!');
        match part.split_once('>').filter(|_| is_tag) {
            None => words.extend(["<", part]),
            Some((tag, after)) => match tag
                .split([' ', '\n'])
                .next()
                .unwrap_or_default()
                .to_ascii_lowercase()
                .as_str()
            {
                "script" | "style" => {}
                "br" | "br/" | "/p" | "/div" | "/li" | "/tr" | "/h1" | "/h2" | "/h3" => {
                    words.extend(["\n\n", after])
                }
                _ => words += after,
            },
        }
    }
    words.replace("&nbsp;", " ").replace("&amp;", "&").trim().into()
}
