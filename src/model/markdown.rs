//! The Markdown of a text panel. HTML in it stays text. A whole CommonMark parser would add a
//! tenth to the download.

/// How far a closing mark may lie from its opening one, which keeps the work linear.
const REACH: usize = 2_000;
const MAX_DEPTH: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Link(String, Vec<Node>),
    /// A list, and the number of its first item.
    Numbered(u16, Vec<Node>),
    /// The name of an HTML element, which is always one of this file's.
    Element(&'static str, Vec<Node>),
}

fn plain(tag: &'static str, text: &str) -> Node {
    Node::Element(tag, vec![Node::Text(text.into())])
}

pub fn markdown(text: &str) -> Vec<Node> {
    blocks(&text.lines().collect::<Vec<_>>(), 0)
}

fn blocks(mut lines: &[&str], depth: usize) -> Vec<Node> {
    let mut nodes = Vec::new();
    while let [first, rest @ ..] = lines {
        let line = first.trim();
        let following =
            |belongs: &dyn Fn(&str) -> bool| rest.iter().take_while(|line| belongs(line)).count();
        let (node, more) = if line.is_empty() {
            (None, 0)
        } else if line.starts_with("```") {
            let count = following(&|line| !line.trim().starts_with("```"));
            (Some(plain("pre", &rest[..count].join("\n"))), rest.len().min(count + 1))
        } else if let Some((tag, title)) = heading(line) {
            (Some(Node::Element(tag, inline(title, 0))), 0)
        } else if is_rule(line) {
            (Some(Node::Element("hr", Vec::new())), 0)
        } else if line.starts_with('>') && depth < MAX_DEPTH {
            let count = following(&|line| line.trim().starts_with('>'));
            let quoted: Vec<_> = lines[..=count].iter().map(|line| &line.trim()[1..]).collect();
            (Some(Node::Element("blockquote", blocks(&quoted, depth + 1))), count)
        } else if let Some((tag, _)) = item(line).filter(|_| depth < MAX_DEPTH) {
            let is_inside = |line: &str| indent(line) > indent(first) && !line.trim().is_empty();
            let count = following(&|line| {
                is_inside(line) || item(line).is_some_and(|other| other.0 == tag)
            });
            let items = lines[..=count].chunk_by(|_, next| is_inside(next)).map(|lines| {
                let text = item(lines[0]).map_or(lines[0], |(_, text)| text);
                Node::Element("li", blocks(&[&[text], &lines[1..]].concat(), depth + 1))
            });
            let list = match line.split(['.', ')']).next().and_then(|number| number.parse().ok()) {
                Some(start) if tag == "ol" => Node::Numbered(start, items.collect()),
                _ => Node::Element(tag, items.collect()),
            };
            (Some(list), count)
        } else if line.contains('|') && rest.first().is_some_and(|line| is_table_rule(line)) {
            let count = following(&|line| line.contains('|'));
            let body = rest[1..count].iter().map(|line| row("td", line));
            (
                Some(Node::Element("table", [row("th", line)].into_iter().chain(body).collect())),
                count,
            )
        } else {
            let count = following(&|line| !starts_block(line.trim()));
            (Some(Node::Element("p", inline(lines[..=count].join("\n").trim(), 0))), count)
        };
        nodes.extend(node);
        lines = &rest[more..];
    }
    nodes
}

fn starts_block(line: &str) -> bool {
    let is_marked = line.starts_with("```") || line.starts_with('>');
    line.is_empty() || is_marked || is_rule(line) || heading(line).or(item(line)).is_some()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// They rank below the panel's own title.
fn heading(line: &str) -> Option<(&'static str, &str)> {
    let (marks, title) = line.split_once(' ')?;
    let tag = ["h4", "h5", "h6", "h6", "h6", "h6"].get(marks.len().checked_sub(1)?)?;
    marks.bytes().all(|mark| mark == b'#').then_some((tag, title))
}

fn item(line: &str) -> Option<(&'static str, &str)> {
    match line.trim_start().split_once(' ')? {
        ("-" | "*" | "+", text) => Some(("ul", text)),
        (number, text) => {
            number.strip_suffix(['.', ')'])?.parse::<u16>().ok().map(|_| ("ol", text))
        }
    }
}

fn is_rule(line: &str) -> bool {
    line.len() >= 3 && ['-', '*', '_'].iter().any(|mark| line.trim_matches(*mark).is_empty())
}

fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}

fn row(tag: &'static str, line: &str) -> Node {
    let cells = line.trim().trim_matches('|').split('|');
    Node::Element("tr", cells.map(|cell| Node::Element(tag, inline(cell.trim(), 0))).collect())
}

fn inline(mut text: &str, depth: usize) -> Vec<Node> {
    let (mut nodes, mut previous) = (Vec::new(), ' ');
    while let Some(next) = text.chars().next() {
        let is_in_word = previous.is_alphanumeric() || "_${".contains(previous);
        let marked = span(text, is_in_word, depth).filter(|_| depth < MAX_DEPTH);
        let (node, rest) =
            marked.unwrap_or_else(|| (Node::Text(next.into()), &text[next.len_utf8()..]));
        match (nodes.last_mut(), node) {
            (Some(Node::Text(before)), Node::Text(more)) => *before += &more,
            (_, node) => nodes.push(node),
        }
        (text, previous) = (rest, next);
    }
    nodes
}

