//! The saved versions of a dashboard. Restoring one is an edit like any other.

use lookout_dashboard::{
    Zone,
    saved::{MAX_VERSIONS, Version},
    written,
};
use lookout_editor::Edit;
use serde_json::{Value as Json, json};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::state::Editing;
use crate::app::{controls::anchor, saved::Repository, time::time_in};

#[derive(Properties, PartialEq)]
pub struct VersionsProps {
    pub editing: Editing,
    pub repository: Repository,
    pub document: Option<String>,
}

#[component]
pub fn Versions(VersionsProps { editing, repository, document }: &VersionsProps) -> Html {
    let loaded = use_state(|| None::<Result<Vec<(String, Json)>, String>>);
    use_effect_with((document.clone(), repository.clone()), {
        let (loaded, entry) = (loaded.setter(), json!({ "id": editing.dashboard["id"] }));
        move |(document, repository)| {
            let (name, repository) = (document.clone().unwrap_or_default(), repository.clone());
            spawn_local(async move {
                let open_all = async {
                    let mut opened = Vec::new();
                    for version in repository.versions(&name).await.map_err(|it| it.to_string())? {
                        let name = name_of(&version);
                        let dashboard = repository.open(version, &entry).await;
                        opened.extend(dashboard.map(|it| (name, Json::clone(&it.written))));
                    }
                    Ok(opened)
                };
                loaded.set(Some(open_all.await));
            })
        }
    });
    let item = |(name, written): &(String, Json)| {
        let (count, is_shown) = (written::panels(written).count(), *written == *editing.dashboard);
        html! {
            <li data-version="">
                <p><b>{ name }</b><span class="muted">{ format!("{} · {count} {}", written::text(written.get("title").unwrap_or(&written["id"])), if count == 1 { "panel" } else { "panels" }) }</span></p>
                <button type="button" class="button" data-do="restore" disabled={is_shown} onclick={editing.on(Edit::Set(String::new(), Some(written.clone())))}>
                    { if is_shown { "Shown" } else { "Restore" } }
                </button>
            </li>
        }
    };
    match &*loaded {
        None => anchor(),
        Some(Err(cause)) => html! { <p class="fault">{ cause }</p> },
        Some(Ok(versions)) => html! {
            <>
                <ul class="listing">{ for versions.iter().map(item) }</ul>
                <small>{ format!("Each save adds a version, and the last {MAX_VERSIONS} are kept. One that you restore is shown here until you save it.") }</small>
            </>
        },
    }
}

fn name_of(version: &Version) -> String {
    let origin = if version.file.is_some() { "As imported" } else { "Before it was edited" };
    version.saved_at.map_or(origin.into(), |at| time_in(Zone::Local, at))
}
