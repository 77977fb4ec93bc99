//! Loads the config, then shows the page that the address names.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_hooks::use_title;

use super::{
    LeaderElection,
    dashboard::DashboardPage,
    header::header,
    notices::{Notices, config_problems, reload},
    route::{Route, use_route},
    same::Same,
    tabs::TabsPage,
    theme::ThemeProvider,
};
use crate::{browser::Deployment, config::Problem};

const RETRY_EVERY: u32 = 10_000;

/// Nobody stands by a wall screen to press the button.
async fn load_until_usable(loaded: UseStateSetter<Option<Result<Rc<Deployment>, Problem>>>) {
    loop {
        match Deployment::load().await {
            Ok(deployment) => return loaded.set(Some(Ok(deployment.into()))),
            Err(problem) => loaded.set(Some(Err(problem))),
        }
        TimeoutFuture::new(RETRY_EVERY).await;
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
        None => html! {},
    };
    html! { <ThemeProvider>{ page }</ThemeProvider> }
}

#[derive(Properties, PartialEq)]
struct PagesProps {
    deployment: Same<Deployment>,
}

#[component]
fn Pages(PagesProps { deployment }: &PagesProps) -> Html {
    let site = &deployment.config.site;
    let route = match use_route() {
        Route::Home => {
            site.dashboards.first().map_or(Route::Home, |first| Route::Dashboard(first.id.clone()))
        }
        route => route,
    };
    let dashboard =
        site.dashboards.iter().find(|dashboard| route == Route::Dashboard(dashboard.id.clone()));
    let (title, page) = match (&route, dashboard) {
        (_, Some(dashboard)) => (
            dashboard.title.as_str(),
            html! { <DashboardPage key={dashboard.id.clone()} dashboard={Same::from(dashboard)} /> },
        ),
        (Route::Tabs, _) => ("Tabs", html! { <TabsPage /> }),
        (Route::Dashboard(id), _) => {
            ("Not found", not_found(format!("There is no dashboard \"{id}\".")))
        }
        _ => ("Not found", not_found("There is no page at this address.".into())),
    };
    use_title(format!("{title} · {}", site.title));
    html! {
        <>
            { header(site, &route) }
            <main>
                <Notices />
                { config_problems(&deployment.config.problems) }
                { page }
            </main>
        </>
    }
}

fn not_found(message: String) -> Html {
    html! {
        <div class="splash" data-not-found="">
            <h1>{ message }</h1>
            <a class="button" href={Route::Home.href()}>{ "Go to the first dashboard" }</a>
        </div>
    }
}
