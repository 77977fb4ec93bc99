//! What a colour warns of.

use super::{
    Shown, Style,
    color::{Color, Hue},
};
use crate::value::Value;

impl Style {
    /// What a threshold's colour says of `value`, for those who cannot tell the colour.
    pub fn level(&self, value: &Value, shown: &Shown) -> Option<&'static str> {
        let reached = self.threshold(value.number()?)?;
        let is_decoration = self.steps().len() == 1 && reached.from.is_infinite();
        let color = shown.color.as_ref().filter(|color| **color == reached.color && !is_decoration);
        Some(if is_critical(color?)? { "critical" } else { "warning" })
    }
}

/// Nothing, for a colour that warns of nothing.
pub fn is_critical(color: &Color) -> Option<bool> {
    match color {
        Color::Themed(Hue::Red) => Some(true),
        Color::Themed(Hue::Orange | Hue::Yellow) => Some(false),
        Color::Mix(shade) => is_critical(&shade.0),
        Color::Hex(hex) if !color.is_transparent() => {
            let [_, red, green, blue] = u32::from_str_radix(hex.get(1..7)?, 16).ok()?.to_be_bytes();
            let chroma = f64::from(red.max(green)) - f64::from(green.min(blue));
            let degrees = 60.0 * (f64::from(green) - f64::from(blue)) / chroma;
            let is_warm = chroma > 64.0 && green <= red.saturating_add(8) && degrees > -20.0;
            is_warm.then_some(degrees < 18.0)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warm_colours_warn_and_red_ones_are_critical() {
        let level = |color: &str| is_critical(&color.to_owned().try_into().unwrap());
        for red in ["red", "Dark-Red", "#d44a3a", "#F2495C", "#f53636e6"] {
            assert_eq!(level(red), Some(true), "{red}");
        }
        for warm in ["orange", "light-yellow", "#ed8128", "#EAB839", "#ff0"] {
            assert_eq!(level(warm), Some(false), "{warm}");
        }
        for calm in
            ["green", "dark-green", "#299c46", "#5794F2", "#B877D9", "#ccc", "#000", "#ff000000"]
        {
            assert_eq!(level(calm), None, "{calm}");
        }
    }
}
