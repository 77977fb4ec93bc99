//! Colours that are safe to put in a style.

use std::rc::Rc;

use macro_rules_attribute::apply;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::keyword;

/// A colour that each theme defines for itself.
#[apply(keyword)]
pub enum Hue {
    Blue,
    Green,
    Orange,
    Purple,
    Teal,
    Pink,
    Yellow,
    Red,
    Gray,
    Text,
}

/// What may precede a hue, the colour that it mixes in, and how much of that.
const SHADES: [(&str, &str, u8); 2] = [("dark-", "#000000", 18), ("light-", "#ffffff", 35)];

/// blue, green, orange, purple, teal, pink, yellow, red, gray, or #rrggbb.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub enum Color {
    Themed(Hue),
    /// `#rrggbb` or `#rrggbbaa`.
    Hex(String),
    /// Two colours, and the percentage of the second.
    Mix(Rc<(Color, Color, u8)>),
}

impl Color {
    /// The colour of the nth series that has none of its own: each hue, then blends of two.
    pub fn nth(index: usize) -> Self {
        const HUES: usize = 9;
        let hue = |index: usize| Self::Themed(Hue::ALL[index % HUES]);
        match index / HUES % 4 {
            0 => hue(index),
            1 => hue(index).mixed(Self::Themed(Hue::Text), 45),
            round => hue(index).mixed(hue(index + round + 1), 50),
        }
    }

    /// The colour at `fraction` of the way through `stops`.
    pub fn along(stops: &[Self], fraction: f64) -> Option<Self> {
        let place = fraction.clamp(0.0, 1.0) * stops.len().checked_sub(1)? as f64;
        let (before, after) = (stops.get(place as usize)?, stops.get(place.ceil() as usize)?);
        Some(before.clone().mixed(after.clone(), (place.fract() * 100.0) as u8))
    }

    fn mixed(self, other: Self, percent: u8) -> Self {
        if percent == 0 { self } else { Self::Mix((self, other, percent).into()) }
    }

    /// Near black or near white, a colour would vanish on one theme's surface. Such a one is moved
    /// towards the colour of text, which leaves it much as it is in the other theme.
    pub fn legible(&self) -> Self {
        let Self::Hex(hex) = self else { return self.clone() };
        let channel = |at: usize| {
            let level = hex.get(at..at + 2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
            (f64::from(level.unwrap_or_default()) / 255.0).powf(2.2)
        };
        let percent = match 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) {
            _ if self.is_transparent() => 0,
            ..0.03 => 65,
            ..0.1 => 45,
            0.8.. => 30,
            _ => 0,
        };
        self.clone().mixed(Self::Themed(Hue::Text), percent)
    }

    pub fn is_transparent(&self) -> bool {
        matches!(self, Self::Hex(hex) if hex.len() == 9 && hex.ends_with("00"))
    }

    pub fn css(&self) -> String {
        self.css_with(&|hue| format!("var(--{hue})"))
    }

    /// For a canvas, which knows no variables: `resolve` gives the colour of each.
    pub fn css_with(&self, resolve: &dyn Fn(&str) -> String) -> String {
        match self {
            Self::Themed(hue) => resolve(hue.word()),
            Self::Hex(hex) => hex.clone(),
            Self::Mix(mix) => {
                let (first, second) = (mix.0.css_with(resolve), mix.1.css_with(resolve));
                format!("color-mix(in oklab, {first}, {second} {}%)", mix.2)
            }
        }
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        for (shade, towards, percent) in SHADES {
            if let Some(hue) = text.to_ascii_lowercase().strip_prefix(shade) {
                let hue = Self::Themed(hue.to_owned().try_into()?);
                return Ok(hue.mixed(Self::Hex(towards.into()), percent));
            }
        }
        let digits = text.strip_prefix('#').filter(|d| d.chars().all(|c| c.is_ascii_hexdigit()));
        match digits {
            Some(digits) if matches!(digits.len(), 6 | 8) => Ok(Self::Hex(text)),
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
    fn only_a_colour_that_would_vanish_is_changed() {
        let is_changed = |hex: &str| Color::Hex(hex.into()).legible() != Color::Hex(hex.into());
        assert!(["#000000", "#052b51", "#3f2b5b", "#ffffff"].into_iter().all(is_changed));
        assert!(!["#7eb26d", "#e24d42", "#1f78c1", "#00000000"].into_iter().any(is_changed));
    }

    #[test]
    fn only_colours_reach_a_style() {
        let css = |text: &str| Color::try_from(text.to_owned()).ok().map(|color| color.css());
        assert_eq!(css("Red").as_deref(), Some("var(--red)"));
        assert_eq!(css("#0aF").as_deref(), Some("#00aaFF"));
        assert_eq!(css("red;background:url(x)"), None);
        assert_eq!(css("#12345"), None);
    }
}
