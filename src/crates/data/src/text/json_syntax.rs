//! Why a text is not JSON, in words that say what to mend. A parser only says what it expected.

/// Without the position, which `error` has.
pub fn syntax_cause(text: &str, error: &serde_json::Error) -> String {
    // The column counts bytes from 1, and is 0 where the line break before is at fault.
    let is_at_break = error.column() == 0;
    let line = text
        .split('\n')
        .nth(error.line().saturating_sub(1 + usize::from(is_at_break)))
        .unwrap_or_default();
    let at = (0..if is_at_break { line.len() + 1 } else { error.column() })
        .rfind(|at| line.is_char_boundary(*at))
        .unwrap_or(0);
    let word = line[..at].rfind(|c: char| !c.is_ascii_alphabetic()).map_or(0, |end| end + 1);
    let (rest, word) = (&line[at..], line.get(word..).unwrap_or_default().to_ascii_lowercase());
    let starts = |text: &str, starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
    let message = error.to_string();
    let expected = message.split(" at line ").next().unwrap_or_default();
    let cause = match rest.chars().next().unwrap_or_default() {
        _ if text.trim_start().starts_with('<') => "it is XML",
        _ if text.starts_with('\u{fffe}') => {
            "it is big-endian UTF-16, and has to be labelled utf-16be"
        }
        _ if text.contains('\0') => {
            "it is not in the encoding that it is read in; save or label it as UTF-8"
        }
        _ if expected == "trailing characters" && starts(rest, &["{", "["]) => {
            "more follows its first value, as in JSON Lines"
        }
        _ if starts(rest, &["//", "/*", "#"]) => "it has a comment, which JSON does not allow",
        _ if starts(&word, &["nan", "inf"]) => {
            "it has a bare NaN or Infinity; JSON needs null, or those in quotes"
        }
        '“' | '”' | '„' | '‘' | '’' => "it has curly quotes; JSON needs straight ones",
        // A curly one has not closed the text, which runs on to the next quote or the line's end.
        _ if line[..at].contains('”') => "it has curly quotes; JSON needs straight ones",
        '\'' => "it has single quotes; JSON needs double ones",
        '\u{a0}' | '\u{202f}' | '\u{2007}' => {
            "it has a no-break space, where JSON needs a plain one"
        }
        '\u{200b}' | '\u{feff}' | '\u{2060}' => "it has an invisible character",
        _ if expected == "key must be a string" => "a key is not in double quotes",
        _ => expected,
    };
    cause.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_slip_is_named() {
        for (text, cause) in [
            ("<?xml version=\"1.0\"?><a/>", "XML"),
            ("{\"é\": NaN}", "NaN"),
            ("[1, -Infinity]", "Infinity"),
            ("[nan]", "NaN"),
            ("{\r\n  // why\r\n  \"a\": 1}", "comment"),
            ("{\"a\": 1 /* why */}", "comment"),
            ("{“a”: 1}", "curly quotes"),
            ("{\"a\": \"b”,\n\"c\": 1}", "curly quotes"),
            ("{\"a\":\u{a0}1}", "no-break space"),
            ("{'a': 1}", "single quotes"),
            ("{a: 1}", "not in double quotes"),
            ("{\"a\": 1}\n{\"a\": 2}", "JSON Lines"),
            ("{\0\"\0a\0", "encoding"),
        ] {
            let error = serde_json::from_str::<serde_json::Value>(text).unwrap_err();
            assert!(
                syntax_cause(text, &error).contains(cause),
                "{text}: {}",
                syntax_cause(text, &error)
            );
        }
    }
}
