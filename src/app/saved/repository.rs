//! Reads dashboards' files, and saves, renames and deletes those in the browser.

use std::rc::Rc;

use lookout_dashboard::{
    Dashboard, Edit, Export, Kept, Origin, Source, parse_dashboard,
    saved::{self, DocumentKind, Version},
};
use lookout_grafana::Import;
use serde_json::Value as Json;
use wasm_bindgen_futures::spawn_local;
use yew_leader::{
    ClientHandle, DocumentCommand, DocumentEntry, DocumentError, FetchError, FileVersion,
};

use crate::app::{browser::DeployedFile, file_reader::file_reader, time::wall_millis};

#[derive(Clone, PartialEq)]
pub struct Repository {
    pub client: ClientHandle,
    pub sources: Rc<Vec<Source>>,
}

/// What it takes to bring back a dashboard that was removed.
#[derive(Clone, PartialEq)]
pub struct Removed {
    pub entry: DocumentEntry,
    pub record: String,
}

/// A file that is a dashboard.
pub struct Accepted {
    pub dashboard: Rc<Dashboard>,
    /// Why storage did not take it.
    pub unsaved: Option<String>,
}

/// The name of a listed dashboard's document, if it has one.
pub fn document_of(dashboard: &Dashboard) -> Option<&str> {
    match &dashboard.origin {
        Origin::Unread(Export { kept: Kept::InBrowser { name, .. }, .. }) => Some(name),
        _ => None,
    }
}

impl Repository {
    /// Also gives the version of a file on the host. Errors here are causes, in the middle of a sentence.
    pub async fn read(
        &self,
        Export { kept, entry }: &Export,
    ) -> Result<(Dashboard, Option<FileVersion>), String> {
        match kept {
            Kept::InBrowser { name, .. } => {
                Ok((self.open(self.latest(name).await?, entry).await?, None))
            }
            Kept::OnHost(url) => {
                // It loads beside the file, and not after it.
                spawn_local(async { _ = file_reader().await });
                let file = DeployedFile::load(url).await.map_err(|failure| match failure {
                    FetchError::TooLarge => Import::too_large(),
                    failure => format!("it cannot be loaded. {failure}"),
                })?;
                let found = (self.import(&file.text, entry).await?, Some(file.version()));
                file.keep();
                Ok(found)
            }
        }
    }

    /// The keys of `entry` override those of the file.
    pub async fn import(&self, text: &str, entry: &Json) -> Result<Dashboard, String> {
        file_reader().await?(text, entry, &self.sources).map(Dashboard::from)
    }

    /// With the id and the title of `entry`.
    pub async fn open(&self, version: Version, entry: &Json) -> Result<Dashboard, String> {
        let Some(mut written) = version.dashboard.filter(Json::is_object) else {
            let mut entry = entry.clone();
            // One that has gone since is asked for again.
            let is_there = |id: &Json| self.sources.iter().any(|source| *id == *source.id);
            let assigned = version.sources.iter().flat_map(Json::as_object).flatten();
            entry["sources"] = assigned
                .filter(|(_, id)| is_there(id))
                .map(|(name, id)| (name, id.clone()))
                .collect();
            return self.import(&version.file.unwrap_or_default(), &entry).await;
        };
        written["id"] = entry["id"].clone();
        if entry["title"].is_string()
            && *written.get("title").unwrap_or(&written["id"]) != entry["title"]
        {
            written["title"] = entry["title"].clone();
        }
        let (dashboard, problems) = parse_dashboard(&written, &self.sources)
            .map_err(|it| format!("{} ({})", it.cause, it.place))?;
        Ok(Dashboard {
            origin: Origin::Edited(Edit { problems, deployed: version.deployed }.into()),
            ..dashboard
        })
    }

    /// As this tab knows it.
    pub fn entry(&self, name: &str) -> Option<DocumentEntry> {
        self.client.read(|tab| tab.documents()?.iter().find(|entry| entry.name == name).cloned())
    }

