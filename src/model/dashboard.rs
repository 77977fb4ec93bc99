//! Dashboards, with every default filled in and every reference resolved.

use std::rc::Rc;

use super::{Millis, PresenceTimings, Reducer, Selection, Source, Style, keyword};

/// The grid is this many columns wide.
pub const GRID_COLUMNS: u32 = 24;

/// All that one `dashboard.json` describes.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub title: String,
    pub namespace: Option<String>,
    pub presence: PresenceTimings,
    pub sources: Vec<Source>,
    pub dashboards: Vec<Rc<Dashboard>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dashboard {
    pub id: String,
    pub title: String,
    pub description: Option<String>,
    /// Offers a button that opens the dashboard in one more tab.
    pub open_tab_button: bool,
    pub cadence: Cadence,
    pub rows: Vec<Rc<Row>>,
}

/// How fresh some data is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Cadence {
    /// The interval while a visible tab shows it.
    pub refresh: Millis,
    /// The interval while only hidden tabs do, if it is polled then.
    pub background: Option<Millis>,
    /// The age past which focus and reconnect refetch it.
    pub stale_time: Millis,
}

impl Cadence {
    pub const SHORTEST: Millis = 250;

    /// The defaults that go with a refresh interval.
    pub fn every(refresh: Millis) -> Self {
        Self { refresh, background: Some(refresh.max(60_000)), stale_time: refresh * 5 / 6 }
    }

    pub fn interval(&self, visible: bool) -> Option<Millis> {
        if visible { Some(self.refresh) } else { self.background }
    }
}

/// A group of panels. One without a title has no header and cannot collapse.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: String,
    pub title: Option<String>,
    pub collapsed: bool,
    pub panels: Vec<Rc<Panel>>,
}

keyword! {
    pub enum PanelKind {
        Stat = "stat",
        Gauge = "gauge",
        BarGauge = "bargauge",
        TimeSeries = "timeseries",
        Table = "table",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub id: String,
    pub title: String,
    pub description: Option<String>,
    pub place: Place,
    pub content: Result<Rc<Content>, Unavailable>,
}

/// Why a panel keeps its place but shows no data.
#[derive(Clone, Debug, PartialEq)]
pub enum Unavailable {
    Misconfigured(String),
    Unsupported(String),
}

/// A size in grid cells, and the top left cell unless the panel flows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub at: Option<(u32, u32)>,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub kind: PanelKind,
    pub targets: Vec<Target>,
    pub style: Style,
    /// Styles for single series or columns, by name.
    pub overrides: Vec<(String, Style)>,
    pub reducer: Reducer,
    pub sparkline: bool,
    pub stack: bool,
    pub sort: Option<Sort>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sort {
    pub column: String,
    pub descending: bool,
}

/// One of a panel's queries.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub source: Source,
    pub path: String,
    pub selection: Selection,
    pub legend: Option<String>,
}

impl Content {
    /// Whether the panel shows more than each value as it is now.
    pub fn looks_back(&self) -> bool {
        self.kind == PanelKind::TimeSeries || self.sparkline || self.reducer != Reducer::Last
    }

    pub fn style_of(&self, name: &str) -> Style {
        let matching = self.overrides.iter().filter(|(of, _)| of == name);
        matching.fold(self.style.clone(), |style, (_, over)| style.overlaid(over))
    }
}
