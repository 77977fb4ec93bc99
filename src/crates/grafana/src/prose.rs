//! A text panel's content as Markdown. No tag of its HTML reaches the page.

use serde_json::Value as Json;

use crate::{json::Paths, rule::Findings};

/// Tags that show or do something other than words.
const MEDIA: &str = "iframe script svg video audio object embed canvas form input button";
const ENTITIES: [(&str, &str); 6] = [
    ("&nbsp;", " "),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&amp;", "&"),
];

pub fn content(options: &Json, findings: &mut Findings) -> String {
    let content = options.text("content");
    match options.text("mode") {
        "code" => format!("```\n{content}\n```"),
        // Line ends and indents mean nothing in HTML.
        "html" => from_html(&content.split_whitespace().collect::<Vec<_>>().join(" "), findings),
        _ if ["</", "<img", "<br"].iter().any(|tag| content.contains(tag)) => {
            from_html(content, findings)
        }
        _ => content.into(),
    }
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let value = tag.split_once(name)?.1.trim_start();
    let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    value.split(quote).nth(1)
}

fn from_html(html: &str, findings: &mut Findings) -> String {
    let mut parts = html.split('<');
    let (mut words, mut address) = (parts.next().unwrap_or_default().to_owned(), None);
    for part in parts {
        let is_tag = part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!');
        let Some((tag, after)) = part.split_once('>').filter(|_| is_tag) else {
            words.extend(["<", part]);
            continue;
        };
        let name = tag.split_whitespace().next().unwrap_or_default().trim_end_matches('/');
        let name = name.to_ascii_lowercase();
        if MEDIA.split(' ').any(|known| known == name) {
            findings.note("Its frames, drawings, forms and scripts are left out.".into());
        }
        match name.as_str() {
            "script" | "style" => {}
            "h1" | "h2" | "h3" | "h4" => words.extend(["\n\n## ", after.trim_start()]),
            "li" => words.extend(["\n- ", after.trim_start()]),
            "b" | "strong" => words.extend(["**", after.trim()]),
            "/b" | "/strong" => words.extend(["**", after]),
            "a" => {
                address = attribute(tag, "href=");
                words.extend([if address.is_some() { "[" } else { "" }, after]);
            }
            "img" => match attribute(tag, "src=") {
                Some(url) => {
                    let alt = attribute(tag, "alt=").unwrap_or_default().replace(['[', ']'], "");
                    words += &format!("![{alt}](<{url}>){after}");
                }
                None => {
                    findings.note("An image whose address is not in quotes is left out.".into());
                    words += after;
                }
            },
            "/a" => {
                words.extend(address.take().into_iter().flat_map(|url| ["](", url, ")"]));
                words += after;
            }
            "br" | "/p" | "/div" | "/ul" | "/ol" | "/tr" | "/h1" | "/h2" | "/h3" | "/h4" => {
                words.extend(["\n\n", after.trim_start()]);
            }
            "/td" | "/th" => words.extend([" ", after]),
            _ => words += after,
        }
    }
    ENTITIES.iter().fold(words, |words, (entity, text)| words.replace(entity, text)).trim().into()
}
