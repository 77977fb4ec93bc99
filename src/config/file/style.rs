use super::{Texts, objects, scalars::even_if_null};
use crate::model::{
    Axis, Bounds, Color, ColorBy, ColumnKind, Comparison, Draw, Paint, Reducer, Setting, Value,
};

objects! {
    Style {
        /// Shown in place of each name, with {{label}} for a label and {{}} for the name.
        pub display_name: Option<String>,
        /// A known unit such as bytes, percent, ms or short, or any text as a suffix.
        pub unit: Option<String>,
        /// Digits after the point, up to 12.
        pub decimals: Option<u8>,
        /// The low end of the gauge or axis.
        pub min: Option<f64>,
        /// The high end of the gauge or axis.
        pub max: Option<f64>,
        /// Takes an end that is not set from the samples of the whole panel, or of each field.
        pub bounds: Option<Bounds>,
        /// An axis reaches at least this low.
        pub soft_min: Option<f64>,
        /// An axis reaches at least this high.
        pub soft_max: Option<f64>,
        /// Shown for a missing value.
        pub no_value: Option<String>,
        /// The colour where no threshold or mapping gives one.
        pub color: Option<Color>,
        /// What decides the colour of a value. If set, it decides that of a line as well.
        pub color_by: Option<ColorBy>,
        /// Colours from min to max.
        pub gradient: Option<Vec<Color>>,
        pub thresholds: Option<Vec<Threshold>>,
        /// Each threshold is a percentage of the way from min to max.
        pub relative_thresholds: Option<bool>,
        /// Whether a chart draws the thresholds: true by default.
        pub threshold_lines: Option<bool>,
        #[serde(default)]
        pub mappings: Vec<Mapping>,
        /// What takes the colour in a stat or a table's cell: text by default.
        pub paint: Option<Paint>,
        /// Where a table's cell leads, with {{}} for its value and {{column}} for another of its row.
        pub link: Option<String>,
        /// A value to show below a table's column.
        pub footer: Option<Reducer>,
        pub draw: Option<Draw>,
        /// The opacity of the area below a line, from 0 to 100.
        pub fill: Option<u8>,
        pub line_width: Option<u8>,
        pub dashed: Option<bool>,
        /// Marks each sample on a line.
        pub points: Option<bool>,
        pub connect_gaps: Option<bool>,
        /// Piles the series on each other.
        pub stack: Option<bool>,
        /// Series of different groups are piled apart.
        pub stack_group: Option<String>,
        /// Draws the values below the axis.
        pub negative: Option<bool>,
        /// Draws a level line at the first value.
        pub constant: Option<bool>,
        /// By default left, and right for a series with another unit.
        pub axis: Option<Axis>,
        pub axis_label: Option<String>,
        /// A logarithmic axis.
        pub log: Option<bool>,
        pub in_chart: Option<bool>,
        pub in_legend: Option<bool>,
    }

    /// A style for the series or columns that pass all of name, regex, query, type and when.
    Override {
        /// A name, or a list of them.
        #[serde(default)]
        pub name: Texts,
        /// A regular expression for the name.
        pub regex: Option<String>,
        /// The id of a query.
        pub query: Option<String>,
        #[serde(rename = "type")]
        pub kind: Option<ColumnKind>,
        pub when: Option<When>,
        /// Applies it to all the others instead.
        #[serde(default)]
        pub invert: bool,
        /// Shown in place of the name.
        pub title: Option<String>,
        pub hidden: Option<bool>,
        /// Settings of the panel or of an earlier override to take back.
        #[serde(default)]
        pub unset: Vec<Setting>,
        #[serde(rename = "*")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(flatten))]
        pub style: Style,
    }

    /// Compares a value of the series with a number, or without one with the missing value.
    When {
        pub reduce: Reducer,
        pub is: Comparison,
        pub value: Option<f64>,
    }

    /// The colour of values from this one up. Without a value, of all below the next.
    Threshold {
        pub value: Option<f64>,
        pub color: Color,
    }

    /// Replaces one value, which may be null; those from `from` to `to`; or those that match regex.
    Mapping {
        #[serde(deserialize_with = "even_if_null")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "Option<serde_json::Value>"))]
        pub value: Option<Value>,
        pub from: Option<f64>,
        pub to: Option<f64>,
        pub regex: Option<String>,
        pub text: Option<String>,
        pub color: Option<Color>,
    }
}
