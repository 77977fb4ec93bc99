//! All dashboards there are. A file is read when its dashboard is first shown.

use std::{cell::Cell, rc::Rc};

use gloo::timers::future::TimeoutFuture;
use lookout_dashboard::{
    Dashboard, Export, Kept, Origin, Params, Site,
    saved::{self, DocumentKind},
};
use lookout_grafana::Import;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_leader::{DocumentEntry, Tab, WallTime, use_client, use_tab};

use super::repository::{Repository, document_of};
use crate::app::{
    browser::DeployedFile,
    route::{Address, Route},
    same::Same,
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
    pub repository: Repository,
    site: Same<Site>,
    documents: Rc<Vec<DocumentEntry>>,
    pub(super) loaded: UseReducerHandle<Loaded>,
}

/// What this tab has found out, by the id of each dashboard.
#[derive(Clone, Default)]
pub(super) struct Loaded {
    titles: Vec<(String, String)>,
    read: Vec<(Export, Rc<Dashboard>)>,
    unsaved: Vec<Rc<Dashboard>>,
}

pub(super) enum LoadEvent {
    Title(String, String),
    Read(Export, Rc<Dashboard>),
    Unsaved(Rc<Dashboard>),
    /// What was read against the old ones may be wrong now.
    SourcesChanged,
}

impl Reducible for Loaded {
    type Action = LoadEvent;

