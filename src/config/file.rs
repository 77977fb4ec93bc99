//! `dashboard.json` as it is written. The comments here are the descriptions in the JSON Schema.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, de::Visitor};

use crate::model::{Color, Duration, Reducer, Value};

/// Declares the objects of the file, which the tests turn into the schema.
macro_rules! objects {
    ($($(#[$meta:meta])* $name:ident { $($fields:tt)* })+) => {$(
        #[derive(Deserialize)]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), derive(schemars::JsonSchema))]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    )+};
}

/// Declares objects that also hold the keys of a style. `serde(flatten)` would do the same, but
/// it loses the place of an error.
macro_rules! styled_objects {
    ($($(#[$meta:meta])* $name:ident { $($fields:tt)* })+) => {$(
        objects! {
            $(#[$meta])*
            $name {
                $($fields)*
                /// A known unit such as bytes, percent, ms or short, or any text as a suffix.
                pub unit: Option<String>,
                /// Digits after the point, up to 12.
                pub decimals: Option<u8>,
                /// The low end of the gauge or axis.
                pub min: Option<f64>,
                /// The high end of the gauge or axis.
                pub max: Option<f64>,
                /// The colour where no threshold or mapping gives one.
                pub color: Option<Color>,
                #[serde(default)]
                pub thresholds: Vec<Threshold>,
                #[serde(default)]
                pub mappings: Vec<Mapping>,
            }
        }

        impl $name {
            pub fn style(&self) -> StyleKeys<'_> {
                StyleKeys {
                    unit: self.unit.as_deref(),
                    decimals: self.decimals,
                    min: self.min,
                    max: self.max,
                    color: self.color.as_ref(),
                    thresholds: &self.thresholds,
                    mappings: &self.mappings,
                }
            }
        }
    )+};
}

pub struct StyleKeys<'a> {
    pub unit: Option<&'a str>,
    pub decimals: Option<u8>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub color: Option<&'a Color>,
    pub thresholds: &'a [Threshold],
    pub mappings: &'a [Mapping],
}

objects! {
    /// The sources and dashboards of one Lookout.
    File {
        /// Lets an editor check the file.
        #[serde(rename = "$schema")]
        pub _schema: Option<String>,
        /// The version of this format: 1.
        #[serde(rename = "version")]
        pub _version: u64,
        pub title: Option<String>,
        /// Tabs that share it share a leader. The default is the path of the app.
        pub namespace: Option<String>,
        pub presence: Option<Presence>,
        pub sources: IndexMap<String, Source>,
        pub dashboards: Vec<Dashboard>,
    }

    /// How often tabs signal, and how long a silent one is believed.
    Presence {
        pub beat_visible: Option<Duration>,
        pub beat_hidden: Option<Duration>,
        pub suspect_after: Option<Duration>,
        pub expire_after: Option<Duration>,
        pub remove_after: Option<Duration>,
        /// A fraction from 0 to 0.5.
        pub jitter: Option<f64>,
    }

    Source {
        #[serde(rename = "type")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "crate::model::SourceKind"))]
        pub kind: String,
        /// Absolute, or relative to index.html. Every type but tabs needs one.
        pub url: Option<String>,
        /// 15s by default.
        pub timeout: Option<Duration>,
    }

    Dashboard {
        /// Its address is #/d/<id>.
        pub id: String,
        pub title: Option<String>,
        pub description: Option<String>,
        /// The interval while some tab shows it: 5s by default.
        pub refresh: Option<Duration>,
        /// The interval while it is open in hidden tabs only: 60s by default, or "off".
        pub background: Option<String>,
        /// Focus and reconnect refetch data older than this: five sixths of refresh by default.
        pub stale_time: Option<Duration>,
        /// Offers a button that opens the dashboard in one more tab.
        #[serde(default)]
        pub open_tab_button: bool,
        /// Shown above the rows.
        #[serde(default)]
        pub panels: Vec<Panel>,
        #[serde(default)]
        pub rows: Vec<Row>,
    }

    /// A group of panels that can collapse. A collapsed row asks for nothing.
    Row {
        pub id: Option<String>,
        pub title: Option<String>,
        #[serde(default)]
        pub collapsed: bool,
        #[serde(default)]
        pub panels: Vec<Panel>,
    }

    /// In a grid of 24 columns. Without x and y the panel flows into the next free place.
    Position {
        pub x: Option<u16>,
        pub y: Option<u16>,
        pub w: Option<u16>,
        pub h: Option<u16>,
    }

    Query {
        /// A key of sources.
        pub source: String,
        /// Joined to the source's url with one slash.
        pub path: Option<String>,
        /// JSONPath (RFC 9535). The default is the whole reply.
        pub select: Option<String>,
        /// The field of each record that holds its time.
        pub time: Option<String>,
        /// The field of each record that names it.
        pub label: Option<String>,
        /// The field of each record that holds its value.
        pub value: Option<String>,
        /// The name of the series; {{name}} stands for the name that it would have had.
        pub legend: Option<String>,
    }

    /// The colour of values from this one up. Without a value, of all below the next.
    Threshold {
        pub value: Option<f64>,
        pub color: Color,
    }

    /// Replaces one value, which may be null, or those from `from` to `to`.
    Mapping {
        #[serde(deserialize_with = "even_if_null")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "Option<serde_json::Value>"))]
        pub value: Option<Value>,
        pub from: Option<f64>,
        pub to: Option<f64>,
        pub text: Option<String>,
        pub color: Option<Color>,
    }

    /// The order that a table starts in.
    Sort {
        pub by: String,
        #[serde(default)]
        pub descending: bool,
    }
}

styled_objects! {
    Panel {
        pub id: String,
        #[serde(rename = "type")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "crate::model::PanelKind"))]
        pub kind: String,
        pub title: Option<String>,
        pub description: Option<String>,
        pub position: Option<Position>,
        pub query: Option<Query>,
        /// Several queries, shown together.
        #[serde(default)]
        pub queries: Vec<Query>,
        /// Which value of a series a stat or gauge shows.
        pub reduce: Option<Reducer>,
        /// Draws a stat's history below its value.
        #[serde(default)]
        pub sparkline: bool,
        /// Piles the series of a time series on each other.
        #[serde(default)]
        pub stack: bool,
        pub sort: Option<Sort>,
        #[serde(default)]
        pub overrides: Vec<Override>,
    }

    /// A style for one series or column.
    Override {
        /// The name of the series or column.
        pub name: String,
        /// Shown in place of the name.
        pub title: Option<String>,
        #[serde(default)]
        pub hidden: bool,
    }
}

/// Tells `"value": null`, which matches a missing value, from no `value` at all.
fn even_if_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    struct Scalar;

    impl Visitor<'_> for Scalar {
        type Value = Option<Value>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a value")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(None)
        }

        fn visit_none<E>(self) -> Result<Self::Value, E> {
            Ok(Some(Value::Missing))
        }

        fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
            Ok(Some(flag.to_string().as_str().into()))
        }

        fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
            Ok(Some(number.into()))
        }

        fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
            Ok(Some(text.into()))
        }
    }

    from.deserialize_any(Scalar)
}
