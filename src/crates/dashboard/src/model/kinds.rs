//! The types of panel and of source that a config can name.

use lookout_data::keyword;
use macro_rules_attribute::apply;

use crate::tokens::{is_blank, tokens};

#[apply(keyword)]
#[derive(Default)]
pub enum PanelKind {
    #[default]
    Stat,
    Gauge,
    #[strum(serialize = "bargauge")]
    BarGauge,
    #[strum(serialize = "timeseries")]
    TimeSeries,
    Table,
    Heatmap,
    Histogram,
    #[strum(serialize = "state-timeline")]
    StateTimeline,
    #[strum(serialize = "piechart")]
    PieChart,
    #[strum(serialize = "barchart")]
    BarChart,
    Logs,
    Text,
    #[strum(serialize = "alertlist")]
    AlertList,
    #[strum(serialize = "dashlist")]
    DashboardList,
}

impl PanelKind {
    pub fn has_time_axis(self) -> bool {
        matches!(self, Self::TimeSeries | Self::Heatmap | Self::StateTimeline)
    }

    pub fn has_queries(self) -> bool {
        !matches!(self, Self::Text | Self::DashboardList)
    }

    /// Whether it shows tables, as opposed to series.
    pub fn shows_tables(self) -> bool {
        matches!(self, Self::Table | Self::BarChart | Self::Logs)
    }
}

#[apply(keyword)]
pub enum SourceKind {
    Json,
    Prometheus,
    Loki,
    Alertmanager,
    Sse,
    #[strum(serialize = "websocket")]
    WebSocket,
    Health,
    Tabs,
}

/// The key of a query that says what it wants: `path`, `expr` or `filter`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Path,
    Expression,
    Filter,
}

impl SourceKind {
    pub fn is_stream(self) -> bool {
        matches!(self, Self::Sse | Self::WebSocket)
    }

    /// What its expressions are written in.
    pub fn language(self) -> &'static str {
        if self == Self::Loki { "LogQL" } else { "PromQL" }
    }

    /// Whether `expr` asks for log lines. In LogQL a query for numbers begins with a function or a number.
    pub fn asks_for_lines(self, expr: &str) -> bool {
        let begins = |token: &&str| !is_blank(token) && *token != "(";
        self == Self::Loki && tokens(expr).into_iter().find(begins) == Some("{")
    }

    pub fn takes(self) -> Takes {
        match self {
            Self::Prometheus | Self::Loki => Takes::Expression,
            Self::Alertmanager => Takes::Filter,
            _ => Takes::Path,
        }
    }
}
