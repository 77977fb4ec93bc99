//! A dashboard, and the site that holds it.

use std::rc::Rc;

use leader_proto::{PresenceTimings, fingerprint};
use lookout_data::{Calendar, Color, TimeRange};
use serde_json::Value as Json;

use super::{
    action::Action,
    link::Link,
    panel::{Content, Panel},
    refresh::Refresh,
    report::Report,
    source::Source,
    variable::Variable,
    zone::Zone,
};
use crate::problem::Problem;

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
    pub election_switch: bool,
    pub refresh: Refresh,
    /// It opens with refreshing off.
    pub is_paused: bool,
    pub time: TimeRange,
    pub zone: Zone,
    pub calendar: Calendar,
    /// PromQL is sent with them as they are written.
    pub keeps_unknown_variables: bool,
    pub tags: Vec<String>,
    pub variables: Vec<Variable>,
    pub annotations: Vec<Rc<AnnotationQuery>>,
    pub links: Vec<Link>,
    pub actions: Vec<Rc<Action>>,
    pub rows: Vec<Rc<Row>>,
    pub origin: Origin,
    /// As an entry of `dashboards`, with the keys that this build does not know.
    pub written: Rc<Json>,
}

/// Finds events to mark on every chart.
#[derive(Debug, PartialEq)]
pub struct AnnotationQuery {
    pub title: String,
    pub color: Color,
    /// Until the reader switches it.
    pub is_shown: bool,
    /// The fields of a record that hold its text and its end.
    pub text: Option<String>,
    pub end: Option<String>,
    /// Each value of a series is the time of an event.
    pub value_is_time: bool,
    /// Asks as a table does, or for PromQL as a chart does.
    pub content: Rc<Content>,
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
    /// The editor saved it in this browser.
    Edited(Rc<Edit>),
}

#[derive(Debug, PartialEq)]
pub struct Edit {
    pub problems: Vec<Problem>,
    /// The fingerprint of the config's dashboard that it was made from, if it was.
    pub deployed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub kept: Kept,
    /// Keys of a dashboard, which override the file's.
    pub entry: Json,
}

impl Export {
    /// Whatever its title.
    pub fn is_same_file(&self, other: Option<&Self>) -> bool {
        other.is_some_and(|other| other.kept == self.kept)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kept {
    /// At this absolute address.
    OnHost(String),
    /// In the record of this name.
    InBrowser { name: String, revision: u32 },
}

impl Dashboard {
    /// The file that it is to be read from.
    pub fn export(&self) -> Option<&Export> {
        if let Origin::Unread(export) = &self.origin { Some(export) } else { None }
    }

    pub fn fingerprint(&self) -> u64 {
        fingerprint(&self.written.to_string())
    }

    pub fn panels(&self) -> impl Iterator<Item = &Rc<Panel>> {
        self.rows.iter().flat_map(|row| &row.panels)
    }

    pub fn has_actions(&self) -> bool {
        !self.actions.is_empty() || self.contents().any(|content| !content.row_actions.is_empty())
    }

    pub fn contents(&self) -> impl Iterator<Item = &Rc<Content>> {
        self.panels().flat_map(|panel| &panel.content)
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
