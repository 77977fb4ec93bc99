use super::style::DataLink;
use lookout_data::{Buckets, Duration, Reducer, Settings, Texts};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    action::Action,
    style::{Override, Style},
};
use crate::{
    decode::{not_inlined, with_place},
    model::{ActionMethod, Caption, Format, Lines, Orientation, PanelKind, Placement, Tooltip},
};

#[derive(Deserialize, JsonSchema)]
pub struct Panel {
    pub id: String,
    #[serde(rename = "type")]
    #[schemars(with = "PanelKind")]
    pub kind: String,
    pub title: Option<String>,
    pub description: Option<String>,
    #[serde(default, deserialize_with = "not_inlined")]
    pub links: Vec<Link>,
    pub position: Option<Position>,
    /// Leaves out the card's border and background.
    #[serde(default)]
    pub transparent: bool,
    pub repeat: Option<Repeat>,
    #[serde(default, deserialize_with = "not_inlined")]
    pub query: Option<Query>,
    /// Several queries, shown together.
    #[serde(default, deserialize_with = "not_inlined")]
    pub queries: Vec<Query>,
    /// How many points a range is divided into: 1000 by default.
    pub max_points: Option<u32>,
    /// The shortest step: by default the source's scrape_interval. It may be a variable.
    pub min_step: Option<String>,
    /// The panel's own start, such as now-5m, while the dashboard's range is a relative one. It may be a variable.
    pub time_from: Option<String>,
    /// Shows the range that lies this much earlier.
    pub time_shift: Option<Duration>,
    #[serde(default, deserialize_with = "not_inlined")]
    pub transformations: Option<Vec<Settings>>,
    /// Which value of a series a stat or gauge shows.
    #[schemars(extend("x-for" = "stat gauge bargauge piechart barchart"))]
    pub reduce: Option<Reducer>,
    /// Shows a value for each row, and not one for each series or column.
    #[serde(default)]
    #[schemars(extend("x-for" = "stat gauge bargauge piechart"))]
    pub each_row: bool,
    /// Shows only this many values.
    #[schemars(extend("x-for" = "stat gauge bargauge piechart"))]
    pub max_values: Option<u32>,
    /// A regular expression for the series or columns that give the values.
    pub fields: Option<String>,
    /// What a stat writes.
    #[schemars(extend("x-for" = "stat gauge bargauge piechart"))]
    pub caption: Option<Caption>,
    #[schemars(extend("x-for" = "stat bargauge barchart"))]
    pub orientation: Option<Orientation>,
    /// Draws a stat's history below its value.
    #[serde(default)]
    #[schemars(extend("x-for" = "stat"))]
    pub sparkline: bool,
    /// A stat also shows how its value differs from that of this long before.
    #[schemars(extend("x-for" = "stat"))]
    pub change: Option<Duration>,
    /// A stat also shows by what share its series has changed, from the first value to the last.
    #[serde(default)]
    #[schemars(extend("x-for" = "stat"))]
    pub percent_change: bool,
    /// A heatmap with this counts the samples itself, as a histogram does.
    #[schemars(extend("x-for" = "heatmap histogram"))]
    pub buckets: Option<Buckets>,
    #[schemars(extend("x-for" = "timeseries"))]
    pub tooltip: Option<Tooltip>,
    #[schemars(extend("x-for" = "logs"))]
    pub lines: Option<Lines>,
    /// Shows each stack as shares of its total.
    #[serde(default)]
    #[schemars(extend("x-for" = "timeseries barchart"))]
    pub percent: bool,
    /// Marks on a time series each time that another tab began to lead.
    #[serde(default)]
    #[schemars(extend("x-for" = "timeseries"))]
    pub handovers: bool,
    /// Leaves a hole in a pie chart.
    #[serde(default)]
    #[schemars(extend("x-for" = "piechart"))]
    pub donut: bool,
    /// The column that names a bar chart's groups: by default the first of text.
    #[schemars(extend("x-for" = "barchart"))]
    pub category: Option<String>,
    #[schemars(extend("x-for" = "timeseries piechart barchart heatmap histogram state-timeline"))]
    #[serde(default, deserialize_with = "not_inlined")]
    pub legend: Option<Legend>,
    #[schemars(extend("x-for" = "table"))]
    pub sort: Option<Sort>,
    /// Which of several tables is shown until the reader picks another, counted from 0.
    #[serde(default)]
    #[schemars(extend("x-for" = "table"))]
    pub first_table: usize,
    /// Offers the search and the column filters however few rows there are.
    #[serde(default)]
    #[schemars(extend("x-for" = "table"))]
    pub filters: bool,
    /// Whether the columns have headings: true by default.
    #[schemars(extend("x-for" = "table"))]
    pub headings: Option<bool>,
    /// In each row of a table. {{field}} stands for the row's cell.
    #[serde(default)]
    #[schemars(extend("x-for" = "table"))]
    pub row_links: Vec<DataLink>,
    /// In each row of a table. {{field}} stands for the row's cell, unless the action asks for it.
    #[serde(default, deserialize_with = "not_inlined")]
    #[schemars(extend("x-for" = "table"))]
    pub row_actions: Vec<Action>,
    /// The Markdown of a text panel.
    #[schemars(extend("x-for" = "text"))]
    pub text: Option<String>,
    #[schemars(extend("x-for" = "dashlist"))]
    pub dashboards: Option<DashboardMenu>,
    /// Shown on the panel.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The panel keeps its place, and shows only this.
    pub unsupported: Option<String>,
    #[serde(default, deserialize_with = "not_inlined")]
    pub overrides: Vec<Override>,
    #[serde(flatten, deserialize_with = "with_place")]
    pub style: Style,
}

