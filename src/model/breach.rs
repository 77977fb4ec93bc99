//! The values of a panel that have crossed a threshold into a colour of warning.

use super::{Color, ColorBy, Content, Frame, Hue, PanelKind, Shown, Style, Value};

#[derive(Debug, PartialEq)]
pub struct Breach {
    pub series: String,
    /// As the panel shows it.
    pub value: String,
    /// Red, as opposed to yellow or orange.
    pub is_critical: bool,
}

impl Content {
    pub fn can_breach(&self) -> bool {
        let styles = self.overrides.iter().map(|over| self.style.clone().overlaid(&over.style));
        styles.chain([self.style.clone()]).any(|style| {
            self.shows_thresholds(&style)
                && style.steps().iter().any(|step| is_critical(&step.color).is_some())
        })
    }

    pub fn breaches(&self, frame: &Frame) -> Vec<Breach> {
        let values: Vec<_> = frame.series.iter().map(|series| self.reducer.apply(series)).collect();
        let numbers: Vec<f64> = values.iter().filter_map(Value::number).collect();
        let breaches = frame.series.iter().zip(&values).filter_map(|(series, value)| {
            let style = self.style_of(series).among(0, numbers.iter().copied());
            let reached =
                style.threshold(value.number()?).filter(|_| self.shows_thresholds(&style));
            Some(Breach {
                is_critical: is_critical(&reached?.color)?,
                series: series.name.clone(),
                value: style.show(value).whole(),
            })
        });
        breaches.collect()
    }

    /// Grafana gives every panel a red threshold at 80, whether it uses it or not.
    fn shows_thresholds(&self, style: &Style) -> bool {
        match self.kind {
            PanelKind::Stat | PanelKind::Gauge | PanelKind::BarGauge => {
                matches!(style.color_by, Some(ColorBy::Thresholds) | None)
            }
            PanelKind::TimeSeries => style.threshold_lines != Some(false),
            _ => false,
        }
    }
}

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
fn is_critical(color: &Color) -> Option<bool> {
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
