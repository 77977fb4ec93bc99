//! How a value is shown: its unit, its colour and the text that may replace it.

mod color;
mod level;
mod overrides;
mod row_filter;

use std::rc::Rc;

pub use color::{Color, Hue};
pub use level::is_critical;
use macro_rules_attribute::apply;
pub use overrides::{Override, Test};
pub use row_filter::{RowFilter, StyledColumn};

use crate::{
    frame::{Extent, Reducer, extent},
    keyword,
    pattern::Pattern,
    unit::Unit,
    value::Value,
};

/// Stands where there is no value.
const NO_VALUE: &str = "–";

/// Declares a style's optional settings, so that none can be left out of an overlay.
macro_rules! style {
    ($($(#[$meta:meta])* $name:ident: $type:ty,)+) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Style {
            $($(#[$meta])* pub $name: Option<$type>,)+
            pub mappings: Vec<Mapping>,
            pub data_links: Vec<DataLink>,
        }

        impl Style {
            /// This style, with whatever `over` sets taking its place.
            pub fn overlaid(mut self, over: &Self) -> Self {
                $(if over.$name.is_some() {
                    self.$name.clone_from(&over.$name);
                })+
                Self {
                    mappings: [over.mappings.as_slice(), &self.mappings].concat(),
                    data_links: [over.data_links.as_slice(), &self.data_links].concat(),
                    ..self
                }
            }
        }
    };
}

style! {
    /// Replaces the name of the series or column.
    title: String,
    hidden: bool,
    unit: Unit,
    decimals: u8,
    min: f64,
    max: f64,
    /// Where an end that is not set comes from.
    bounds: Bounds,
    /// An axis reaches at least this far.
    soft_min: f64,
    soft_max: f64,
    no_value: String,
    /// Stands for a missing value in a chart and in a reducer.
    missing_as: f64,
    color: Color,
    color_by: ColorBy,
    /// From `min` to `max`.
    gradient: Rc<[Color]>,
    /// Ascending.
    thresholds: Rc<[Threshold]>,
    /// Each is a percentage of the way from `min` to `max`.
    relative_thresholds: bool,
    threshold_lines: bool,
    paint: Paint,
    /// Where a table's cell leads.
    link: String,
    /// Shown below a table's column.
    footer: Reducer,
    align: Align,
    /// Of a table's column, in pixels.
    width: u16,
    draw: Draw,
    /// The opacity of the area below a line, in percent.
    fill: u8,
    /// The area fades toward the bottom.
    fade: bool,
    /// A line takes the colour of each of its values.
    color_along: bool,
    /// The name of the series down to which the area reaches.
    fill_to: String,
    line_width: u8,
    dashed: bool,
    points: bool,
    point_size: u8,
    connect_gaps: bool,
    stack: bool,
    stack_group: String,
    /// Drawn below the axis.
    negative: bool,
    /// Drawn level, at its first value.
    constant: bool,
    axis: Axis,
    axis_label: String,
    log: bool,
    /// The axis is linear this near to zero, and logarithmic beyond. 0 is an ordinary axis.
    symlog: f64,
    /// Zero is in the middle of the axis.
    centered: bool,
    in_chart: bool,
    in_legend: bool,
    in_tooltip: bool,
}

/// Whose lowest and highest sample are the ends of a gauge or a gradient.
#[apply(keyword)]
pub enum Bounds {
    Panel,
    Field,
}

/// What an override can take back.
#[apply(keyword)]
pub enum Setting {
    #[strum(serialize = "display_name")]
    Title,
    Unit,
    Decimals,
    Min,
    Max,
    NoValue,
    Link,
}

#[apply(keyword)]
pub enum ColorBy {
    Thresholds,
    Gradient,
    /// The next of the palette.
    Series,
    Fixed,
}

/// What takes a value's colour.
#[apply(keyword)]
pub enum Paint {
    Text,
    Background,
    Gauge,
    None,
}

#[apply(keyword)]
pub enum Draw {
    Lines,
    Smooth,
    Steps,
    /// Each value reaches back to the time before.
    StepsBefore,
    Bars,
    Points,
}

#[apply(keyword)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// Leads from a series or a cell to another page.
#[derive(Clone, Debug, PartialEq)]
pub struct DataLink {
    pub title: String,
    pub url: String,
}

#[apply(keyword)]
pub enum Axis {
    Left,
    Right,
    Hidden,
}

/// The colour of values from `from` up to the next threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub from: f64,
    pub color: Color,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    pub matcher: Matcher,
    pub text: Option<String>,
    pub color: Option<Color>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Matcher {
    Equals(Value),
    /// Both ends included.
    Between(f64, f64),
    /// The mapping's text may refer to its groups.
    Pattern(Pattern),
    /// The same, but it matches no number.
    TextPattern(Pattern),
}

/// A value as a panel shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub text: String,
    pub suffix: String,
    pub color: Option<Color>,
}

impl Shown {
    pub fn whole(&self) -> String {
        format!("{}{}", self.text, self.suffix)
    }
}

impl Mapping {
    fn text_for(&self, value: &Value) -> Option<String> {
        match (&self.matcher, &self.text) {
            (Matcher::Pattern(pattern) | Matcher::TextPattern(pattern), Some(text)) => {
                Some(pattern.replace(&value.to_string(), text))
            }
            (_, text) => text.clone(),
        }
    }
}

impl Matcher {
    fn matches(&self, value: &Value) -> bool {
        match self {
            Self::Equals(Value::Number(number)) => value.number() == Some(*number),
            Self::Equals(Value::Missing) => *value == Value::Missing,
            Self::Equals(expected) => {
                *value != Value::Missing && expected.to_string() == value.to_string()
            }
            Self::Between(from, to) => value.number().is_some_and(|n| (*from..=*to).contains(&n)),
            Self::Pattern(pattern) => {
                *value != Value::Missing && pattern.is_match(&value.to_string())
            }
            Self::TextPattern(pattern) => value.text().is_some_and(|text| pattern.is_match(text)),
        }
    }
}

impl Style {
    pub fn show(&self, value: &Value) -> Shown {
        let mapping = self.mapping(value);
        let (text, suffix) = match mapping.and_then(|mapping| mapping.text_for(value)) {
            Some(text) => (text, String::new()),
            None => self.format(value),
        };
        let color = mapping.and_then(|mapping| mapping.color.clone());
        // Where nothing asks for it, a missing value must not pass for a healthy one.
        let takes_base =
            self.color_by.is_some() || *value == Value::Missing && self.no_value.is_some();
        let number = value
            .number()
            .filter(|_| self.unit.as_ref().is_none_or(|it| !it.is_verbatim()) || !takes_base);
        let number = number.or(takes_base.then_some(f64::NEG_INFINITY));
        let color = color.or_else(|| self.color_of(number?));
        Shown { text, suffix, color: color.or_else(|| self.color.clone()) }
    }

    pub fn mapping(&self, value: &Value) -> Option<&Mapping> {
        self.mappings.iter().find(|mapping| mapping.matcher.matches(value))
    }

    /// The highest that `number` has reached.
    pub fn threshold(&self, number: f64) -> Option<&Threshold> {
        self.steps().iter().rfind(|threshold| number >= threshold.from)
    }

    fn color_of(&self, number: f64) -> Option<Color> {
        match (self.color_by, &self.gradient) {
            (Some(ColorBy::Gradient) | None, Some(stops)) => {
                Color::along(stops, self.fraction_of(number))
            }
            (Some(ColorBy::Thresholds) | None, _) => Some(self.threshold(number)?.color.clone()),
            _ => None,
        }
    }

    fn format(&self, value: &Value) -> (String, String) {
        // Text that only looks like a number, such as a version, changes only on request.
        let is_requested =
            self.unit.as_ref().map_or(self.decimals.is_some(), |unit| !unit.is_verbatim());
        match (value, value.number()) {
            (Value::Missing, _) => {
                (self.no_value.as_deref().unwrap_or(NO_VALUE).into(), String::new())
            }
            (Value::Text(text), _) if text.is_empty() => {
                (self.no_value.clone().unwrap_or_default(), String::new())
            }
            (Value::Number(number), _) => self.format_number(*number),
            (_, Some(number))
                if is_requested
                    && value.is_bare_number()
                    && !self.would_only_lose_digits(value) =>
            {
                self.format_number(number)
            }
            _ => (value.to_string(), String::new()),
        }
    }

    fn format_number(&self, number: f64) -> (String, String) {
        self.unit.clone().unwrap_or_default().format(number, self.decimals)
    }

    fn would_only_lose_digits(&self, value: &Value) -> bool {
        let is_plain = self.unit.as_ref().is_none_or(|unit| *unit == Unit::default());
        let integer = value.to_string().parse::<i128>();
        is_plain && integer.is_ok_and(|integer| integer.unsigned_abs() >> f64::MANTISSA_DIGITS > 0)
    }

    pub fn unset(&mut self, setting: Setting) {
        match setting {
            Setting::Title => self.title = None,
            Setting::Unit => self.unit = None,
            Setting::Decimals => self.decimals = None,
            Setting::Min => self.min = None,
            Setting::Max => self.max = None,
            Setting::NoValue => self.no_value = None,
            Setting::Link => (self.link, self.data_links) = (None, Vec::new()),
        }
    }

    /// Sets the ends that `bounds` asks for, from the field's `own` samples or the panel's.
    pub fn fitted(mut self, own: &mut dyn Iterator<Item = f64>, panel: Extent) -> Self {
        let data = match self.bounds {
            Some(Bounds::Field) => extent(own),
            Some(Bounds::Panel) => panel,
            None => None,
        };
        if let Some((low, high)) = data {
            (self.min, self.max) = (self.min.or(Some(low)), self.max.or(Some(high)));
        }
        self
    }

    /// The ends of a gauge that has to hold `values`.
    pub fn ends(&self, values: impl Iterator<Item = f64>) -> (f64, f64) {
        let finite: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        let min = self.min.unwrap_or_else(|| finite.iter().copied().fold(0.0, f64::min));
        let max = self.max.or_else(|| self.unit.as_ref()?.full_scale()).unwrap_or_else(|| {
            let absolute = self.steps().iter().filter(|_| self.relative_thresholds != Some(true));
            let thresholds = absolute.map(|threshold| threshold.from * 1.25);
            finite.iter().copied().chain(thresholds).fold(min, f64::max)
        });
        (min, if max > min { max } else { min + 1.0 })
    }

    /// With its ends set and its thresholds as values, for the `index`th of some series.
    pub fn among(mut self, index: usize, values: impl Iterator<Item = f64>) -> Self {
        let (min, max) = self.ends(values);
        if self.relative_thresholds.take() == Some(true) {
            let absolute = |step: &Threshold| Threshold {
                from: min + (max - min) * step.from / 100.0,
                color: step.color.clone(),
            };
            self.thresholds = Some(self.steps().iter().map(absolute).collect());
        }
        if self.color_by == Some(ColorBy::Series) {
            self.color = Some(Color::nth(index));
        }
        Self { min: Some(min), max: Some(max), ..self }
    }

    /// How far from `min` to `max` a number lies, from 0 to 1.
    pub fn fraction_of(&self, number: f64) -> f64 {
        let (min, max) = (self.min.unwrap_or(0.0), self.max.unwrap_or(1.0));
        ((number - min) / (max - min)).clamp(0.0, 1.0)
    }

    pub fn steps(&self) -> &[Threshold] {
        self.thresholds.as_deref().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn color(name: &str) -> Color {
        name.to_owned().try_into().unwrap()
    }

    #[test]
    fn text_that_looks_like_a_number_is_unchanged() {
        for text in ["2.0", "2.10.1", "007", "9007199254740993"] {
            assert_eq!(Style::default().show(&text.into()).whole(), text);
        }
        let whole_numbers = Style { decimals: Some(0), ..Style::default() };
        assert_eq!(whole_numbers.show(&"9007199254740993".into()).whole(), "9007199254740993");
    }

    #[test]
    fn a_numeric_string_takes_the_unit_and_the_threshold() {
        let style = Style {
            unit: Some(Unit::named("bytes")),
            thresholds: Some(
                [
                    Threshold { from: f64::NEG_INFINITY, color: color("green") },
                    Threshold { from: 2048.0, color: color("red") },
                ]
                .into(),
            ),
            ..Style::default()
        };
        let shown = style.show(&"2048".into());
        assert_eq!((shown.whole().as_str(), shown.color), ("2 KiB", Some(color("red"))));
        assert_eq!(style.show(&2047.0.into()).color, Some(color("green")));
        let missing = style.show(&Value::Missing);
        assert_eq!((missing.whole().as_str(), missing.color), (NO_VALUE, None));
    }

    #[test]
    fn the_first_matching_mapping_wins() {
        let map = |matcher, text: &str| Mapping { matcher, text: Some(text.into()), color: None };
        let style = Style {
            mappings: vec![
                map(Matcher::Equals(0.0.into()), "Down"),
                map(Matcher::Equals(Value::Missing), "Unknown"),
                map(Matcher::Between(0.0, 9.0), "Few"),
            ],
            ..Style::default()
        };
        let values = ["0".into(), Value::Missing, 9.0.into(), 10.0.into()];
        assert_eq!(
            values.map(|value| style.show(&value).whole()),
            ["Down", "Unknown", "Few", "10"]
        );
    }
}
