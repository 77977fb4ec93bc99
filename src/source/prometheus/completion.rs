//! What could complete the word that is being typed in PromQL.

use super::{Ask, List};
use crate::model::{METRIC_NAME, Window, sort_by};

const MAX_SUGGESTIONS: usize = 12;
const TAKE_LABELS: [&str; 6] = ["by", "without", "on", "ignoring", "group_left", "group_right"];

#[derive(Debug, PartialEq)]
pub struct Completion<'a> {
    /// What has been typed of the word.
    pub word: &'a str,
    list: List,
    metric: &'a str,
}

fn last_word(text: &str) -> &str {
    let is_boundary = |c: char| !c.is_ascii_alphanumeric() && !"_:".contains(c);
    text.rsplit(is_boundary).next().unwrap_or_default()
}

impl<'a> Completion<'a> {
    /// `typed` is the expression up to the caret.
    pub fn after(typed: &'a str) -> Option<Self> {
        let (mut open, mut is_escaped) = (Vec::<(usize, char)>::new(), false);
        for (at, c) in typed.char_indices() {
            match (open.last().map(|(_, opener)| *opener), c) {
                _ if std::mem::take(&mut is_escaped) => {}
                (Some('"' | '\''), '\\') => is_escaped = true,
                (Some(quote @ ('"' | '\'')), _) if c != quote => {}
                (Some('"' | '\''), _) | (_, ')' | ']' | '}') => _ = open.pop(),
                (_, '"' | '\'' | '(' | '[' | '{') => open.push((at, c)),
                _ => {}
            }
        }
        let before = |at: usize| last_word(typed[..at].trim_end_matches([' ', '=', '!', '~']));
        let word = last_word(typed);
        let (word, list, metric) = match open[..] {
            [.., (brace, '{'), (quote, '"' | '\'')] => {
                (&typed[quote + 1..], List::Values(before(quote).into()), before(brace))
            }
            [.., (brace, '{')]
                if typed[..typed.len() - word.len()].trim_end().ends_with(['{', ',']) =>
            {
                (word, List::Names, before(brace))
            }
            [.., (bracket, '(')] if TAKE_LABELS.contains(&before(bracket)) => {
                (word, List::Names, "")
            }
            [] | [.., (_, '(')] if word.starts_with(|c: char| !c.is_ascii_digit()) => {
                (word, List::Values(METRIC_NAME.into()), "")
            }
            _ => return None,
        };
        Some(Self { word, list, metric })
    }

    pub fn ask(&self, window: Window) -> Ask {
        let selector = Some(self.metric.to_owned()).filter(|metric| !metric.is_empty());
        Ask::List { list: self.list.clone(), selector, window }
    }

    /// Those of the server's names that hold the word, the ones that start with it first.
    pub fn among(&self, names: impl Iterator<Item = String>) -> Vec<String> {
        let word = self.word.to_ascii_lowercase();
        let names = names.filter(|name| name != METRIC_NAME && name != self.word);
        let mut found: Vec<_> = names
            .filter_map(|name| Some((name.to_ascii_lowercase().find(&word)? > 0, name)))
            .collect();
        sort_by(&mut found, |a, b| a.0.cmp(&b.0));
        let escaped = |name: String| name.replace('\\', "\\\\").replace('"', "\\\"");
        found.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| escaped(name)).collect()
    }
}