    fn reduce(self: Rc<Self>, event: LoadEvent) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        match event {
            LoadEvent::Title(id, title) => next.titles.push((id, title)),
            LoadEvent::Unsaved(dashboard) => next.unsaved.push(dashboard),
            LoadEvent::SourcesChanged => next.read.clear(),
            LoadEvent::Read(export, dashboard) => {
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

/// Unsaved work in the editor.
#[derive(Clone, PartialEq)]
pub struct ListedDraft {
    /// Of its dashboard; empty for a new one.
    pub id: String,
    pub key: String,
    pub entry: DocumentEntry,
}

impl Library {
    /// The config's dashboard, whether or not an edit is shown in its place.
    pub fn deployed(&self, id: &str) -> Option<&Rc<Dashboard>> {
        self.site.dashboards.iter().find(|dashboard| dashboard.id == id)
    }

    /// The one for an address that names none.
    pub fn home(&self, params: &Params) -> Option<&Rc<Dashboard>> {
        home(&self.dashboards, params)
    }

    /// The name of the document that an edit of this dashboard is saved in.
    pub fn document_for(&self, id: &str) -> String {
        let own = self
            .dashboards
            .iter()
            .find(|listed| listed.id == id)
            .and_then(|listed| document_of(listed));
        let kind =
            if self.deployed(id).is_some() { DocumentKind::Edit } else { DocumentKind::Dashboard };
        own.map_or_else(|| kind.name(id), String::from)
    }

    /// As it was when this list was made.
    pub fn entry(&self, name: &str) -> Option<DocumentEntry> {
        self.documents.iter().find(|entry| entry.name == name).cloned()
    }

    pub fn drafts(&self) -> impl Iterator<Item = ListedDraft> {
        self.documents.iter().filter_map(|entry| {
            let (id, key) = DocumentKind::Draft.id_in(&entry.name)?.rsplit_once('/')?;
            Some(ListedDraft { id: id.into(), key: key.into(), entry: entry.clone() })
        })
    }

    pub fn is_favourite(&self, id: &str) -> bool {
        self.documents.iter().any(|entry| DocumentKind::Favourite.id_in(&entry.name) == Some(id))
    }

    /// A listed dashboard with its panels, once its file has been read.
    pub fn opened<'a>(&'a self, listed: &'a Rc<Dashboard>) -> &'a Rc<Dashboard> {
        // An id outlives its file: another one may have been imported under it.
        let mut read = self.loaded.read.iter();
        read.find(|(export, read)| read.id == listed.id && export.is_same_file(listed.export()))
            .map_or(listed, |(_, read)| read)
    }
}

fn home<'a>(dashboards: &'a [Rc<Dashboard>], params: &Params) -> Option<&'a Rc<Dashboard>> {
    let first = params
        .playlist()
        .iter()
        .find_map(|id| dashboards.iter().find(|dashboard| dashboard.id == *id));
    first.or(dashboards.first())
}

/// An edit takes the place of the config's dashboard, and keeps that place in the list.
fn list(site: &Site, entries: &[DocumentEntry], loaded: &Loaded) -> Vec<Rc<Dashboard>> {
    let titled = |dashboard: &Rc<Dashboard>| {
        let title = loaded.titles.iter().rfind(|(id, _)| *id == dashboard.id);
        title.map_or(dashboard.clone(), |(_, title)| {
            Dashboard { title: title.clone(), ..(**dashboard).clone() }.into()
        })
    };
    let is_taken = |id: &str| {
        site.dashboards.iter().any(|dashboard| dashboard.id == id)
            || entries.iter().any(|entry| DocumentKind::Edit.id_in(&entry.name) == Some(id))
    };
    let mut dashboards: Vec<_> = site.dashboards.iter().map(titled).collect();
    for kept in entries
        .iter()
        .filter_map(|entry| saved::unread(&entry.name, &entry.label, entry.revision, &is_taken))
    {
        match dashboards.iter_mut().find(|listed| listed.id == kept.id) {
            Some(listed) => *listed = kept.into(),
            None => dashboards.push(kept.into()),
        }
    }
    dashboards.extend(loaded.unsaved.iter().cloned());
    dashboards
}

/// What the editor wrote to `dashboard.json` is kept in the browser only for pages that loaded before.
async fn remove_deployed_edits(repository: Repository, site: Same<Site>, loaded_at: WallTime) {
    // A draft expects its document to be as it was.
    let has_draft = |id: &str| {
        let prefix = DocumentKind::Draft.name(&format!("{id}/"));
        let documents = repository.client.read(Tab::documents).unwrap_or_default();
        documents.iter().any(|entry| entry.name.starts_with(&prefix))
    };
    for id in site.dashboards.iter().map(|dashboard| &dashboard.id).filter(|id| !has_draft(id)) {
        for name in [DocumentKind::Edit, DocumentKind::Dashboard].map(|kind| kind.name(id)) {
            if repository.entry(&name).is_some()
                && repository
                    .latest(&name)
                    .await
                    .is_ok_and(|it| it.is_in_config && it.saved_at < Some(loaded_at.as_millis()))
            {
                _ = repository.remove(&name).await;
            }
        }
    }
}

/// `loaded_at` is when the host was asked for the config.
#[hook]
pub fn use_library(site: &Same<Site>, loaded_at: WallTime, address: &Address) -> Same<Library> {
    let Address { route, params } = address;
    let (documents, loaded) = (use_tab(Vec::new(), Tab::documents), use_reducer(Loaded::default));
    let repository = Repository {
        client: use_client(),
        sources: use_memo(site.clone(), |site| site.sources.clone()),
    };
    // A client that has just joined again knows no documents for a moment.
    let known = use_mut_ref(|| None);
    let documents: Option<Rc<Vec<DocumentEntry>>> = documents.or_else(|| known.take());
    known.replace(documents.clone());
    let (is_complete, documents) = (documents.is_some(), documents.unwrap_or_default());

    let entries = Vec::from_iter(
        documents.iter().filter(|entry| DocumentKind::Draft.id_in(&entry.name).is_none()).cloned(),
    );
    let dashboards =
        use_memo((entries, loaded.titles.len(), loaded.unsaved.len()), |(entries, ..)| {
            list(site, entries, &loaded)
        });
    use_effect_with((site.clone(), loaded.dispatcher()), |(_, loaded)| {
        let loaded = loaded.clone();
        move || loaded.dispatch(LoadEvent::SourcesChanged)
    });
    use_effect_with(is_complete, {
        let (repository, site) = (repository.clone(), site.clone());
        move |_| spawn_local(remove_deployed_edits(repository, site, loaded_at))
    });

    let shown = match route {
        Route::Dashboard(id) | Route::Edit(id) => {
            dashboards.iter().find(|dashboard| dashboard.id == *id)
        }
        Route::Home => home(&dashboards, params),
        _ => None,
    };
    let wanted = shown.and_then(|shown| shown.export());
    let is_read = loaded
        .read
        .iter()
        .any(|(export, read)| Some(export) == wanted && !matches!(read.origin, Origin::Refused(_)));
    use_effect_with((wanted.cloned(), is_read, site.clone()), {
        let (repository, loaded) = (repository.clone(), loaded.dispatcher());
        let unread = shown.filter(|_| !is_read).cloned();
        move |_| {
            let is_wanted = Rc::new(Cell::new(true));
            if let Some(unread) = unread {
                spawn_local(read_until_usable(repository, unread, loaded, is_wanted.clone()));
            }
            move || is_wanted.set(false)
        }
    });
    use_effect_with((), {
        let is_other = |other: &&Rc<Dashboard>| shown.is_none_or(|shown| shown.id != other.id);
        let others = site.dashboards.iter().filter(is_other).cloned().collect();
        let loaded = loaded.dispatcher();
        let delay = if wanted.is_some() { TITLES_AFTER } else { 0 };
        move |()| spawn_local(fetch_titles(others, loaded, delay))
    });

    Same::from(&Rc::new(Library {
        dashboards,
        is_complete,
        repository,
        site: site.clone(),
        documents,
        loaded,
    }))
}

async fn read_until_usable(
    repository: Repository,
    unread: Rc<Dashboard>,
    loaded: UseReducerDispatcher<Loaded>,
    is_wanted: Rc<Cell<bool>>,
) {
    let Some(export) = unread.export() else { return };
    while is_wanted.get() {
        let read = repository.read(export).await;
        // A late answer must not replace that of a newer file with the same id.
        if !is_wanted.get() {
            return;
        }
        is_wanted.set(read.is_err());
        if let Ok((_, Some(file))) = read {
            repository.client.report_file(file);
        }
        let read = read.map(|(dashboard, _)| dashboard);
        let refused = |cause| Dashboard { origin: Origin::Refused(cause), ..(*unread).clone() };
        loaded.dispatch(LoadEvent::Read(export.clone(), read.unwrap_or_else(refused).into()));
        TimeoutFuture::new(DeployedFile::RETRY_EVERY).await;
    }
}

/// Of the entries that leave their title to their file.
async fn fetch_titles(
    dashboards: Vec<Rc<Dashboard>>,
    loaded: UseReducerDispatcher<Loaded>,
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
            loaded.dispatch(LoadEvent::Title(id.clone(), title));
        }
    }
}
