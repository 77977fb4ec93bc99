//! Reads dashboards' files, and saves, renames and deletes those in the browser.

use std::rc::Rc;

use crate::{
    browser::DeployedFile,
    config::{Import, saved},
    coord::{FileVersion, RecordCommand},
    model::{Dashboard, Export, Kept, Origin, Source},
    source::Failure,
    ui::RecordStore,
};

#[derive(Clone, PartialEq)]
pub struct Shelf {
    pub store: RecordStore,
    pub sources: Rc<Vec<Source>>,
}

/// A file that is a dashboard.
pub struct Accepted {
    pub dashboard: Rc<Dashboard>,
    /// Why storage did not take it.
    pub unsaved: Option<String>,
}

/// The name of a listed dashboard's record, if it has one.
pub fn record_of(dashboard: &Dashboard) -> Option<&str> {
    match &dashboard.origin {
        Origin::Unread(Export { kept: Kept::InBrowser { name, .. }, .. }) => Some(name),
        _ => None,
    }
}

impl Shelf {
    /// Also gives the version of a file on the host. Errors here are causes, in the middle of a sentence.
    pub async fn read(
        &self,
        Export { kept, entry }: &Export,
    ) -> Result<(Dashboard, Option<FileVersion>), String> {
        let read = |text: &str| Import::read(text, entry, &self.sources).map(Dashboard::from);
        match kept {
            Kept::InBrowser { name, .. } => Ok((read(&self.load(name).await?)?, None)),
            Kept::OnHost(url) => {
                let file = DeployedFile::load(url).await.map_err(|failure| match failure {
                    Failure::TooLarge => Import::too_large(),
                    failure => format!("it cannot be loaded. {failure}"),
                })?;
                let found = (read(&file.text)?, Some(file.version()));
                file.keep();
                Ok(found)
            }
        }
    }

    async fn load(&self, name: &str) -> Result<String, String> {
        let record = self.store.run(RecordCommand::Load(name.into())).await;
        let record = record.map_err(|cause| format!("it cannot be loaded. {cause}"))?;
        saved::from_record(&record).map(Into::into)
    }

    /// Never replaces one of `listed`: another file with the same id gets the next free one.
    pub async fn add(&self, text: &str, listed: &[Rc<Dashboard>]) -> Result<Accepted, String> {
        let mut dashboard: Dashboard =
            Import::read(text, &serde_json::Value::Null, &self.sources)?.into();
        let mut free = Default::default();
        for (id, title) in saved::names(&dashboard) {
            let Some(holder) = listed.iter().find(|other| other.id == id) else {
                let is_twin = listed.iter().any(|other| other.title == dashboard.title);
                free = (id, if is_twin { title } else { dashboard.title.clone() });
                break;
            };
            if let Some(name) = record_of(holder)
                && self.load(name).await.is_ok_and(|known| known == text)
            {
                free = (id, holder.title.clone());
                break;
            }
        }
        (dashboard.id, dashboard.title) = free;
        let (name, body) = (saved::record_name(&dashboard.id), Some(saved::to_record(text)));
        let put = RecordCommand::Put { name, label: dashboard.title.clone(), body };
        Ok(Accepted { unsaved: self.store.run(put).await.err(), dashboard: dashboard.into() })
    }
}
