//! Shows the dashboard in a link, as an import that is not saved yet.

use std::rc::Rc;

use lookout_dashboard::Dashboard;
use lookout_editor::link;
use lookout_grafana::Import;
use serde_json::Value as Json;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::app::{
    controls::{Banner, Consent},
    dashboard::DashboardPage,
    route::{self, Address, Route, use_address},
    same::Same,
    saved::{Library, cannot_use},
};

#[derive(Properties, PartialEq)]
pub struct SharedPageProps {
    pub library: Same<Library>,
    /// Offers the sources that it needs.
    pub offers: Callback<Same<Dashboard>, Html>,
}

#[component]
pub fn SharedPage(SharedPageProps { library, offers }: &SharedPageProps) -> Html {
    let (address, unsaved) = (use_address(), use_state_eq(|| None::<String>));
    let packed = address.params.get("d").unwrap_or_default().to_owned();
    let read = use_memo((packed, library.repository.sources.clone()), |(packed, sources)| {
        let text = link::unpack(packed)?;
        let dashboard = Dashboard::from(Import::read(&text, &Json::Null, sources)?);
        Ok::<_, String>((Rc::<str>::from(text), Rc::new(dashboard)))
    });
    let (text, dashboard) = match &*read {
        Ok(read) => read,
        Err(cause) => return Banner::Error.say("data-link-error", &cannot_use("This link", cause)),
    };
    let save = {
        let given = (library.clone(), text.clone(), dashboard.clone(), unsaved.setter());
        move |_| {
            let (library, text, dashboard, unsaved) = given.clone();
            spawn_local(async move {
                let dashboard = Rc::unwrap_or_clone(dashboard);
                let accepted = library.repository.add(&text, dashboard, &library.dashboards).await;
                match accepted.unsaved.map_or(Ok(accepted.dashboard), Err) {
                    Ok(saved) => Address {
                        route: Route::Dashboard(saved.id.clone()),
                        params: route::view_of(&Address::current().params),
                    }
                    .go(),
                    Err(cause) => unsaved.set(Some(cause)),
                }
            })
        }
    };
    let notice = html! {
        <>
            <p>{ "This is a preview of the dashboard in the link. It is not saved. " }{ (*unsaved).clone() }</p>
            <button class="button primary" data-do="save" disabled={!library.is_complete} onclick={save}>{ "Save in this browser" }</button>
        </>
    };
    html! {
        <Consent requests={dashboard.sensitive_requests(&library.repository.sources, &address.params)}>
            <DashboardPage dashboard={Same::from(dashboard)}>
                { Banner::Info.show(("data-preview", ""), notice) }
                { offers.emit(dashboard.into()) }
            </DashboardPage>
        </Consent>
    }
}
