//! How a dashboard is kept in the browser. The file is kept as it came, so that a later build can
//! make more of it.

use serde_json::Value as Json;

use super::grafana::Paths;
use crate::model::{Dashboard, Export, Kept, Origin};

/// Starts each record, and holds the version of its layout.
const HEADER: &str = "lookout dashboard 1\n";
const PREFIX: &str = "dashboard/";
const MAX_ID: usize = 64;

pub fn to_record(file: &str) -> String {
    [HEADER, file].concat()
}

pub fn from_record(record: &str) -> Result<&str, String> {
    record.strip_prefix(HEADER).ok_or_else(|| "another version of Lookout saved it".into())
}

pub fn record_name(id: &str) -> String {
    [PREFIX, id].concat()
}

/// The ids to try for a new dashboard, best first, each with the title that tells it apart.
pub fn names(dashboard: &Dashboard) -> impl Iterator<Item = (String, String)> {
    let id: String = dashboard.id.chars().take(MAX_ID).collect();
    let copies = (2..).map({
        let id = id.clone();
        move |copy: u32| (format!("{id}-{copy}"), format!("{} ({copy})", dashboard.title))
    });
    [(id, dashboard.title.clone())].into_iter().chain(copies)
}

/// What stands for a record until it is read. It gives way to an id that the config has since taken.
pub fn unread(
    name: &str,
    title: &str,
    revision: u32,
    is_taken: &dyn Fn(&str) -> bool,
) -> Option<Dashboard> {
    let mut id = name.strip_prefix(PREFIX)?.to_owned();
    while is_taken(&id) {
        id += "-saved";
    }
    let entry = Json::Null.with("id", id).with("title", title);
    let (dashboard, _) = super::parse_dashboard(&entry, &[]).ok()?;
    let kept = Kept::InBrowser { name: name.into(), revision };
    Some(Dashboard { origin: Origin::Unread(Export { kept, entry }), ..dashboard })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_of_another_version_is_not_guessed_at() {
        assert_eq!(from_record(&to_record("{}")), Ok("{}"));
        assert!(from_record("lookout dashboard 2\n{}").is_err());
    }

    #[test]
    fn a_saved_dashboard_never_hides_one_of_the_config() {
        let saved = unread(&record_name("node"), "Node", 0, &|id| id == "node").unwrap();
        assert_eq!((saved.id.as_str(), saved.title.as_str()), ("node-saved", "Node"));
        assert_eq!(names(&saved).nth(1), Some(("node-saved-2".into(), "Node (2)".into())));
        assert_eq!(unread("other/node", "Node", 0, &|_| false), None);
    }
}
