//! A fault in the config: where it is and what causes it.

use std::fmt;

use lookout_data::syntax_cause;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::decode::{DecodeError, decode};

pub const FILE_NAME: &str = "dashboard.json";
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

    pub fn from_syntax(text: &str, error: &serde_json::Error) -> Self {
        let position = format!("line {}, column {}", error.line(), error.column());
        let cause = match text.trim_start().chars().next() {
            None => "the file is empty".into(),
            Some('<') => {
                "the server sent a web page, not JSON; is the file beside index.html?".into()
            }
            _ if text.contains('\0') => NOT_UTF8.into(),
            _ => format!("this is not valid JSON: {}", syntax_cause(text, error)),
        };
        Self::error(position, cause)
    }

    /// Bytes that are not UTF-8 have each become a replacement character by now.
    pub fn of_encoding(text: &str) -> Option<Self> {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER))?;
        Some(Self::warning(format!("line {}", line + 1), NOT_UTF8))
    }

    /// A key that is missing is often one that is misspelled, so `unknown` keys beside it are named.
    pub(super) fn from_shape(error: DecodeError, unknown: &[DecodeError]) -> Self {
        let parent = |place: &str| place.rsplit_once('.').map(|(parent, _)| parent.to_owned());
        let beside = unknown.iter().filter(|key| parent(&key.place) == parent(&error.place));
        let cause = beside.fold(error.cause, |cause, key| format!("{cause} ({})", key.cause));
        Self::error(error.place, cause)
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

/// The value, and a warning for each unknown key.
pub fn read<T: DeserializeOwned + JsonSchema>(json: &Json) -> Result<(T, Vec<Problem>), Problem> {
    let (value, unknown) = decode(json);
    let value = value.map_err(|error| Problem::from_shape(error, &unknown))?;
    Ok((value, unknown.into_iter().map(|key| Problem::warning(key.place, key.cause)).collect()))
}
