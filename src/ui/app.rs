//! Loads the config, then shows the page that the address names.

use std::rc::Rc;

use yew::prelude::*;
use yew_hooks::{UseAsyncOptions, use_async_with_options, use_title};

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
use crate::browser::Deployment;

#[component]
pub fn App() -> Html {
    let loading = use_async_with_options(
        async { Deployment::load().await.map(Rc::new) },
        UseAsyncOptions::enable_auto(),
    );
    let page = match (&loading.data, &loading.error) {
        (Some(deployment), _) => {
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
        (None, Some(problem)) => html! {
            <main class="splash">
                <h1>{ "Lookout cannot use its config" }</h1>
                { config_problems(std::slice::from_ref(problem)) }
                <button class="button" onclick={reload}>{ "Try again" }</button>
            </main>
        },
        (None, None) => html! {},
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
