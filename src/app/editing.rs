//! What leads from a dashboard's page to the editor and to sharing, and what the page says of edits.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Origin};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    banners::problem_list,
    controls::Banner,
    icon::Icon,
    on_demand::{DialogButton, Screen, SourceOffers},
    route::{self, Address},
    same::Same,
    saved::{DataSourceQuestion, Library, document_of, draft_notice},
};

pub fn tools(library: &Library, dashboard: &Rc<Dashboard>) -> Html {
    let is_local =
        library.deployed(&dashboard.id).is_none() || matches!(dashboard.origin, Origin::Edited(_));
    let id = dashboard.id.clone();
    let edit = move |_| Address::editing(&id, route::view_of(&Address::current().params)).go();
    html! {
        <div class="joined-tools">
            <button class="button" data-do="edit" onclick={edit}>{ Icon::Pencil.html() }<span>{ "Edit" }</span></button>
            <DialogButton name="share" screen={Screen::Share(dashboard.into(), is_local)}>{ Icon::Share.html() }<span>{ "Share" }</span></DialogButton>
        </div>
    }
}

pub fn notices(library: &Library, dashboard: &Rc<Dashboard>) -> Html {
    let listed = library.dashboards.iter().find(|listed| listed.id == dashboard.id);
    let document = listed.and_then(|listed| document_of(listed)).map(String::from);
    let drafts = library.drafts().filter(|draft| draft.id == dashboard.id);
    html! {
        <>
            <div class="attended">{ for drafts.map(|draft| draft_notice(library, draft)) }</div>
            <DataSourceQuestion repository={library.repository.clone()} dashboard={Same::from(dashboard)} {document} />
            <SourceOffers dashboard={Same::from(dashboard)} />
            if let Origin::Edited(edit) = &dashboard.origin {
                { problem_list(&edit.problems) }
                if edit.deployed.zip(library.deployed(&dashboard.id)).is_some_and(|(then, now)| then != now.fingerprint()) {
                    { overtaken(library, &dashboard.id) }
                }
            }
        </>
    }
}

fn overtaken(library: &Library, id: &str) -> Html {
    let (repository, name) = (library.repository.clone(), library.document_for(id));
    let onclick = move |_| {
        let (repository, name) = (repository.clone(), name.clone());
        spawn_local(async move { _ = repository.remove(&name).await });
    };
    Banner::Warning.show(("data-overtaken", ""), html! {
        <>
            <p>{ "This is the version that was edited in this browser. The one in dashboard.json has changed since." }</p>
            <button class="button" data-do="revert" {onclick}>{ "Show the deployed one" }</button>
        </>
    })
}
