//! The time zone that times are written in.

use arrayvec::ArrayString;
use schemars::JsonSchema;
use serde::Deserialize;

/// browser, utc, or an IANA name such as Europe/Berlin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub enum Zone {
    #[default]
    Local,
    Utc,
    /// Only the browser can tell whether there is such a zone.
    Named(ArrayString<40>),
}

impl Zone {
    pub fn name(&self) -> &str {
        match self {
            Self::Local => "browser",
            Self::Utc => "utc",
            Self::Named(name) => name,
        }
    }

    pub fn unknown(name: &str) -> String {
        format!("\"{name}\" is not browser, utc, or a time zone such as Europe/Berlin")
    }
}

impl TryFrom<String> for Zone {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_it = |zone: &Self| zone.name().eq_ignore_ascii_case(&name);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "/_+-".contains(c));
        let named = ArrayString::from(&name).ok().filter(|_| is_name).map(Self::Named);
        [Self::Local, Self::Utc]
            .into_iter()
            .find(is_it)
            .or(named)
            .ok_or_else(|| Self::unknown(&name))
    }
}
