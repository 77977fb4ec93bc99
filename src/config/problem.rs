//! A fault in the config: where it is and what causes it.

use std::fmt;

use super::FILE_NAME;
use crate::model::Misfit;

const NOT_UTF8: &str = "the file is not UTF-8; save it in that encoding";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    /// A path such as `dashboards[0].refresh`, a line and column, or empty for the whole file.
    pub place: String,
    pub cause: String,
}

impl Problem {
    pub fn error(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { severity: Severity::Error, place: place.into(), cause: cause.into() }
    }

    pub fn warning(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(place, cause) }
    }

    pub(super) fn from_syntax(text: &str, error: &serde_json::Error) -> Self {
        let position = format!("line {}, column {}", error.line(), error.column());
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let cause = match text.trim_start().chars().next() {
            None => "the file is empty".into(),
            Some('<') => {
                "the server sent a web page, not JSON; is the file beside index.html?".into()
            }
            _ if text.contains('\0') => NOT_UTF8.into(),
            _ => format!("this is not valid JSON: {cause}"),
        };
        Self::error(position, cause)
    }

    /// Bytes that are not UTF-8 have each become a replacement character by now.
    pub(super) fn of_encoding(text: &str) -> Option<Self> {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER))?;
        Some(Self::warning(format!("line {}", line + 1), NOT_UTF8))
    }

    /// A key that is missing is often one that is misspelled, so `unknown` keys beside it are named.
    pub(super) fn from_shape(misfit: Misfit, unknown: &[Misfit]) -> Self {
        let parent = |place: &str| place.rsplit_once('.').map(|(parent, _)| parent.to_owned());
        let beside = unknown.iter().filter(|key| parent(&key.place) == parent(&misfit.place));
        let cause = beside.fold(misfit.cause, |cause, key| format!("{cause} ({})", key.cause));
        Self::error(misfit.place, cause)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.place.as_str() {
            "" => write!(f, "{FILE_NAME}: {}", self.cause),
            place => write!(f, "{FILE_NAME}, at {place}: {}", self.cause),
        }
    }
}
