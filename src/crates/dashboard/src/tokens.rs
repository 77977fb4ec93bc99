//! The tokens of PromQL and LogQL.

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == ':'
}

/// A space or a comment.
pub fn is_blank(token: &str) -> bool {
    token.trim().is_empty() || ["#", "//", "/*"].iter().any(|start| token.starts_with(start))
}

/// Strings, comments, placeholders, names and numbers whole, and any other character by itself.
pub fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let mut is_escaped = false;
        let closes = |c: char| match first {
            _ if std::mem::take(&mut is_escaped) => false,
            '"' | '\'' if c == '\\' => {
                is_escaped = true;
                false
            }
            '#' => c == '\n',
            '$' => c == '}',
            quote => c == quote,
        };
        let length = match first {
            // LogQL has these comments too.
            '/' if rest.starts_with("//") => rest.find('\n').map(|end| end + 1),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + 4),
            '"' | '\'' | '`' | '#' => rest[1..].find(closes).map(|end| end + 2),
            '$' if rest.starts_with("${") => rest[1..].find(closes).map(|end| end + 2),
            c if is_in_name(c) || c == '$' || c == '.' => {
                rest[1..].find(|c| !is_in_name(c) && c != '.').map(|end| end + 1)
            }
            other => Some(other.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.push(token);
        rest = after;
    }
    tokens
}
