//! Finds what the editor starts from: a draft, a dashboard, or nothing.

use std::rc::Rc;

use lookout_dashboard::{Exploration, Origin, written};
use lookout_editor::{Draft, Edit, starters};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{draft_store::DraftStore, workbench::Workbench};
use crate::app::{
    controls::{Banner, Consent},
    route::{Address, Route, use_address},
    same::Same,
    saved::{Library, cannot_use, document_of},
};

#[derive(Properties, PartialEq)]
pub struct EditorPageProps {
    pub library: Same<Library>,
    /// Empty for a new dashboard.
    pub id: String,
}

/// One draft's editor lives for as long as the address names that draft.
#[component]
pub fn EditorPage(EditorPageProps { library, id }: &EditorPageProps) -> Html {
    use_address();
    let current = use_mut_ref(|| (0_u32, DraftStore::at(id, &Address::current())));
    let (count, store) = &mut *current.borrow_mut();
    // The page may render once more on its way out.
    let address =
        Some(Address::current()).filter(|address| address.route == Route::Edit(id.clone()));
    if let Some(address) = address.filter(|address| !store.is_at(id, address)) {
        (*count, *store) = (*count + 1, DraftStore::at(id, &address));
    }
    html! { <>{ for [html! { <Opening key={*count} {library} id={id.clone()} store={store.clone()} /> }] }</> }
}

#[derive(Properties, PartialEq)]
struct OpeningProps {
    library: Same<Library>,
    id: String,
    store: DraftStore,
}

#[derive(Default, PartialEq)]
struct Start {
    draft: Rc<Draft>,
    /// They add the panel that Explore has passed on, which would send `requests`.
    edits: Vec<Edit>,
    requests: Vec<String>,
    notes: Vec<String>,
}

#[component]
fn Opening(OpeningProps { library, id, store }: &OpeningProps) -> Html {
    let (stored, start) = (use_state(|| None::<Option<Draft>>), use_mut_ref(|| None::<Start>));
    use_effect_with((), {
        let (stored, store, repository) =
            (stored.setter(), store.clone(), library.repository.clone());
        move |()| spawn_local(async move { stored.set(Some(store.load(&repository).await)) })
    });
    let mut start = start.borrow_mut();
    if start.is_none() {
        *start = match &*stored {
            Some(Some(draft)) => Some(Start { draft: draft.clone().into(), ..Start::default() }),
            Some(None) if library.is_complete => match fresh(library, id) {
                Ok(draft) => draft.map(|draft| with_explored(draft, library)),
                Err(cause) => return Banner::Error.say("data-not-found", &cause),
            },
            _ => None,
        };
    }
    match &*start {
        Some(Start { draft, edits, requests, notes }) => html! {
            <Consent requests={requests.clone()}>
                <Workbench {library} id={id.clone()} store={store.clone()} draft={Same::from(draft)} edits={edits.clone()} notes={notes.clone()} />
            </Consent>
        },
        None => {
            html! { <p class="splash muted starting" role="status">{ "Opening the editor…" }</p> }
        }
    }
}

/// Nothing, while the dashboard's file has yet to be read.
fn fresh(library: &Library, id: &str) -> Result<Option<Draft>, String> {
    if id.is_empty() {
        return Ok(Some(Draft::of(starters::dashboard().into())));
    }
    let listed = library
        .dashboards
        .iter()
        .find(|listed| listed.id == id)
        .ok_or(format!("There is no dashboard \"{id}\"."))?;
    let (opened, name) = (library.opened(listed), library.document_for(id));
    let made_from = match &opened.origin {
        Origin::Unread(_) => return Ok(None),
        Origin::Refused(cause) => return Err(cannot_use(&listed.title, cause)),
        Origin::Edited(edit) => edit.deployed,
        _ => None,
    };
    let seen = library.deployed(id).map(|deployed| deployed.fingerprint());
    Ok(Some(Draft {
        expected: document_of(listed).and_then(|name| library.entry(name)),
        document: Some(name),
        deployed: made_from.or(seen),
        seen,
        ..Draft::of(opened.written.clone())
    }))
}

fn with_explored(draft: Draft, library: &Library) -> Start {
    let params = Address::current().params;
    let explored = Exploration::new(&params, &library.repository.sources)
        .filter(|_| params.get("add").is_some());
    let Some(Exploration { panel: Some(mut panel), dashboard, queries, requests, .. }) = explored
    else {
        return Start { draft: draft.into(), ..Start::default() };
    };
    if let Some(keys) = panel.as_object_mut() {
        keys.shift_remove("id");
        let asked =
            ["expr", "select", "path"].into_iter().find_map(|key| queries[0].1[key].as_str());
        if let Some(asked) = asked.filter(|_| keys["title"] == "Result") {
            keys["title"] = asked.chars().take(60).collect::<String>().into();
        }
    }
    let (variables, notes) =
        starters::with_variables(&draft.dashboard, written::items(&dashboard.written["variables"]));
    let edits = variables.map(|variables| Edit::Set("/variables".into(), Some(variables)));
    Start {
        edits: edits.into_iter().chain([Edit::AddPanel(panel)]).collect(),
        draft: draft.into(),
        requests,
        notes,
    }
}
