//! The one list of panel types, and the one list of source types.
//!
//! Each list is a macro that hands its rows to another. The model makes an enum of them here, and
//! the layer that holds the files makes its `mod` lines and its `match`.

use super::keyword;

/// A variant, its word in a config, its file in `ui/panel`, and what that file draws.
macro_rules! panel_types {
    ($declare:ident) => {
        $declare! {
            Stat = "stat" in stat, draws Values;
            Gauge = "gauge" in gauge, draws Values;
            BarGauge = "bargauge" in bar_gauge, draws Values;
            TimeSeries = "timeseries" in time_series, draws Timelines;
            Table = "table" in table, draws Tables;
            Heatmap = "heatmap" in heatmap, draws Timelines;
            StateTimeline = "state-timeline" in state_timeline, draws Timelines;
            PieChart = "piechart" in pie, draws Values;
            BarChart = "barchart" in bar_chart, draws Tables;
            Text = "text" in text, draws Values;
            AlertList = "alertlist" in alert_list, draws Values;
        }
    };
}

/// A variant, its word in a config, its file in `source/types`, and the [`super::Subject`] that a
/// panel asks it by.
macro_rules! source_types {
    ($declare:ident) => {
        $declare! {
            Json = "json" in json, takes Path;
            Prometheus = "prometheus" in prometheus, takes Expression;
            Alertmanager = "alertmanager" in alertmanager, takes Filter;
            Tabs = "tabs" in tabs, takes Path;
        }
    };
}

#[cfg(target_arch = "wasm32")]
pub(crate) use panel_types;
pub(crate) use source_types;

macro_rules! declare_panel_kind {
    ($($kind:ident = $word:literal in $file:ident, draws $draws:ident;)+) => {
        keyword! { pub enum PanelKind { $($kind = $word,)+ } }

        impl PanelKind {
            fn draws(self) -> Draws {
                match self { $(Self::$kind => Draws::$draws,)+ }
            }
        }
    };
}
panel_types!(declare_panel_kind);

macro_rules! declare_source_kind {
    ($($kind:ident = $word:literal in $file:ident, takes $takes:ident;)+) => {
        keyword! { pub enum SourceKind { $($kind = $word,)+ } }

        impl SourceKind {
            pub fn takes(self) -> Takes {
                match self { $(Self::$kind => Takes::$takes,)+ }
            }
        }
    };
}
source_types!(declare_source_kind);

#[derive(PartialEq)]
enum Draws {
    /// Series, each reduced to one value.
    Values,
    /// Series along a time axis.
    Timelines,
    Tables,
}

/// The key of a query that says what it wants: `path`, `expr` or `filter`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Path,
    Expression,
    Filter,
}

impl PanelKind {
    pub fn has_time_axis(self) -> bool {
        self.draws() == Draws::Timelines
    }

    /// Whether it shows tables, as opposed to series.
    pub fn shows_tables(self) -> bool {
        self.draws() == Draws::Tables
    }
}

impl Default for PanelKind {
    fn default() -> Self {
        Self::ALL[0]
    }
}
