//! How a value is shown: its unit, its colour and the text that may replace it.

use std::rc::Rc;

use super::{Color, Pattern, Reducer, Unit, Value, keyword};

/// Stands where there is no value.
const NO_VALUE: &str = "–";

/// Declares a style's optional settings, so that none can be left out of an overlay.
macro_rules! style {
    ($($(#[$meta:meta])* $name:ident: $type:ty,)+) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Style {
            $($(#[$meta])* pub $name: Option<$type>,)+
            pub mappings: Vec<Mapping>,
        }

        impl Style {
            /// This style, with whatever `over` sets taking its place.
            pub fn overlaid(mut self, over: &Self) -> Self {
                $(if over.$name.is_some() {
                    self.$name.clone_from(&over.$name);
                })+
                Self { mappings: [over.mappings.as_slice(), &self.mappings].concat(), ..self }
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
    draw: Draw,
    /// The opacity of the area below a line, in percent.
    fill: u8,
    line_width: u8,
    dashed: bool,
    points: bool,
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
    in_chart: bool,
    in_legend: bool,
}

keyword! {
    /// Whose lowest and highest sample are the ends of a gauge or a gradient.
    pub enum Bounds {
        Panel = "panel",
        Field = "field",
    }
}

keyword! {
    /// What an override can take back.
    pub enum Setting {
        Title = "display_name",
        Unit = "unit",
        Decimals = "decimals",
        Min = "min",
        Max = "max",
        NoValue = "no_value",
        Link = "link",
    }
}

/// The lowest and the highest of some numbers.
pub type Extent = Option<(f64, f64)>;

pub fn extent(numbers: &mut dyn Iterator<Item = f64>) -> Extent {
    let ends = numbers.filter(|number| number.is_finite()).map(|number| (number, number));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

keyword! {
    pub enum ColorBy {
        Thresholds = "thresholds",
        Gradient = "gradient",
        /// The next of the palette.
        Series = "series",
        Fixed = "fixed",
    }
}

keyword! {
    /// What takes a value's colour.
    pub enum Paint {
        Text = "text",
        Background = "background",
        Gauge = "gauge",
        None = "none",
    }
}

keyword! {
    pub enum Draw {
        Lines = "lines",
        Steps = "steps",
        Bars = "bars",
        Points = "points",
    }
}

keyword! {
    pub enum Axis {
        Left = "left",
        Right = "right",
        Hidden = "hidden",
    }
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
            (Matcher::Pattern(pattern), Some(text)) => {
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
            Self::Equals(expected) => expected.to_string() == value.to_string(),
            Self::Between(from, to) => value.number().is_some_and(|n| (*from..=*to).contains(&n)),
            Self::Pattern(pattern) => {
                *value != Value::Missing && pattern.is_match(&value.to_string())
            }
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
        let color = color.or_else(|| self.color_of(value.number()?));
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
            (Value::Number(_), Some(number)) => self.format_number(number),
            (_, Some(number)) if is_requested && !self.would_only_lose_digits(value) => {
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
            Setting::Link => self.link = None,
        }
    }

    /// Sets the ends that `bounds` asks for, from the field's `own` samples or the panel's.
    pub fn fitted(mut self, own: &mut dyn Iterator<Item = f64>, panel: Extent) -> Self {
        let data = match self.bounds {
            Some(Bounds::Field) => extent(own),
            Some(Bounds::Panel) => panel,
            None => None,
        };
        let is_share = self.unit.as_ref().is_some_and(|unit| unit.full_scale().is_some());
        if let Some((low, high)) = data.filter(|(low, high)| low < high && !is_share) {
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
