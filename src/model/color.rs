//! Colours that are safe to put in a style.

use serde::Deserialize;

use super::keyword;

keyword! {
    /// A colour that each theme defines for itself.
    pub enum Hue {
        Blue = "blue",
        Green = "green",
        Orange = "orange",
        Purple = "purple",
        Teal = "teal",
        Pink = "pink",
        Yellow = "yellow",
        Red = "red",
        Gray = "gray",
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Color {
    Themed(Hue),
    /// `#rrggbb`.
    Hex(String),
}

impl Color {
    /// The colour of the nth series that has none of its own.
    pub fn nth(index: usize) -> Self {
        Self::Themed(Hue::ALL[index % Hue::ALL.len()])
    }

    pub fn css(&self) -> String {
        match self {
            Self::Themed(hue) => format!("var(--{})", hue.word()),
            Self::Hex(hex) => hex.clone(),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|d| d.chars().all(|c| c.is_ascii_hexdigit()));
        match digits {
            Some(digits) if digits.len() == 6 => Ok(Self::Hex(text)),
            Some(digits) if digits.len() == 3 => {
                let doubled: String = digits.chars().flat_map(|digit| [digit, digit]).collect();
                Ok(Self::Hex(format!("#{doubled}")))
            }
            _ => Hue::try_from(text)
                .map(Self::Themed)
                .map_err(|error| format!("{error}, or a colour such as #1f77b4")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colours_reach_a_style() {
        let css = |text: &str| Color::try_from(text.to_owned()).ok().map(|color| color.css());
        assert_eq!(css("Red").as_deref(), Some("var(--red)"));
        assert_eq!(css("#0aF").as_deref(), Some("#00aaFF"));
        assert_eq!(css("red;background:url(x)"), None);
        assert_eq!(css("#12345"), None);
    }
}
