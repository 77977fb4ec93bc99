//! How a dashboard is kept in the browser. An imported file is kept as it came, so that a later build
//! can make more of it. What the editor saves is kept with its earlier versions.

use lookout_data::Millis;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{
    load::{MAX_BYTES, parse_dashboard},
    model::{Dashboard, Export, Kept, Origin},
};

/// Starts a record that holds one imported file.
const FILE_HEADER: &str = "lookout dashboard 1\n";
/// Starts a record with a [`Version`] on each line, the newest first.
const VERSIONS_HEADER: &str = "lookout dashboard 2\n";
const MAX_ID: usize = 64;
pub const MAX_VERSIONS: usize = 20;
const MAX_RECORD_BYTES: usize = 4 * MAX_BYTES;

/// What a document holds for the dashboard whose id follows in its name.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum DocumentKind {
    /// A dashboard of its own.
    Dashboard,
    /// What is shown in place of the config's.
    Edit,
    /// The versions of an edit that is no longer shown.
    History,
    Favourite,
    /// Unsaved work. The id is followed by a slash and the draft's own key.
    Draft,
}

impl DocumentKind {
    pub fn name(self, id: &str) -> String {
        format!("{}/{id}", <&str>::from(self))
    }

    pub fn id_in(self, name: &str) -> Option<&str> {
        name.strip_prefix(<&str>::from(self))?.strip_prefix('/')
    }
}

/// It has either a `file` or a `dashboard`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Version {
    /// Unset for what the first edit started from.
    pub saved_at: Option<Millis>,
    /// The text of an import.
    pub file: Option<String>,
    /// The source that the user has chosen for each of that file's data sources.
    pub sources: Option<Json>,
    /// What the user made here, and so may have actions.
    pub dashboard: Option<Json>,
    /// As in [`Edit`](crate::Edit).
    pub deployed: Option<u64>,
    /// It was also written to `dashboard.json`, so a page that loaded later has it from there.
    pub is_in_config: bool,
}

pub fn file_record(file: &str) -> String {
    [FILE_HEADER, file].concat()
}

/// The newest first. Each is parsed only when it is asked for.
pub fn versions(record: &str) -> impl Iterator<Item = Version> {
    let file = record
        .strip_prefix(FILE_HEADER)
        .map(|file| Version { file: Some(file.into()), ..Version::default() });
    let lines = record.strip_prefix(VERSIONS_HEADER).into_iter().flat_map(str::lines);
    file.into_iter().chain(lines.map_while(|line| serde_json::from_str(line).ok()))
}

pub fn latest(record: &str) -> Result<Version, String> {
    versions(record).next().ok_or_else(|| "another version of Lookout saved it".into())
}

/// The oldest make room for the newest, all but an imported file.
pub fn versions_record(versions: impl IntoIterator<Item = Version>) -> String {
    let mut record = VERSIONS_HEADER.to_owned();
    for (index, version) in versions.into_iter().enumerate() {
        let line = json!(version).to_string();
        let has_room = index < MAX_VERSIONS && record.len() + line.len() <= MAX_RECORD_BYTES;
        if has_room || index == 0 || version.file.is_some() {
            record.extend([&line, "\n"]);
        }
    }
    record
}

/// The ids to try for a new dashboard, best first, each with the title that tells it apart.
pub fn names(id: &str, title: &str) -> impl Iterator<Item = (String, String)> {
    let id: String = id.chars().take(MAX_ID).collect();
    let copies = (2..).map({
        let id = id.clone();
        move |copy: u32| (format!("{id}-{copy}"), format!("{title} ({copy})"))
    });
    [(id, title.to_owned())].into_iter().chain(copies)
}

/// What stands for a record until it is read. A dashboard of its own gives way to an id that is taken.
pub fn unread(
    name: &str,
    title: &str,
    revision: u32,
    is_taken: &dyn Fn(&str) -> bool,
) -> Option<Dashboard> {
    let edited = DocumentKind::Edit.id_in(name);
    let mut id = edited.or(DocumentKind::Dashboard.id_in(name))?.to_owned();
    while edited.is_none() && is_taken(&id) {
        id += "-saved";
    }
    let entry = json!({ "id": id, "title": title });
    let (dashboard, _) = parse_dashboard(&entry, &[]).ok()?;
    let kept = Kept::InBrowser { name: name.into(), revision };
    Some(Dashboard { origin: Origin::Unread(Export { kept, entry }), ..dashboard })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_of_another_version_is_not_guessed_at() {
        assert_eq!(latest(&file_record("{}")).unwrap().file.as_deref(), Some("{}"));
        assert!(latest("lookout dashboard 3\n{}").is_err());
    }

    #[test]
    fn a_saved_dashboard_never_hides_one_of_the_config() {
        let saved =
            unread(&DocumentKind::Dashboard.name("node"), "Node", 0, &|id| id == "node").unwrap();
        assert_eq!((saved.id.as_str(), saved.title.as_str()), ("node-saved", "Node"));
        assert_eq!(
            names(&saved.id, &saved.title).nth(1),
            Some(("node-saved-2".into(), "Node (2)".into()))
        );
        assert_eq!(unread("other/node", "Node", 0, &|_| false), None);
    }

    #[test]
    fn a_released_record_is_read_and_its_file_outlasts_any_number_of_edits() {
        let file = "{\r\n \"panels\": [] }";
        let mut record = format!("lookout dashboard 1\n{file}");
        for count in 1..=30 {
            let edit = Version {
                saved_at: Some(count),
                dashboard: Some(json!({ "title": "a\nb" })),
                ..Version::default()
            };
            record = versions_record([edit.clone()].into_iter().chain(versions(&record)));
            assert_eq!(latest(&record), Ok(edit));
        }
        assert_eq!(versions(&record).count(), MAX_VERSIONS + 1);
        assert_eq!(versions(&record).last().unwrap().file.as_deref(), Some(file));
    }
}