/// What `text` holds between `open` at its start and the next `close`, and what follows.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let rest = text.strip_prefix(open)?;
    let mut places = rest.as_bytes().windows(close.len()).take(REACH);
    let end = places.position(|at| at == close.as_bytes()).filter(|end| *end > 0)?;
    Some((&rest[..end], &rest[end + close.len()..]))
}

/// The same for parentheses, which may nest, as in the address of a query.
fn in_parentheses(text: &str) -> Option<(&str, &str)> {
    let (rest, mut depth) = (text.strip_prefix('(')?, 1);
    let end = rest.bytes().take(REACH).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some((&rest[..end], &rest[end + 1..]))
}

/// The marked span that `text` starts with, and what follows it.
fn span(text: &str, is_in_word: bool, depth: usize) -> Option<(Node, &str)> {
    let inner = |text| if depth < MAX_DEPTH { inline(text, depth + 1) } else { Vec::new() };
    if let Some((escaped, rest)) = text.strip_prefix('\\').and_then(|rest| rest.split_at_checked(1))
    {
        return escaped
            .starts_with(|c: char| c.is_ascii_punctuation())
            .then(|| (Node::Text(escaped.into()), rest));
    }
    if let Some((code, rest)) = between(text, "`", "`") {
        return Some((plain("code", code), rest));
    }
    // An image would ask a third party, so it is a link as well.
    if let Some((label, rest)) = between(text.strip_prefix('!').unwrap_or(text), "[", "]") {
        let (target, rest) = in_parentheses(rest)?;
        return Some((Node::Link(target.split_whitespace().next()?.into(), inner(label)), rest));
    }
    if !is_in_word && depth == 0 && (text.starts_with("https://") || text.starts_with("http://")) {
        let word = text.split([' ', '\n', '<', '>', '"']).next()?;
        let mut url = word.trim_end_matches(['.', ',', ')', ';']);
        let unclosed = url.matches('(').count().saturating_sub(url.matches(')').count());
        let closing =
            word[url.len()..].bytes().take(unclosed).take_while(|byte| *byte == b')').count();
        url = &word[..url.len() + closing];
        return Some((Node::Link(url.into(), vec![Node::Text(url.into())]), &text[url.len()..]));
    }
    let marks = [("**", "strong"), ("__", "strong"), ("~~", "del"), ("*", "em"), ("_", "em")];
    let (mark, tag) = marks.into_iter().find(|(mark, _)| text.starts_with(mark))?;
    let (content, rest) =
        between(text, mark, mark).filter(|(content, _)| content.trim() == *content)?;
    (!is_in_word || !mark.starts_with('_')).then(|| (Node::Element(tag, inner(content)), rest))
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
            Node::Numbered(start, items) => format!("ol{start}({})", outline(items)),
            Node::Element(tag, children) => format!("{tag}({})", outline(children)),
        };
        nodes.iter().map(node).collect()
    }

    #[test]
    fn it_reads_blocks_and_spans() {
        let cases = [
            ("# Run book\r\nSee **this _now_**.", "h4(Run book)p(See strong(this em(now)).)"),
            ("- a\n  - b\n- `c*`\n\n1. d", "ul(li(p(a)ul(li(p(b))))li(p(code(c*))))ol1(li(p(d)))"),
            ("1. Drain\n\n2. Restart", "ol1(li(p(Drain)))ol2(li(p(Restart)))"),
            (
                "[a](/g?e=rate(x)) (http://b.test/f(x)).",
                "p(a[/g?e=rate(x)](a) (a[http://b.test/f(x)](http://b.test/f(x))).)",
            ),
            ("```sh\n# *a*\n```\n---\n> b", "pre(# *a*)hr()blockquote(p(b))"),
            ("| a | b |\n|---|--:|\n| 1 | 2 |", "table(tr(th(a)th(b))tr(td(1)td(2)))"),
            (
                "[a](/b \"c\") ![d](e) http://f.test/g.",
                "p(a[/b](a) a[e](d) a[http://f.test/g](http://f.test/g).)",
            ),
            ("node_cpu_seconds * 2 * $__range_s \\*a*", "p(node_cpu_seconds * 2 * $__range_s *a*)"),
            ("<img src=x onerror=alert(1)>", "p(<img src=x onerror=alert(1)>)"),
        ];
        for (text, expected) in cases {
            assert_eq!(outline(&markdown(text)), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_letter_is_lost_or_doubled(text in "[-*_>#\\[\\]|~\\\\ \n1.é]{0,200}") {
            let count = |text: &str| text.matches('é').count();
            prop_assert_eq!(count(&outline(&markdown(&text))), count(&text));
        }
    }
}
