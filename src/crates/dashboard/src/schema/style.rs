use lookout_data::{
    Align, Axis, Bounds, Color, ColorBy, ColumnKind, Comparison, Draw, Paint, Reducer, Setting,
    Texts,
};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use crate::decode::with_place;

#[derive(Deserialize, JsonSchema)]
pub struct Style {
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
    #[schemars(extend("x-for" = "timeseries"))]
    pub soft_min: Option<f64>,
    /// An axis reaches at least this high.
    #[schemars(extend("x-for" = "timeseries"))]
    pub soft_max: Option<f64>,
    /// Shown for a missing value.
    pub no_value: Option<String>,
    /// A chart draws a missing value as this number, and a reducer counts it so.
    pub missing_as: Option<f64>,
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
    #[schemars(extend("x-for" = "timeseries"))]
    pub threshold_lines: Option<bool>,
    #[serde(default)]
    pub mappings: Vec<Mapping>,
    /// What takes the colour in a stat or a table's cell: text by default.
    #[schemars(extend("x-for" = "stat table"))]
    pub paint: Option<Paint>,
    /// Where a table's cell leads, with {{}} for its value and {{column}} for another of its row.
    #[schemars(extend("x-for" = "table"))]
    pub link: Option<String>,
    /// Offered in a table's cell, and elsewhere for each series in a menu of the panel.
    #[serde(default)]
    pub data_links: Vec<DataLink>,
    #[schemars(extend("x-for" = "table"))]
    pub align: Option<Align>,
    /// Of a column, in pixels.
    #[schemars(extend("x-for" = "table"))]
    pub width: Option<u16>,
    /// A value to show below a table's column.
    #[schemars(extend("x-for" = "table"))]
    pub footer: Option<Reducer>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub draw: Option<Draw>,
    /// The opacity of the area below a line, from 0 to 100.
    #[schemars(extend("x-for" = "timeseries"))]
    pub fill: Option<u8>,
    /// The area fades toward the bottom.
    #[schemars(extend("x-for" = "timeseries"))]
    pub fade: Option<bool>,
    /// The line and its area take the colour of each value, from the thresholds or the gradient.
    #[schemars(extend("x-for" = "timeseries"))]
    pub color_along: Option<bool>,
    /// The area reaches down to the series of this name.
    #[schemars(extend("x-for" = "timeseries"))]
    pub fill_to: Option<String>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub line_width: Option<u8>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub dashed: Option<bool>,
    /// Marks each sample on a line.
    #[schemars(extend("x-for" = "timeseries"))]
    pub points: Option<bool>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub point_size: Option<u8>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub connect_gaps: Option<bool>,
    /// Piles the series on each other.
    #[schemars(extend("x-for" = "timeseries barchart histogram"))]
    pub stack: Option<bool>,
    /// Series of different groups are piled apart.
    #[schemars(extend("x-for" = "timeseries"))]
    pub stack_group: Option<String>,
    /// Draws the values below the axis.
    #[schemars(extend("x-for" = "timeseries barchart"))]
    pub negative: Option<bool>,
    /// Draws a level line at the first value.
    #[schemars(extend("x-for" = "timeseries"))]
    pub constant: Option<bool>,
    /// By default left, and right for a series with another unit.
    #[schemars(extend("x-for" = "timeseries"))]
    pub axis: Option<Axis>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub axis_label: Option<String>,
    /// A logarithmic axis.
    #[schemars(extend("x-for" = "timeseries"))]
    pub log: Option<bool>,
    /// An axis that is linear this near to zero and logarithmic beyond, on both sides.
    #[schemars(extend("x-for" = "timeseries"))]
    pub symlog: Option<f64>,
    /// Puts zero in the middle of the axis.
    #[schemars(extend("x-for" = "timeseries"))]
    pub centered: Option<bool>,
    #[schemars(extend("x-for" = "timeseries barchart piechart"))]
    pub in_chart: Option<bool>,
    #[schemars(extend("x-for" = "timeseries barchart piechart"))]
    pub in_legend: Option<bool>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub in_tooltip: Option<bool>,
}

/// A style for the series or columns that pass all of its tests, from name to when.
#[derive(Deserialize, JsonSchema)]
pub struct Override {
    /// A name, or a list of them.
    #[serde(default)]
    pub name: Texts,
    /// A regular expression for the name.
    pub regex: Option<String>,
    /// As name, but once display_name has replaced a legend, the legend no longer matches.
    #[serde(default)]
    pub shown_name: Texts,
    /// A regular expression for the name as it is shown so far.
    pub shown_regex: Option<String>,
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
    #[serde(flatten, deserialize_with = "with_place")]
    pub style: Style,
}

/// Compares a value of the series with a number, or without one with the missing value.
#[derive(Deserialize, JsonSchema)]
pub struct When {
    pub reduce: Reducer,
    pub is: Comparison,
    pub value: Option<f64>,
}

/// The colour of values from this one up. Without a value, of all below the next.
#[derive(Deserialize, JsonSchema)]
pub struct Threshold {
    pub value: Option<f64>,
    pub color: Color,
}

/// Replaces one value, which may be null; those from `from` to `to`; or those that match regex.
#[derive(Deserialize, JsonSchema)]
pub struct Mapping {
    #[serde(default, deserialize_with = "even_if_null")]
    #[schemars(with = "Json", extend("type" = ["string", "number", "boolean", "null"]))]
    pub value: Option<Json>,
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub regex: Option<String>,
    /// The regex matches no number.
    #[serde(default)]
    pub only_text: bool,
    pub text: Option<String>,
    pub color: Option<Color>,
}

/// Tells `"value": null`, which matches a missing value, from no `value` at all.
fn even_if_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(from).map(Some)
}

/// A link that is filled from a row or a series.
#[derive(Deserialize, JsonSchema)]
pub struct DataLink {
    pub title: Option<String>,
    /// It may hold variables, {{x}} for a cell or a label, {{}} for the value and {{__name}} for the name.
    pub url: String,
}
