//! Saves a draft for all tabs, and into `dashboard.json` where the host allows that.

use std::fmt::Display;

use lookout_dashboard::{
    FILE_NAME,
    saved::{self, DocumentKind, Version},
};
use lookout_editor::{
    Draft,
    config_file::{MergeError, merge},
};
use reqwasm::http::{Method, Request, RequestCache};
use serde_json::Value as Json;
use yew_leader::{DocumentError, fingerprint};

use crate::app::{saved::Library, time::wall_millis};

#[derive(Clone, Copy, PartialEq)]
pub enum Saving {
    /// Unless it has changed since the editor was opened.
    InPlace,
    /// In spite of this conflict. What it replaces stays among the versions.
    Over(Conflict),
    AsCopy,
}

/// In the order in which they are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Conflict {
    OtherTab,
    File,
}

impl Conflict {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::OtherTab => {
                "Another tab has saved, renamed or deleted this dashboard since you began to edit it."
            }
            Self::File => {
                "This dashboard has changed in dashboard.json since you began to edit it."
            }
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum SaveError {
    Conflict(Conflict),
    Other(String),
}

const IN_OTHER_TAB: SaveError = SaveError::Conflict(Conflict::OtherTab);

impl From<DocumentError> for SaveError {
    fn from(error: DocumentError) -> Self {
        if error == DocumentError::Conflict { IN_OTHER_TAB } else { Self::Other(error.to_string()) }
    }
}

fn config_request(method: Method) -> Request {
    Request::new(FILE_NAME).method(method).cache(RequestCache::NoStore)
}

pub async fn can_write_config() -> bool {
    let reply = config_request(Method::HEAD).send().await.ok();
    reply
        .and_then(|reply| reply.headers().get("Allow"))
        .is_some_and(|methods| methods.contains("PUT"))
}

/// Returns the id that it is saved under.
pub async fn save(
    library: &Library,
    draft: &Draft,
    how: Saving,
    to_config: bool,
) -> Result<String, SaveError> {
    let repository = &library.repository;
    let mut title = draft.check(&repository.sources).map_err(SaveError::Other)?;
    let mut dashboard = Json::clone(&draft.dashboard);
    let own = draft.document.clone().filter(|_| how != Saving::AsCopy);
    let (name, expected, mut earlier) = match &own {
        Some(name) => {
            dashboard["id"] = draft.opened["id"].clone();
            let earlier = repository.versions(name).await?;
            let current = repository.entry(name);
            if how == Saving::InPlace && current != draft.expected {
                return Err(IN_OTHER_TAB);
            }
            (name.clone(), current, earlier)
        }
        None => {
            let stem = if draft.document.is_some() {
                draft.opened["id"].as_str().unwrap_or_default().into()
            } else {
                slug(&title)
            };
            let is_free = |id: &String| library.dashboards.iter().all(|other| other.id != *id);
            let (id, numbered) =
                saved::names(&stem, &title).find(|(id, _)| is_free(id)).unwrap_or_default();
            if library.dashboards.iter().any(|other| other.title == title) {
                title = numbered;
                dashboard["title"] = title.as_str().into();
            }
            dashboard["id"] = id.as_str().into();
            (DocumentKind::Dashboard.name(&id), None, Vec::new())
        }
    };
    let id = dashboard["id"].as_str().unwrap_or_default().to_owned();
    if own.is_some() && how == Saving::InPlace && !draft.is_changed() && !to_config {
        return Ok(id);
    }
    if own.is_some() && expected.is_none() {
        earlier.insert(
            0,
            Version { dashboard: Some(Json::clone(&draft.opened)), ..Version::default() },
        );
    }
    if to_config {
        let mut known = vec![draft.deployed, Some(fingerprint(&draft.opened.to_string()))];
        let latest = earlier.first().and_then(|version| version.dashboard.as_ref());
        known.push(latest.map(|latest| fingerprint(&latest.to_string())));
        let is_known = |found| how == Saving::Over(Conflict::File) || known.contains(&Some(found));
        let replaced = write_config(library, &dashboard, &is_known).await?;
        if replaced.is_some() && earlier.iter().all(|version| version.dashboard != replaced) {
            earlier.insert(0, Version { dashboard: replaced, ..Version::default() });
        }
    }
    let deployed = draft.seen.filter(|_| own.is_some() && !to_config);
    let version = Version {
        saved_at: Some(wall_millis()),
        dashboard: Some(dashboard),
        deployed,
        is_in_config: to_config,
        ..Version::default()
    };
    repository
        .replace(
            &name,
            expected,
            Some((title, saved::versions_record([version].into_iter().chain(earlier)))),
        )
        .await?;
    Ok(id)
}

pub fn slug(title: &str) -> String {
    let words =
        Vec::from_iter(title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()));
    if words.is_empty() { "dashboard".into() } else { words.join("-").to_lowercase() }
}

/// Returns the entry that the file had for it.
async fn write_config(
    library: &Library,
    dashboard: &Json,
    is_known: &dyn Fn(u64) -> bool,
) -> Result<Option<Json>, SaveError> {
    let failed =
        |cause: &dyn Display| SaveError::Other(format!("{FILE_NAME} cannot be written: {cause}."));
    let changed = SaveError::Conflict(Conflict::File);
    let file = config_request(Method::GET)
        .send()
        .await
        .map_err(|_| failed(&"its server does not answer"))?;
    let text = file.text().await.map_err(|error| failed(&error))?;
    let (merged, replaced) = merge(&text, dashboard, &library.repository.sources, is_known)
        .map_err(|error| match error {
            MergeError::Changed => changed.clone(),
            MergeError::NotUtf8 => failed(&"the file is not saved as UTF-8"),
            MergeError::Unreadable => failed(&"the file is not a valid config just now"),
        })?;
    let tag = file.headers().get("ETag").unwrap_or_default();
    let put = config_request(Method::PUT)
        .header("If-Match", &tag)
        .header("Content-Type", "application/json")
        .body(merged);
    let reply = put.send().await.map_err(|_| failed(&"its server does not answer"))?;
    match reply.status() {
        200..300 => Ok(replaced),
        412 => Err(changed),
        status => Err(failed(&reply.text().await.unwrap_or(status.to_string()))),
    }
}
