use indexmap::IndexMap;
use lookout_data::{Color, Duration, Texts, Weekday};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    action::Action,
    panel::{Link, Panel, Query},
};
use crate::model::{OptionOrder, SourceKind, VariableKind, Zone};

#[derive(Deserialize, JsonSchema)]
pub struct Dashboard {
    /// Its address is #/d/<id>.
    pub id: String,
    pub title: Option<String>,
    pub description: Option<String>,
    /// Links to other dashboards find it by these.
    #[serde(default)]
    pub tags: Texts,
    /// The address of a Grafana export to take the rest from. Keys here override the file's.
    pub grafana: Option<String>,
    /// A Prometheus or Loki source, which gets the export's queries of that type. Others go to the first source of their type.
    #[serde(rename = "source")]
    pub _source: Option<String>,
    /// The source for each of the export's data sources, by its name or uid.
    #[serde(rename = "sources")]
    pub _sources: Option<IndexMap<String, String>>,
    /// The interval while some tab shows it: 5s by default, or "off".
    pub refresh: Option<String>,
    /// The interval while it is open in hidden tabs only: 60s by default, or "off".
    pub background: Option<String>,
    /// Focus and reconnect refetch data older than this: five sixths of refresh by default.
    pub stale_time: Option<Duration>,
    /// The range that it opens with: the last hour by default.
    pub time: Option<Time>,
    pub timezone: Option<Zone>,
    /// Where now/w begins: monday by default.
    pub week_start: Option<Weekday>,
    /// The month in which now/fy begins, from 1 to 12.
    pub fiscal_year_start: Option<u8>,
    /// A $name in PromQL or LogQL that is no variable is sent as it is, with a warning. Otherwise it is an error.
    #[serde(default)]
    pub keep_unknown_variables: bool,
    /// Offers a button that opens the dashboard in one more tab.
    #[serde(default)]
    pub open_tab_button: bool,
    /// Offers a switch that makes every tab fetch for itself, to show what the election saves.
    #[serde(default)]
    pub election_switch: bool,
    #[serde(default)]
    pub variables: Vec<Variable>,
    #[serde(default)]
    pub annotations: Vec<Annotation>,
    #[serde(default)]
    pub links: Vec<Link>,
    #[serde(default)]
    pub actions: Vec<Action>,
    /// Shown above the rows.
    #[serde(default)]
    pub panels: Vec<Panel>,
    #[serde(default)]
    pub rows: Vec<Row>,
}

/// Each end is such as now-6h, now-1d/d or 2026-01-31 12:00.
#[derive(Deserialize, JsonSchema)]
pub struct Time {
    pub from: String,
    /// now by default.
    pub to: Option<String>,
}

/// A group of panels that can collapse. A collapsed row asks for nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Row {
    pub id: Option<String>,
    pub title: Option<String>,
    #[serde(default)]
    pub collapsed: bool,
    /// A variable, for each of whose values there is a copy.
    pub repeat: Option<String>,
    #[serde(default)]
    pub panels: Vec<Panel>,
}

/// Events to mark on every chart, such as deploys: the records of a JSON query, Loki's lines, or the times at which
/// a PromQL or LogQL query has a value other than 0.
#[derive(Deserialize, JsonSchema)]
pub struct Annotation {
    pub title: String,
    pub query: Query,
    /// JSON: the field of each record that holds its text: text by default.
    pub text: Option<String>,
    /// JSON: the field that holds the end of a span: end by default.
    pub end: Option<String>,
    /// PromQL: each value is the time of an event, in milliseconds since 1970.
    #[serde(default)]
    pub value_is_time: bool,
    pub color: Option<Color>,
    /// It is switched off until the reader switches it on.
    #[serde(default)]
    pub hidden: bool,
}

/// A value that the reader chooses. Queries and titles refer to it as $name.
#[derive(Deserialize, JsonSchema)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: VariableKind,
    pub label: Option<String>,
    /// Shown when the pointer is on its picker.
    pub description: Option<String>,
    #[serde(default)]
    pub hidden: bool,
    /// Of a custom or interval variable: "value", or "text : value". An interval may be "auto".
    #[serde(default)]
    #[schemars(extend("x-for" = "custom interval"))]
    pub options: Texts,
    /// An interval of "auto" divides the range into this many: 30 by default.
    #[schemars(extend("x-for" = "interval"))]
    pub auto_points: Option<u32>,
    /// The shortest that "auto" gets: 10s by default.
    #[schemars(extend("x-for" = "interval"))]
    pub auto_min: Option<Duration>,
    /// The value or values that it starts with; "$__all" for All. A filter is such as job|=|api.
    #[serde(default)]
    pub default: Texts,
    /// Several values may be chosen.
    #[serde(default)]
    #[schemars(extend("x-for" = "query custom"))]
    pub multi: bool,
    /// Offers All.
    #[serde(default)]
    #[schemars(extend("x-for" = "query custom"))]
    pub all: bool,
    /// Stands for All, unescaped, in place of every option.
    #[schemars(extend("x-for" = "query custom"))]
    pub all_value: Option<String>,
    /// What a query variable asks, or what filters apply to: by default the first source of type prometheus.
    #[schemars(extend("x-for" = "query filters"))]
    pub source: Option<String>,
    /// The type of the sources that it offers: prometheus by default, or loki.
    #[schemars(extend("x-for" = "source"))]
    pub source_type: Option<SourceKind>,
    /// label_values(selector, label), label_names(), metrics(regex), query_result(expr), or a selector.
    /// For JSON, a query as a panel has it.
    #[schemars(with = "Option<TextOrQuery>")]
    #[schemars(extend("x-for" = "query"))]
    pub query: Option<Json>,
    /// Keeps the options that match, and of each its first group, or those named value and text.
    #[schemars(extend("x-for" = "query"))]
    pub regex: Option<String>,
    #[schemars(extend("x-for" = "query"))]
    pub sort: Option<OptionOrder>,
    #[serde(default)]
    #[schemars(extend("x-for" = "query"))]
    pub descending: bool,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum TextOrQuery {
    Text(String),
    Query(Box<Query>),
}