/// In a grid of 24 columns. Without x and y the panel flows into the next free place.
#[derive(Deserialize, JsonSchema)]
pub struct Position {
    pub x: Option<u16>,
    pub y: Option<u16>,
    pub w: Option<u16>,
    pub h: Option<u16>,
}

/// A copy of the panel for each value of a variable.
#[derive(Deserialize, JsonSchema)]
pub struct Repeat {
    pub variable: String,
    /// How many copies share the grid's width. Without it they keep their size.
    pub per_row: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Query {
    /// A key of sources, or $name for a variable of type source.
    pub source: String,
    /// Names it for overrides and transformations: A, B and so on by default.
    pub id: Option<String>,
    /// The name of each series, with {{label}} for a label, or {{name}} for a JSON series' own.
    pub legend: Option<String>,
    /// JSON: joined to the source's url with one slash.
    #[schemars(extend("x-for" = "json health sse websocket"))]
    pub path: Option<String>,
    /// JSON: GET, or POST, which is the default with a body. It is repeated, so it must only read.
    #[schemars(extend("x-for" = "json"))]
    pub method: Option<ActionMethod>,
    /// JSON: sent as JSON. Its texts may hold variables.
    #[schemars(extend("x-for" = "json"))]
    pub body: Option<Json>,
    /// JSON: selects the address of the next page. By default a Link header is followed; false reads one page.
    #[schemars(extend("type" = ["string", "boolean"]))]
    #[schemars(extend("x-for" = "json"))]
    pub next: Option<Json>,
    /// Streams: only the events of this name.
    #[schemars(extend("x-for" = "sse websocket"))]
    pub event: Option<String>,
    /// JSON: JSONPath (RFC 9535). The default is the whole reply.
    #[schemars(extend("x-for" = "json health sse websocket tabs"))]
    pub select: Option<String>,
    /// JSON: the field of each record that holds its time.
    #[schemars(extend("x-for" = "json health sse websocket tabs"))]
    pub time: Option<String>,
    /// JSON: how times are written: s, ms, us, ns, spreadsheet, or a pattern such as %d/%m/%Y.
    #[schemars(extend("x-for" = "json health sse websocket tabs"))]
    pub time_format: Option<String>,
    /// JSON: the field of each record that names it.
    #[schemars(extend("x-for" = "json health sse websocket tabs"))]
    pub label: Option<String>,
    /// JSON: the field of each record that holds its value.
    #[schemars(extend("x-for" = "json health sse websocket tabs"))]
    pub value: Option<String>,
    /// PromQL, or LogQL for Loki.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub expr: Option<String>,
    /// Asks for one instant. That is the default where the panel shows no past.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub instant: Option<bool>,
    /// By default rows in a table, heatmap in a heatmap, and series elsewhere.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub format: Option<Format>,
    /// The shortest step, and the scrape interval for $__rate_interval.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub min_step: Option<String>,
    /// The step itself, in place of min_step, whatever the range.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub step: Option<String>,
    /// Multiplies the step.
    #[schemars(extend("x-for" = "prometheus loki"))]
    pub step_factor: Option<u8>,
    /// Loki: how many of the newest lines to ask for: 1000 by default.
    #[schemars(extend("x-for" = "loki"))]
    pub max_lines: Option<u16>,
    /// Prometheus: a time series or a heatmap also marks the exemplars.
    #[serde(default)]
    #[schemars(extend("x-for" = "prometheus"))]
    pub exemplars: bool,
    /// Alertmanager: matchers such as severity="critical".
    #[schemars(extend("x-for" = "alertmanager"))]
    pub filter: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Legend {
    pub placement: Option<Placement>,
    /// A row for each series, and a column for each value.
    #[serde(default)]
    pub table: bool,
    /// By default last, and in a table also min, max and mean.
    pub values: Option<Vec<Reducer>>,
    pub sort: Option<Reducer>,
    /// Sorts by name, unless sort says otherwise.
    #[serde(default)]
    pub by_name: bool,
    #[serde(default)]
    pub descending: bool,
}

/// The order that a table starts in.
#[derive(Deserialize, JsonSchema)]
pub struct Sort {
    pub by: String,
    #[serde(default)]
    pub descending: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Link {
    pub title: Option<String>,
    /// An http, https, mailto or relative address. It may hold variables. Without one, the link is a
    /// menu of other dashboards.
    pub url: Option<String>,
    #[serde(flatten)]
    pub menu: DashboardMenu,
}

/// Which of the other dashboards are listed, and how they open.
#[derive(Default, Deserialize, JsonSchema)]
pub struct DashboardMenu {
    /// Lists the dashboards with all of these.
    #[serde(default)]
    pub tags: Texts,
    /// Lists those whose title holds this text.
    pub search: Option<String>,
    /// They open with this one's range.
    #[serde(default)]
    pub keep_time: bool,
    /// They open with its variables' values.
    #[serde(default)]
    pub keep_variables: bool,
}
