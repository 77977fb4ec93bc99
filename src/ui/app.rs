//! Loads the config, then shows the page that the address names.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    LeaderElection,
    notices::{config_problems, reload},
    pages::Pages,
    same::Same,
    theme::ThemeProvider,
    upkeep::Wakefulness,
};
use crate::{
    browser::{DeployedFile, Deployment, reload_page},
    config::Problem,
};

async fn load_until_usable(loaded: UseStateSetter<Option<Result<Rc<Deployment>, Problem>>>) {
    loop {
        match Deployment::load().await {
            Ok(deployment) => return loaded.set(Some(Ok(deployment.into()))),
            Err(problem) => loaded.set(Some(Err(problem))),
        }
        TimeoutFuture::new(DeployedFile::RETRY_EVERY).await;
        // The config may be one that only a newer build can read.
        if Deployment::has_another_build().await {
            reload_page();
        }
    }
}

#[component]
pub fn App() -> Html {
    let loaded = use_state(|| None);
    use_effect_with(loaded.setter(), |loaded| spawn_local(load_until_usable(loaded.clone())));
    let page = match &*loaded {
        Some(Ok(deployment)) => {
            let site = &deployment.config.site;
            html! {
                <LeaderElection
                    namespace={site.namespace.clone().map(AttrValue::from)}
                    sources={site.sources.clone()}
                    timings={site.presence}
                    release={deployment.release.clone()}
                >
                    <Pages deployment={Same::from(deployment)} />
                </LeaderElection>
            }
        }
        Some(Err(problem)) => html! {
            <main class="splash">
                <h1>{ "Lookout cannot use its config" }</h1>
                { config_problems(std::slice::from_ref(problem)) }
                <button class="button" onclick={reload}>{ "Try again now" }</button>
            </main>
        },
        None => {
            html! { <p class="splash starting" role="status">{ "Lookout is waiting for its config." }</p> }
        }
    };
    html! { <ThemeProvider><Wakefulness />{ page }</ThemeProvider> }
}
