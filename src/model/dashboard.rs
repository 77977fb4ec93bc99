//! Dashboards, with every default filled in and every reference resolved.

use std::rc::Rc;

use super::{
    Action, Content, Duration, Millis, Panel, PresenceTimings, Report, Source, TimeRange, Variable,
    keyword,
};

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
    /// It opens with refreshing off.
    pub is_paused: bool,
    pub time: TimeRange,
    pub zone: Zone,
    pub variables: Vec<Variable>,
    pub links: Vec<Link>,
    pub actions: Vec<Rc<Action>>,
    pub rows: Vec<Rc<Row>>,
    pub origin: Origin,
}

/// Where a dashboard's panels come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Config,
    /// A file that has yet to be read.
    Unread(Export),
    /// Why its file cannot be used.
    Refused(String),
    Imported(Rc<Report>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub kept: Kept,
    /// Keys of a dashboard, which override the file's.
    pub entry: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kept {
    /// At this absolute address.
    OnHost(String),
    /// In the record of this name.
    InBrowser { name: String, revision: u32 },
}

keyword! {
    #[derive(Default)]
    pub enum Zone {
        #[default]
        Local = "browser",
        Utc = "utc",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub title: String,
    /// May hold variables.
    pub url: String,
}

impl Dashboard {
    /// The file that it is to be read from.
    pub fn export(&self) -> Option<&Export> {
        if let Origin::Unread(export) = &self.origin { Some(export) } else { None }
    }

    pub fn panels(&self) -> impl Iterator<Item = &Rc<Panel>> {
        self.rows.iter().flat_map(|row| &row.panels)
    }

    pub fn contents(&self) -> impl Iterator<Item = &Rc<Content>> {
        self.panels().flat_map(|panel| &panel.content)
    }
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
    /// A paused dashboard opens with data that is no older than twice this.
    pub const WHILE_PAUSED: Millis = 15_000;

    /// Reads an interval, or `off`.
    pub fn interval_from(text: &str) -> Result<Option<Millis>, String> {
        if text.eq_ignore_ascii_case("off") {
            return Ok(None);
        }
        match text.parse()? {
            Duration(interval @ Self::SHORTEST..) => Ok(Some(interval)),
            _ => Err(format!("the shortest interval is {}", Duration(Self::SHORTEST))),
        }
    }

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
    /// The variable for each of whose values there is a copy.
    pub repeat: Option<String>,
    pub panels: Vec<Rc<Panel>>,
}
