//! Unsaved work, and what saving it will replace.

use std::rc::Rc;

use leader_proto::DocumentEntry;
use lookout_dashboard::{MAX_BYTES, Source, parse_dashboard};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// It is stored as JSON, so a field may be added but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub dashboard: Rc<Json>,
    /// What the editor was opened on.
    pub opened: Rc<Json>,
    /// The document that it is saved in. A new dashboard has none yet.
    pub document: Option<String>,
    /// That document's entry when the editor was opened, if it existed.
    pub expected: Option<DocumentEntry>,
    /// The fingerprint of the config's dashboard that it was made from, if it was.
    pub deployed: Option<u64>,
    /// That of the config's dashboard when the editor was opened, which may be a later one.
    pub seen: Option<u64>,
}

impl Draft {
    pub fn of(dashboard: Rc<Json>) -> Self {
        Self { opened: dashboard.clone(), dashboard, ..Self::default() }
    }

    pub fn is_changed(&self) -> bool {
        self.dashboard != self.opened
    }

    /// Its title, or why it would not open if it were saved.
    pub fn check(&self, sources: &[Source]) -> Result<String, String> {
        if self.dashboard.to_string().len() > MAX_BYTES {
            return Err(format!("It is larger than the limit of {} MB.", MAX_BYTES >> 20));
        }
        match parse_dashboard(&self.dashboard, sources) {
            Ok((dashboard, _))
                if dashboard.title.trim().is_empty() || self.dashboard["title"] == "" =>
            {
                Err("It needs a title.".into())
            }
            Ok((dashboard, _)) => Ok(dashboard.title),
            Err(problem) => Err(format!(
                "At {}: {}.",
                problem.place.trim_start_matches("dashboard."),
                problem.cause
            )),
        }
    }
}
