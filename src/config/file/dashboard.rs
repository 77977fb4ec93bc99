use super::{Panel, Texts, objects};
use crate::{
    config::action::Action,
    model::{Duration, OptionOrder, VariableKind, Zone},
};

objects! {
    Dashboard {
        /// Its address is #/d/<id>.
        pub id: String,
        pub title: Option<String>,
        pub description: Option<String>,
        /// The address of a Grafana export to take the rest from. Keys here override the file's.
        pub grafana: Option<String>,
        /// The source of the export's Prometheus panels: by default the first of that type.
        #[serde(rename = "source")]
        pub _source: Option<String>,
        /// The interval while some tab shows it: 5s by default, or "off".
        pub refresh: Option<String>,
        /// The interval while it is open in hidden tabs only: 60s by default, or "off".
        pub background: Option<String>,
        /// Focus and reconnect refetch data older than this: five sixths of refresh by default.
        pub stale_time: Option<Duration>,
        /// The range that it opens with: the last hour by default.
        pub time: Option<Time>,
        pub timezone: Option<Zone>,
        /// Offers a button that opens the dashboard in one more tab.
        #[serde(default)]
        pub open_tab_button: bool,
        #[serde(default)]
        pub variables: Vec<Variable>,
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
    Time {
        pub from: String,
        /// now by default.
        pub to: Option<String>,
    }

    /// A group of panels that can collapse. A collapsed row asks for nothing.
    Row {
        pub id: Option<String>,
        pub title: Option<String>,
        #[serde(default)]
        pub collapsed: bool,
        /// A variable, for each of whose values there is a copy.
        pub repeat: Option<String>,
        #[serde(default)]
        pub panels: Vec<Panel>,
    }

    Link {
        pub title: Option<String>,
        /// An http, https, mailto or relative address. It may hold variables.
        pub url: String,
    }

    /// A value that the reader chooses. Queries and titles refer to it as $name.
    Variable {
        pub name: String,
        #[serde(rename = "type")]
        pub kind: VariableKind,
        pub label: Option<String>,
        #[serde(default)]
        pub hidden: bool,
        /// Of a custom or interval variable: "value", or "text : value". An interval may be "auto".
        #[serde(default)]
        pub options: Texts,
        /// An interval of "auto" divides the range into this many: 30 by default.
        pub auto_points: Option<u32>,
        /// The shortest that "auto" gets: 10s by default.
        pub auto_min: Option<Duration>,
        /// The value or values that it starts with; "$__all" for All.
        #[serde(default)]
        pub default: Texts,
        /// Several values may be chosen.
        #[serde(default)]
        pub multi: bool,
        /// Offers All.
        #[serde(default)]
        pub all: bool,
        /// Stands for All, unescaped, in place of every option.
        pub all_value: Option<String>,
        /// Of a query variable: by default the first source of type prometheus.
        pub source: Option<String>,
        /// label_values(selector, label), label_names(), metrics(regex), query_result(expr), or a selector.
        pub query: Option<String>,
        /// Keeps the options that match, and of each its first group, or those named value and text.
        pub regex: Option<String>,
        pub sort: Option<OptionOrder>,
        #[serde(default)]
        pub descending: bool,
    }
}