    /// Nothing, if there is no such document.
    pub async fn load(&self, name: &str) -> Result<Option<String>, DocumentError> {
        match self.client.document(DocumentCommand::Load(name.into())).await {
            Err(DocumentError::NotFound) => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    pub(super) async fn latest(&self, name: &str) -> Result<Version, String> {
        let record = self.client.document(DocumentCommand::Load(name.into())).await;
        saved::latest(&record.map_err(|cause| format!("it cannot be loaded. {cause}"))?)
    }

    /// Of a document, or of the edit that it replaces. The newest first.
    pub async fn versions(&self, name: &str) -> Result<Vec<Version>, DocumentError> {
        let record = match (self.load(name).await?, DocumentKind::Edit.id_in(name)) {
            (None, Some(id)) => self.load(&DocumentKind::History.name(id)).await?,
            (record, _) => record,
        };
        Ok(record.iter().flat_map(|record| saved::versions(record)).collect())
    }

    /// `with` is a label and a body.
    pub async fn replace(
        &self,
        name: &str,
        expected: Option<DocumentEntry>,
        with: Option<(String, String)>,
    ) -> Result<(), DocumentError> {
        self.client
            .document(DocumentCommand::Replace { name: name.into(), expected, with })
            .await
            .map(drop)
    }

    /// The versions of an edit stay at hand, for when the config's dashboard is edited again.
    pub async fn remove(&self, name: &str) -> Result<Removed, DocumentError> {
        let entry = self.entry(name).ok_or(DocumentError::NotFound)?;
        let record = self.load(name).await?.ok_or(DocumentError::NotFound)?;
        let is_in_config = saved::latest(&record).is_ok_and(|latest| latest.is_in_config);
        if let Some(id) = DocumentKind::Edit
            .id_in(name)
            .or(DocumentKind::Dashboard.id_in(name).filter(|_| is_in_config))
        {
            let (name, label) = (DocumentKind::History.name(id), entry.label.clone());
            self.client
                .document(DocumentCommand::Put { name, label, body: Some(record.clone()) })
                .await?;
        }
        self.replace(name, Some(entry.clone()), None).await?;
        Ok(Removed { entry, record })
    }

    /// Records which source each data source of a saved export is.
    pub async fn assign(
        &self,
        name: &str,
        sources: Vec<(String, String)>,
    ) -> Result<(), DocumentError> {
        let entry = self.entry(name).ok_or(DocumentError::NotFound)?;
        let mut versions = self.versions(name).await?;
        let assigned =
            versions.first_mut().ok_or(DocumentError::NotFound)?.sources.get_or_insert_default();
        sources.into_iter().for_each(|(data_source, id)| assigned[data_source] = id.into());
        let with = (entry.label.clone(), saved::versions_record(versions));
        self.replace(name, Some(entry), Some(with)).await
    }

    /// Saves a copy under the next free id.
    pub async fn duplicate(
        &self,
        dashboard: &Dashboard,
        listed: &[Rc<Dashboard>],
    ) -> Result<(), DocumentError> {
        let mut names = saved::names(&dashboard.id, &dashboard.title);
        let (id, title) =
            names.find(|(id, _)| listed.iter().all(|other| other.id != *id)).unwrap_or_default();
        let copy = Version {
            saved_at: Some(wall_millis()),
            dashboard: Some(Json::clone(&dashboard.written)),
            ..Version::default()
        };
        self.replace(
            &DocumentKind::Dashboard.name(&id),
            None,
            Some((title, saved::versions_record([copy]))),
        )
        .await
    }

    /// Saves the file `text`, which gave `dashboard`. It never replaces one of `listed`: another file
    /// with the same id gets the next free one.
    pub async fn add(
        &self,
        text: &str,
        mut dashboard: Dashboard,
        listed: &[Rc<Dashboard>],
    ) -> Accepted {
        let mut free = Default::default();
        for (id, title) in saved::names(&dashboard.id, &dashboard.title) {
            let Some(holder) = listed.iter().find(|other| other.id == id) else {
                let is_twin = listed.iter().any(|other| other.title == dashboard.title);
                free = (id, if is_twin { title } else { dashboard.title.clone() });
                break;
            };
            if let Some(name) = document_of(holder)
                && self.latest(name).await.is_ok_and(|known| known.file.as_deref() == Some(text))
            {
                free = (id, holder.title.clone());
                break;
            }
        }
        (dashboard.id, dashboard.title) = free;
        let name = DocumentKind::Dashboard.name(&dashboard.id);
        let written = match listed.iter().any(|other| other.id == dashboard.id) {
            true => Ok(()),
            false => {
                self.replace(&name, None, Some((dashboard.title.clone(), saved::file_record(text))))
                    .await
            }
        };
        let unsaved = written.err().map(|error| error.to_string());
        Accepted { unsaved, dashboard: dashboard.into() }
    }
}
