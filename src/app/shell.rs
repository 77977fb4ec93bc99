//! Loads the config, then shows the page that the address names.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use lookout_dashboard::{Problem, Site};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_leader::{Client, LeaderElection};

use super::{
    added_sources::{Sources, use_stored_sources},
    banners::{config_problems, reload},
    browser::{DeployedFile, Deployment, base_path, reload_page, team_cache},
    large_reply,
    pages::Pages,
    same::Same,
    theme::ThemeProvider,
    upkeep::Wakefulness,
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

#[derive(Properties, PartialEq)]
struct DeployedProps {
    deployment: Same<Deployment>,
}

/// When the sources change, the tab leaves the election and joins it again with the new ones.
#[component]
fn Deployed(DeployedProps { deployment }: &DeployedProps) -> Html {
    let site = &deployment.config.site;
    let name = format!("lookout:{}", site.namespace.clone().unwrap_or_else(base_path));
    let sources = use_stored_sources(&name, &site.sources);
    let client = Client::builder(&name)
        .register(|registry| lookout_sources::register(registry, &sources.all))
        .timings(site.presence)
        .release(deployment.release.clone())
        .intercept(|request| {
            team_cache::name_headers(request);
            large_reply::read_in_worker(request);
        })
        .build();
    let site = use_memo(sources.all.clone(), |all| Site { sources: all.to_vec(), ..site.clone() });
    html! {
        <LeaderElection {client}>
            <ContextProvider<Sources> context={sources}>
                <Pages {deployment} site={Same::from(&site)} />
            </ContextProvider<Sources>>
        </LeaderElection>
    }
}

#[component]
pub fn App() -> Html {
    let loaded = use_state(|| None);
    use_effect_with(loaded.setter(), |loaded| spawn_local(load_until_usable(loaded.clone())));
    let page = match &*loaded {
        Some(Ok(deployment)) => html! { <Deployed deployment={Same::from(deployment)} /> },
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
