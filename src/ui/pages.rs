//! Shows the page that the address names.

use yew::prelude::*;

use super::{
    actions, alerts,
    explore::ExplorePage,
    header::header,
    kiosk::use_rotation,
    notices::{Notices, config_problems},
    route::{Route, use_address},
    same::Same,
    saved,
    shortcuts::Shortcuts,
    tabs::TabsPage,
    upkeep::Upkeep,
};
use crate::browser::Deployment;

#[derive(Properties, PartialEq)]
pub struct PagesProps {
    pub deployment: Same<Deployment>,
}

#[component]
pub fn Pages(PagesProps { deployment }: &PagesProps) -> Html {
    let site = &deployment.config.site;
    let address = use_address();
    let library = saved::use_library(site, &address.route);
    let dashboards = library.dashboards.clone();
    let route = match (&address.route, dashboards.first()) {
        (Route::Home, Some(first)) => Route::Dashboard(first.id.clone()),
        (route, _) => route.clone(),
    };
    use_rotation(&dashboards, &route, &address.params);

    let (title, page) = match &route {
        Route::Dashboard(id) => match dashboards.iter().find(|dashboard| dashboard.id == *id) {
            Some(dashboard) => (dashboard.title.as_str(), saved::page(&library, dashboard)),
            None if !library.is_complete => ("Dashboards", html! {}),
            None => not_found(format!("There is no dashboard \"{id}\".")),
        },
        Route::Dashboards => {
            ("Dashboards", html! { <saved::ListPage library={library.clone()} /> })
        }
        Route::Explore => ("Explore", html! { <ExplorePage sources={site.sources.clone()} /> }),
        Route::Alerts => ("Alerts", alerts::page(site, &address)),
        Route::Tabs => ("Tabs", html! { <TabsPage /> }),
        Route::Home | Route::Unknown => not_found("There is no page at this address.".into()),
    };
    let firing = alerts::use_firing(site);
    alerts::use_badged_title(firing, format!("{title} · {}", site.title));

    let is_kiosk = address.params.is_kiosk();
    html! {
        <>
            if !is_kiosk { { header(site, &dashboards, &route) } }
            <main data-kiosk={is_kiosk.then_some("")}>
                <Notices />
                <Upkeep deployment={deployment.clone()} {is_kiosk} />
                <actions::SignInNotices />
                { config_problems(&deployment.config.problems) }
                <saved::Intake library={library.clone()} route={route.clone()} />
                { page }
                <actions::Toasts />
                <Shortcuts dashboards={dashboards.clone()} />
            </main>
        </>
    }
}

fn not_found(message: String) -> (&'static str, Html) {
    let page = html! {
        <div class="splash" data-not-found="">
            <h1>{ message }</h1>
            <a class="button" href={Route::Home.href()}>{ "Go to the first dashboard" }</a>
        </div>
    };
    ("Not found", page)
}
