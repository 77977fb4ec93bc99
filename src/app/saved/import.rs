//! Files and texts that a user uploads as dashboards, and what becomes of each.

use std::rc::Rc;

use gloo::file::{File, FileList, futures::read_as_text};
use lookout_dashboard::{MAX_BYTES, Origin, Params, Support};
use lookout_grafana::Import;
use serde_json::Value as Json;
use yew::Callback;

use super::{
    library::{Library, LoadEvent},
    page::cannot_use,
    repository::Accepted,
};
use crate::app::{controls::Banner, route::Route};

pub enum Upload {
    File(File),
    Text(String),
    /// The user has seen what it sends.
    Allowed(Rc<Held>),
}

/// A file that waits for the user's consent to its requests.
pub struct Held {
    pub name: String,
    text: String,
    pub requests: Vec<String>,
}

/// Takes uploads, as a context.
#[derive(Clone, PartialEq)]
pub struct Importer(pub Callback<Vec<Upload>>);

#[derive(Clone, Default)]
pub struct Imported {
    /// Of the first that is a dashboard.
    pub route: Option<Route>,
    pub receipts: Vec<Receipt>,
    pub held: Vec<Rc<Held>>,
}

pub type Receipt = (Banner, String);

pub fn files(list: Option<web_sys::FileList>) -> Vec<Upload> {
    list.map(FileList::from)
        .iter()
        .flat_map(|list| list.iter().cloned())
        .map(Upload::File)
        .collect()
}

/// The file's name, and its text.
async fn open(upload: Upload) -> (String, Result<String, String>) {
    match upload {
        Upload::Allowed(held) => (held.name.clone(), Ok(held.text.clone())),
        Upload::Text(text) => ("The pasted text".into(), Ok(text)),
        Upload::File(file) if file.size() > MAX_BYTES as u64 => {
            (file.name(), Err(Import::too_large()))
        }
        Upload::File(file) => {
            (file.name(), read_as_text(&file).await.map_err(|_| "it cannot be read".into()))
        }
    }
}

pub async fn import(library: &Library, uploads: Vec<Upload>) -> Imported {
    let mut held = Vec::new();
    let (mut listed, mut opened, mut receipts) = (library.dashboards.to_vec(), None, Vec::new());
    for upload in uploads {
        let is_allowed = matches!(upload, Upload::Allowed(_));
        let (name, text) = open(upload).await;
        let Library { repository, .. } = library;
        let read = async { Ok((repository.import(text.as_ref()?, &Json::Null).await?, text?)) };
        let accepted: Result<_, String> = match read.await {
            Ok((dashboard, text)) => {
                let requests =
                    dashboard.sensitive_requests(&repository.sources, &Params::default());
                if !is_allowed && !requests.is_empty() {
                    held.push(Held { name, text, requests }.into());
                    continue;
                }
                Ok(repository.add(&text, dashboard, &listed).await)
            }
            Err(cause) => Err(cause),
        };
        receipts.push(match accepted {
            Err(cause) => (Banner::Error, cannot_use(&name, &cause)),
            Ok(accepted) => {
                opened.get_or_insert(Route::Dashboard(accepted.dashboard.id.clone()));
                listed.push(accepted.dashboard.clone());
                if accepted.unsaved.is_some() {
                    library.loaded.dispatch(LoadEvent::Unsaved(accepted.dashboard.clone()));
                }
                receipt(&accepted)
            }
        });
    }
    Imported { route: opened, receipts, held }
}

fn receipt(Accepted { dashboard, unsaved }: &Accepted) -> Receipt {
    let title = &dashboard.title;
    match (unsaved, &dashboard.origin) {
        (None, Origin::Imported(report)) => (
            Banner::Info,
            format!("\"{title}\" is saved in this browser: {}.", Support::tally(report.counts())),
        ),
        (cause, _) => {
            let cause = cause.as_deref().unwrap_or_default();
            (
                Banner::Warning,
                format!("\"{title}\" is not saved, and lasts only as long as this tab. {cause}"),
            )
        }
    }
}
