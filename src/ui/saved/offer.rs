//! Files and texts that a user offers as dashboards, and what becomes of each.

use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

use super::{
    library::{Lesson, Library},
    page::cannot_use,
    shelf::Accepted,
};
use crate::{
    config::{Import, MAX_BYTES},
    model::{Origin, Support},
    ui::{controls::Banner, route::Route},
};

pub enum Offer {
    File(File),
    Text(String),
}

pub type Receipt = (Banner, String);

pub fn files(list: Option<FileList>) -> Vec<Offer> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    files.map(Offer::File).collect()
}

/// The file's name, and its text.
async fn open(offer: Offer) -> (String, Result<String, String>) {
    match offer {
        Offer::Text(text) => ("The pasted text".into(), Ok(text)),
        Offer::File(file) if file.size() > MAX_BYTES as f64 => {
            (file.name(), Err(Import::too_large()))
        }
        Offer::File(file) => {
            let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
            (file.name(), text.ok_or_else(|| "it cannot be read".into()))
        }
    }
}

/// Also gives the route of the first that is a dashboard.
pub async fn import(library: &Library, offers: Vec<Offer>) -> (Option<Route>, Vec<Receipt>) {
    let (mut listed, mut opened, mut receipts) = (library.dashboards.to_vec(), None, Vec::new());
    for offer in offers {
        let (name, text) = open(offer).await;
        let accepted = match text {
            Ok(text) => library.shelf.add(&text, &listed).await,
            Err(cause) => Err(cause),
        };
        receipts.push(match accepted {
            Err(cause) => (Banner::Error, cannot_use(&name, &cause)),
            Ok(accepted) => {
                opened.get_or_insert(Route::Dashboard(accepted.dashboard.id.clone()));
                listed.push(accepted.dashboard.clone());
                if accepted.unsaved.is_some() {
                    library.learned.dispatch(Lesson::Unsaved(accepted.dashboard.clone()));
                }
                receipt(&accepted)
            }
        });
    }
    (opened, receipts)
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
