//! The colours that a line takes on its way up an axis.

use super::scale::Scale;
use crate::style::{Color, ColorBy, Style};

/// Each is a place from 0 at the foot of the axis to 1 at its top, and they ascend. Empty where the
/// line has one colour.
pub fn color_stops(style: &Style, scale: &Scale) -> Vec<(f64, Color)> {
    let (min, max) = (style.min.unwrap_or(scale.min), style.max.unwrap_or(scale.max));
    let place = |value: f64| scale.position(value.clamp(scale.min, scale.max)).clamp(0.0, 1.0);
    let at_share = |share: f64| place(min + share * (max - min));
    match (style.color_by, &style.gradient, &style.thresholds) {
        (Some(ColorBy::Gradient) | None, Some(colors), _) => {
            let last = colors.len().saturating_sub(1).max(1) as f64;
            (0..)
                .zip(colors.iter())
                .map(|(n, it)| (at_share(f64::from(n) / last), it.clone()))
                .collect()
        }
        (Some(ColorBy::Thresholds) | None, _, Some(steps)) => {
            let start = |from: f64| match style.relative_thresholds {
                Some(true) => at_share(from / 100.0),
                _ => place(from),
            };
            let ends = steps.iter().skip(1).map(|next| start(next.from)).chain([1.0]);
            let bands =
                steps.iter().zip(ends).map(|(step, end)| (start(step.from), end, &step.color));
            let bands = bands.filter(|(start, end, _)| start < end);
            bands
                .flat_map(|(start, end, color)| [(start, color.clone()), (end, color.clone())])
                .collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::style::{Hue, Threshold};

    #[test]
    fn each_threshold_within_the_axis_has_its_band() {
        let [green, orange, red] = [Hue::Green, Hue::Orange, Hue::Red].map(Color::Themed);
        let steps = [(f64::NEG_INFINITY, &green), (50.0, &orange), (500.0, &red)];
        let steps = steps.map(|(from, color)| Threshold { from, color: color.clone() });
        let style = Style {
            min: Some(0.0),
            max: Some(200.0),
            thresholds: Some(steps.into()),
            ..Style::default()
        };
        let scale = Scale::new(&style, Default::default());
        let expected = [(0.0, green.clone()), (0.25, green), (0.25, orange.clone()), (1.0, orange)];
        assert_eq!(color_stops(&style, &scale), expected);
        assert_eq!(color_stops(&Style { color_by: Some(ColorBy::Series), ..style }, &scale), []);
    }
}
