use super::{Link, Override, Style, objects};
use crate::{
    config::transform::Transformation,
    model::{Caption, Duration, Format, Orientation, Placement, Reducer},
};

objects! {
    Panel {
        pub id: String,
        #[serde(rename = "type")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(with = "crate::model::PanelKind"))]
        pub kind: String,
        pub title: Option<String>,
        pub description: Option<String>,
        #[serde(default)]
        pub links: Vec<Link>,
        pub position: Option<Position>,
        pub repeat: Option<Repeat>,
        pub query: Option<Query>,
        /// Several queries, shown together.
        #[serde(default)]
        pub queries: Vec<Query>,
        /// How many points a range is divided into: 1000 by default.
        pub max_points: Option<u32>,
        /// The shortest step: by default the source's scrape_interval. It may be a variable.
        pub min_step: Option<String>,
        /// The panel's own start, such as now-5m, while the dashboard's range is a relative one.
        pub time_from: Option<String>,
        /// Shows the range that lies this much earlier.
        pub time_shift: Option<Duration>,
        pub transformations: Option<Vec<Transformation>>,
        /// Which value of a series a stat or gauge shows.
        pub reduce: Option<Reducer>,
        /// Shows a value for each row, and not one for each series or column.
        #[serde(default)]
        pub each_row: bool,
        /// Shows only this many values.
        pub max_values: Option<u32>,
        /// A regular expression for the series or columns that give the values.
        pub fields: Option<String>,
        /// What a stat writes.
        pub caption: Option<Caption>,
        pub orientation: Option<Orientation>,
        /// Draws a stat's history below its value.
        #[serde(default)]
        pub sparkline: bool,
        /// Shows each stack as shares of its total.
        #[serde(default)]
        pub percent: bool,
        /// Leaves a hole in a pie chart.
        #[serde(default)]
        pub donut: bool,
        /// The column that names a bar chart's groups: by default the first of text.
        pub category: Option<String>,
        pub legend: Option<Legend>,
        pub sort: Option<Sort>,
        /// The Markdown of a text panel.
        pub text: Option<String>,
        /// Shown on the panel.
        #[serde(default)]
        pub warnings: Vec<String>,
        /// The panel keeps its place, and shows only this.
        pub unsupported: Option<String>,
        #[serde(default)]
        pub overrides: Vec<Override>,
        #[serde(rename = "*")]
        #[cfg_attr(all(test, not(target_arch = "wasm32")), schemars(flatten))]
        pub style: Style,
    }

    /// In a grid of 24 columns. Without x and y the panel flows into the next free place.
    Position {
        pub x: Option<u16>,
        pub y: Option<u16>,
        pub w: Option<u16>,
        pub h: Option<u16>,
    }

    /// A copy of the panel for each value of a variable.
    Repeat {
        pub variable: String,
        /// How many copies share the grid's width. Without it they keep their size.
        pub per_row: Option<u32>,
    }

    Query {
        /// A key of sources, or $name for a variable of type source.
        pub source: String,
        /// Names it for overrides and transformations: A, B and so on by default.
        pub id: Option<String>,
        /// The name of each series, with {{label}} for a label, or {{name}} for a JSON series' own.
        pub legend: Option<String>,
        /// JSON: joined to the source's url with one slash.
        pub path: Option<String>,
        /// JSON: JSONPath (RFC 9535). The default is the whole reply.
        pub select: Option<String>,
        /// JSON: the field of each record that holds its time.
        pub time: Option<String>,
        /// JSON: the field of each record that names it.
        pub label: Option<String>,
        /// JSON: the field of each record that holds its value.
        pub value: Option<String>,
        /// Prometheus: PromQL.
        pub expr: Option<String>,
        /// Prometheus: asks for one instant. That is the default where the panel shows no past.
        pub instant: Option<bool>,
        /// Prometheus: by default rows in a table, heatmap in a heatmap, and series elsewhere.
        pub format: Option<Format>,
        /// Prometheus: the shortest step, and the scrape interval for $__rate_interval.
        pub min_step: Option<String>,
        /// Prometheus: multiplies the step.
        pub step_factor: Option<u8>,
        /// Alertmanager: matchers such as severity="critical".
        pub filter: Option<String>,
    }

    Legend {
        pub placement: Option<Placement>,
        /// A row for each series, and a column for each value.
        #[serde(default)]
        pub table: bool,
        /// By default last, and in a table also min, max and mean.
        pub values: Option<Vec<Reducer>>,
        pub sort: Option<Reducer>,
        #[serde(default)]
        pub descending: bool,
    }

    /// The order that a table starts in.
    Sort {
        pub by: String,
        #[serde(default)]
        pub descending: bool,
    }
}
