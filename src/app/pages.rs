//! Shows the page that the address names.

use lookout_dashboard::Site;
use yew::prelude::*;

use super::{
    actions, alerts,
    banners::{InvalidationBanner, OutdatedBanner, config_problems},
    browser::Deployment,
    controls::Banner,
    editing,
    election_switch::{Election, use_election},
    header::header,
    kiosk::use_rotation,
    links::{Directory, Reading},
    on_demand::{OnDemand, Screen},
    route::{Route, use_address},
    same::Same,
    saved,
    shortcuts::Shortcuts,
    snapshot::use_published_snapshot,
    upkeep::Upkeep,
};

#[derive(Properties, PartialEq)]
pub struct PagesProps {
    pub deployment: Same<Deployment>,
    /// With the sources that the user has added.
    pub site: Same<Site>,
}

#[component]
pub fn Pages(PagesProps { deployment, site }: &PagesProps) -> Html {
    let address = use_address();
    use_published_snapshot();
    let library = saved::use_library(site, deployment.release.fetched_at, &address);
    let dashboards = library.dashboards.clone();
    let route = match (&address.route, library.home(&address.params)) {
        (Route::Home, Some(first)) => Route::Dashboard(first.id.clone()),
        (route, _) => route.clone(),
    };
    let passed_over =
        use_rotation(&dashboards, &route, &address.params).filter(|_| library.is_complete);

    let on_demand = |screen| html! { <OnDemand {screen} /> };
    let (title, page) = match &route {
        Route::Dashboard(id) => match dashboards.iter().find(|dashboard| dashboard.id == *id) {
            Some(dashboard) => (dashboard.title.as_str(), {
                let opened = library.opened(dashboard);
                saved::page(
                    dashboard,
                    opened,
                    editing::tools(&library, opened),
                    editing::notices(&library, opened),
                )
            }),
            None if !library.is_complete => ("Dashboards", html! {}),
            None => not_found(format!("There is no dashboard \"{id}\".")),
        },
        Route::Dashboards => ("Dashboards", on_demand(Screen::Dashboards(library.clone()))),
        Route::Edit(id) => ("Edit", on_demand(Screen::Editor(library.clone(), id.clone()))),
        Route::Shared => ("Shared dashboard", on_demand(Screen::Shared(library.clone()))),
        Route::Explore => ("Explore", on_demand(Screen::Explore(library.clone()))),
        Route::Alerts => ("Alerts", on_demand(Screen::Alerts(site.clone(), address.clone()))),
        Route::Tabs => ("Tabs", on_demand(Screen::Tabs)),
        Route::Home | Route::Unknown => not_found("There is no page at this address.".into()),
    };
    let firing = alerts::use_firing(site);
    alerts::use_badged_title(firing, format!("{title} · {}", site.title));

    let election = use_election(dashboards.iter().any(|dashboard| dashboard.election_switch));
    let others = dashboards.iter().filter(|other| route != Route::Dashboard(other.id.clone()));
    let others = others.map(|other| Same::from(library.opened(other))).collect();
    let read = use_callback(library.repository.clone(), |export, repository| {
        let repository = repository.clone();
        Box::pin(async move { Some(repository.read(&export).await.ok()?.0) }) as Reading
    });
    let directory = Directory { others, read };
    let is_kiosk = address.params.is_kiosk();
    html! {
        <ContextProvider<Election> context={election}>
            if !is_kiosk { { header(site, &dashboards, &route) } }
            <main data-kiosk={is_kiosk.then_some("")} data-fit={address.params.fits_screen().then_some("")}>
                <OutdatedBanner />
                <InvalidationBanner />
                { passed_over.map(|text| Banner::Warning.say("data-playlist-error", &text)) }
                <Upkeep deployment={deployment.clone()} {is_kiosk} />
                <actions::SignInBanners sources={site.sources.clone()} />
                { config_problems(&deployment.config.problems) }
                <saved::DropZone library={library.clone()} route={route.clone()}>
                    <ContextProvider<Directory> context={directory}><actions::Toasts>{ page }</actions::Toasts></ContextProvider<Directory>>
                </saved::DropZone>
                <Shortcuts dashboards={dashboards.clone()} />
            </main>
        </ContextProvider<Election>>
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
