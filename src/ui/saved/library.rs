//! All dashboards there are. A file is read when its dashboard is first shown.

use std::{cell::Cell, rc::Rc};

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::shelf::Shelf;
use crate::{
    browser::DeployedFile,
    config::{Import, saved},
    coord::Input,
    model::{Dashboard, Export, Kept, Origin, Site},
    ui::{
        hooks::use_service, route::Route, same::Same, service::Service, use_record_store,
        use_records,
    },
};

/// Files are large, and a header has no room for more titles.
const MAX_TITLES_FETCHED: usize = 30;
/// The dashboard that is shown comes first.
const TITLES_AFTER: u32 = 1_000;

pub struct Library {
    /// The config's, the saved ones, and those that storage did not take. No file in it is read.
    pub dashboards: Rc<Vec<Rc<Dashboard>>>,
    /// Storage has said which are saved.
    pub is_complete: bool,
    pub(super) shelf: Shelf,
    pub(super) learned: UseReducerHandle<Learned>,
}

/// What this tab has found out, by the id of each dashboard.
#[derive(Clone, Default)]
pub(super) struct Learned {
    titles: Vec<(String, String)>,
    read: Vec<(Export, Rc<Dashboard>)>,
    unsaved: Vec<Rc<Dashboard>>,
}

pub(super) enum Lesson {
    Title(String, String),
    Read(Export, Rc<Dashboard>),
    Unsaved(Rc<Dashboard>),
}

impl Reducible for Learned {
    type Action = Lesson;

    fn reduce(self: Rc<Self>, lesson: Lesson) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        match lesson {
            Lesson::Title(id, title) => next.titles.push((id, title)),
            Lesson::Unsaved(dashboard) => next.unsaved.push(dashboard),
            Lesson::Read(export, dashboard) => {
                next.read.retain(|(_, other)| other.id != dashboard.id);
                if matches!(
                    (&export.kept, &dashboard.origin),
                    (Kept::OnHost(_), Origin::Imported(_))
                ) {
                    next.titles.push((dashboard.id.clone(), dashboard.title.clone()));
                }
                next.read.push((export, dashboard));
            }
        }
        next.into()
    }
}

impl Library {
    /// A listed dashboard with its panels, once its file has been read.
    pub(super) fn opened<'a>(&'a self, listed: &'a Rc<Dashboard>) -> &'a Rc<Dashboard> {
        // An id outlives its file: another one may have been imported under it.
        let kept = listed.export().map(|export| &export.kept);
        let mut read = self.learned.read.iter();
        read.find(|(export, read)| read.id == listed.id && Some(&export.kept) == kept)
            .map_or(listed, |(_, read)| read)
    }
}

#[hook]
pub fn use_library(site: &Site, route: &Route) -> Same<Library> {
    let (records, learned) = (use_records(), use_reducer(Learned::default));
    let service = use_service();
    let sources = use_memo((), |()| site.sources.clone());
    let shelf = Shelf { store: use_record_store(), sources };

    let titled = |dashboard: &Rc<Dashboard>| {
        let title = learned.titles.iter().rfind(|(id, _)| *id == dashboard.id);
        title.map_or(dashboard.clone(), |(_, title)| {
            Dashboard { title: title.clone(), ..(**dashboard).clone() }.into()
        })
    };
    let is_taken = |id: &str| site.dashboards.iter().any(|dashboard| dashboard.id == id);
    let kept = records.iter().flat_map(|records| records.iter()).filter_map(|record| {
        saved::unread(&record.name, &record.label, record.revision, &is_taken).map(Rc::new)
    });
    let dashboards: Vec<_> =
        site.dashboards.iter().map(titled).chain(kept).chain(learned.unsaved.clone()).collect();

    let shown = match route {
        Route::Dashboard(id) => dashboards.iter().find(|dashboard| dashboard.id == *id),
        Route::Home => dashboards.first(),
        _ => None,
    };
    let wanted = shown.and_then(|shown| shown.export());
    use_effect_with(wanted.cloned(), {
        let is_read = learned.read.iter().any(|(export, read)| {
            Some(export) == wanted && matches!(read.origin, Origin::Imported(_))
        });
        let (shelf, learned) = (shelf.clone(), learned.dispatcher());
        let unread = shown.filter(|_| !is_read).cloned();
        move |_| {
            let is_wanted = Rc::new(Cell::new(true));
            if let Some(unread) = unread {
                spawn_local(read_until_usable(service, shelf, unread, learned, is_wanted.clone()));
            }
            move || is_wanted.set(false)
        }
    });
    use_effect_with((), {
        let is_other = |other: &&Rc<Dashboard>| shown.is_none_or(|shown| shown.id != other.id);
        let others = site.dashboards.iter().filter(is_other).cloned().collect();
        let learned = learned.dispatcher();
        let delay = if wanted.is_some() { TITLES_AFTER } else { 0 };
        move |()| spawn_local(fetch_titles(others, learned, delay))
    });

    let is_complete = records.is_some();
    Same::from(&Rc::new(Library { dashboards: dashboards.into(), is_complete, shelf, learned }))
}

async fn read_until_usable(
    service: Service,
    shelf: Shelf,
    unread: Rc<Dashboard>,
    learned: UseReducerDispatcher<Learned>,
    is_wanted: Rc<Cell<bool>>,
) {
    let Some(export) = unread.export() else { return };
    while is_wanted.get() {
        let read = shelf.read(export).await;
        // A late answer must not replace that of a newer file with the same id.
        if !is_wanted.get() {
            return;
        }
        is_wanted.set(read.is_err());
        if let Ok((_, Some(file))) = read {
            service.send(Input::FileRead(file));
        }
        let read = read.map(|(dashboard, _)| dashboard);
        let refused = |cause| Dashboard { origin: Origin::Refused(cause), ..(*unread).clone() };
        learned.dispatch(Lesson::Read(export.clone(), read.unwrap_or_else(refused).into()));
        TimeoutFuture::new(DeployedFile::RETRY_EVERY).await;
    }
}

/// Of the entries that leave their title to their file.
async fn fetch_titles(
    dashboards: Vec<Rc<Dashboard>>,
    learned: UseReducerDispatcher<Learned>,
    delay: u32,
) {
    TimeoutFuture::new(delay).await;
    let untitled = dashboards.iter().filter_map(|dashboard| match dashboard.export()? {
        Export { kept: Kept::OnHost(url), entry } if entry["title"].is_null() => {
            Some((&dashboard.id, url))
        }
        _ => None,
    });
    for (id, url) in untitled.take(MAX_TITLES_FETCHED) {
        if let Some(title) =
            DeployedFile::load(url).await.ok().and_then(|file| Import::title(&file.text))
        {
            learned.dispatch(Lesson::Title(id.clone(), title));
        }
    }
}
