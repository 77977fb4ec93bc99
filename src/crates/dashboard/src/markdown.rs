//! The Markdown of a text panel, as a tree that holds no markup. HTML in it stays text.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TextMergeStream};

use crate::template::references;

/// What lies deeper is drawn at this depth, so that no text can exhaust the stack.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Link(String, Vec<Node>),
    /// Its address, and what stands for it.
    Image(String, Vec<Node>),
    /// A list, and the number of its first item.
    Numbered(u64, Vec<Node>),
    /// The name of an HTML element, which is always one of this file's.
    Element(&'static str, Vec<Node>),
}

pub fn markdown(text: &str) -> Vec<Node> {
    let parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    children(&mut TextMergeStream::new(parser), &mut Vec::new())
}

/// Reads up to the end of the last of the `open` tags.
fn children<'a>(events: &mut dyn Iterator<Item = Event<'a>>, open: &mut Vec<Tag<'a>>) -> Vec<Node> {
    let is_literal =
        |tag: &Tag| matches!(tag, Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_));
    let (mut nodes, mut too_deep) = (Vec::new(), 0);
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if open.len() >= MAX_DEPTH => too_deep += 1,
            Event::End(_) if too_deep > 0 => too_deep -= 1,
            Event::End(_) => break,
            Event::Start(tag) => {
                open.push(tag.clone());
                let inside = children(events, open);
                open.pop();
                nodes.push(element(tag, inside, open.last()));
            }
            Event::Text(text) if !open.iter().any(is_literal) => nodes.extend(with_links(&text)),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                nodes.push(Node::Text(text.into_string()))
            }
            Event::Code(code) => {
                nodes.push(Node::Element("code", vec![Node::Text(code.into_string())]))
            }
            Event::SoftBreak => nodes.push(Node::Text("\n".into())),
            Event::HardBreak => nodes.push(Node::Element("br", Vec::new())),
            Event::Rule => nodes.push(Node::Element("hr", Vec::new())),
            _ => {}
        }
    }
    nodes
}

fn element(tag: Tag, children: Vec<Node>, parent: Option<&Tag>) -> Node {
    let name = match tag {
        Tag::Link { dest_url, .. } => return Node::Link(dest_url.into_string(), children),
        Tag::Image { dest_url, .. } => return Node::Image(dest_url.into_string(), children),
        Tag::List(Some(start)) => return Node::Numbered(start, children),
        Tag::List(None) => "ul",
        Tag::Item => "li",
        // They rank below the panel's own title.
        Tag::Heading { level: HeadingLevel::H1, .. } => "h4",
        Tag::Heading { level: HeadingLevel::H2, .. } => "h5",
        Tag::Heading { .. } => "h6",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell if parent == Some(&Tag::TableHead) => "th",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "del",
        _ => "p",
    };
    Node::Element(name, children)
}

/// CommonMark leaves a bare address as text.
fn with_links(text: &str) -> Vec<Node> {
    // A variable may stand for any part of an address, so it is hidden behind as many valid bytes.
    let masked = references(text).fold(text.to_owned(), |masked, found| {
        let (written, length) = (found.written, found.written.len());
        let port = format!(":{}", "0".repeat(length));
        masked.replace(&format!(":{written}"), &port).replace(written, &"x".repeat(length))
    });
    let spans = LinkFinder::new().kinds(&[LinkKind::Url]).spans(&masked).map(|span| {
        let written = &text[span.start()..span.end()];
        match span.kind().is_some() && written.starts_with("http") {
            true => Node::Link(written.into(), vec![Node::Text(written.into())]),
            false => Node::Text(written.into()),
        }
    });
    spans.collect()
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Such as `p(a strong(b))`.
    fn outline(nodes: &[Node]) -> String {
        let node = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Link(url, children) => format!("a[{url}]({})", outline(children)),
            Node::Image(url, children) => format!("img[{url}]({})", outline(children)),
            Node::Numbered(start, items) => format!("ol{start}({})", outline(items)),
            Node::Element(tag, children) => format!("{tag}({})", outline(children)),
        };
        nodes.iter().map(node).collect()
    }

    #[test]
    fn it_reads_blocks_and_spans() {
        let cases = [
            ("# Run book\r\nSee **this _now_**.", "h4(Run book)p(See strong(this em(now)).)"),
            ("- a\n  - b\n- `c*`\n\n1. d", "ul(li(aul(li(b)))li(code(c*)))ol1(li(d))"),
            ("1. Drain\n\n2. Restart", "ol1(li(p(Drain))li(p(Restart)))"),
            ("Then:\n\n2. Restart", "p(Then:)ol2(li(Restart))"),
            (
                "[a](/g?e=rate(x)) (http://b.test/f(x)).",
                "p(a[/g?e=rate(x)](a) (a[http://b.test/f(x)](http://b.test/f(x))).)",
            ),
            ("```sh\n# *a*\n```\n---\n> b", "pre(# *a*\n)hr()blockquote(p(b))"),
            ("| a | b |\n|---|--:|\n| 1 | 2 |", "table(tr(th(a)th(b))tr(td(1)td(2)))"),
            (
                "[a](/b \"c\") ![d](e) http://f.test/g.",
                "p(a[/b](a) img[e](d) a[http://f.test/g](http://f.test/g).)",
            ),
            ("node_cpu_seconds * 2 * $__range_s \\*a*", "p(node_cpu_seconds * 2 * $__range_s *a*)"),
            ("<img src=x onerror=alert(1)>", "p(<img src=x onerror=alert(1)>)"),
        ];
        for (text, expected) in cases {
            assert_eq!(outline(&markdown(text)), expected);
        }
    }

    #[test]
    fn a_bare_address_may_hold_variables() {
        for url in ["https://logs.${env}.example.com/x", "https://$host/d", "http://prom:$port/"] {
            assert_eq!(outline(&markdown(&format!("é {url}."))), format!("p(é a[{url}]({url}).)"));
        }
    }

    #[test]
    fn deep_nesting_keeps_its_text() {
        assert_eq!(
            outline(&markdown(&format!("{}a", "> ".repeat(50_000)))).replace("blockquote(", ""),
            format!("a{}", ")".repeat(MAX_DEPTH))
        );
    }

    proptest! {
        #![proptest_config(lookout_testing::seeded())]

        #[test]
        fn no_letter_is_lost_or_doubled(text in "[-*_>#\\[\\]|~\\\\ \n1.é]{0,200}") {
            let count = |text: &str| text.matches('é').count();
            prop_assert_eq!(count(&outline(&markdown(&text))), count(&text));
        }
    }
}
