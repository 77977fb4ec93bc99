//! The pages and dialogs that a wall screen never needs. Each loads when it is first shown.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Site};
use serde_json::Value as Json;
use yew::prelude::*;
use yew_leader::Devtools;

use super::{
    alerts,
    controls::{Banner, anchor},
    editor::{EditorPage, SourceDialog, SourcesDialog},
    explore::ExplorePage,
    part::{Absence, Part, part, use_part},
    route::Address,
    same::Same,
    saved::{Library, ListPage},
    share::{ShareDialog, SharedPage},
};

#[derive(Clone, PartialEq)]
pub enum Screen {
    Alerts(Same<Site>, Rc<Address>),
    Dashboards(Same<Library>),
    /// With the id of the dashboard.
    Editor(Same<Library>, String),
    Explore(Same<Library>),
    /// One that a file or a link describes.
    OfferedSource(String, Rc<Json>),
    /// With whether only this browser has it.
    Share(Same<Dashboard>, bool),
    Shared(Same<Library>),
    Sources,
    Tabs,
}

#[derive(Properties, PartialEq)]
pub struct OnDemandProps {
    pub screen: Screen,
    /// For a dialog.
    #[prop_or_default]
    pub on_close: Callback<()>,
}

type Draw = fn(Screen, Callback<()>) -> Html;

fn part_for(screen: &Screen) -> Part<Draw> {
    match screen {
        Screen::Alerts(..) => part!(alerts, Draw, draw_alerts),
        Screen::Dashboards(_) => part!(dashboards, Draw, draw_dashboards),
        Screen::Explore(_) => part!(explore, Draw, draw_explore),
        Screen::Shared(_) => part!(files, Draw, draw_shared),
        Screen::Tabs => {
            part!(tabs, Draw, |_, _| html! { <Devtools><h1>{ "Tabs" }</h1></Devtools> })
        }
        Screen::Editor(..) | Screen::OfferedSource(..) | Screen::Share(..) | Screen::Sources => {
            part!(editor, Draw, draw_editor)
        }
    }
}

fn draw_alerts(screen: Screen, _: Callback<()>) -> Html {
    let Screen::Alerts(site, address) = screen else { return html! {} };
    alerts::page(&site, &address)
}

fn draw_dashboards(screen: Screen, _: Callback<()>) -> Html {
    let Screen::Dashboards(library) = screen else { return html! {} };
    html! {
        <ListPage {library}><DialogButton name="sources" screen={Screen::Sources}>{ "Sources" }</DialogButton></ListPage>
    }
}

fn draw_explore(screen: Screen, _: Callback<()>) -> Html {
    let Screen::Explore(library) = screen else { return html! {} };
    html! { <ExplorePage dashboards={library.dashboards.clone()} /> }
}

fn draw_shared(screen: Screen, _: Callback<()>) -> Html {
    let Screen::Shared(library) = screen else { return html! {} };
    let offers = Callback::from(|dashboard| html! { <SourceOffers {dashboard} /> });
    html! { <SharedPage {library} {offers} /> }
}

fn draw_editor(screen: Screen, on_close: Callback<()>) -> Html {
    match screen {
        Screen::Editor(library, id) => html! { <EditorPage {library} {id} /> },
        Screen::Share(dashboard, is_local) => {
            html! { <ShareDialog {dashboard} {is_local} {on_close} /> }
        }
        Screen::Sources => html! { <SourcesDialog {on_close} /> },
        Screen::OfferedSource(id, written) => {
            html! { <SourceDialog {id} {written} on_close={on_close.reform(|_| ())} /> }
        }
        _ => html! {},
    }
}

#[component]
pub fn OnDemand(OnDemandProps { screen, on_close }: &OnDemandProps) -> Html {
    match use_part(part_for(screen)) {
        Ok(draw) => draw(screen.clone(), on_close.clone()),
        Err(Absence::Failed(notice)) => notice,
        Err(Absence::Loading) => anchor(),
    }
}

#[derive(Properties, PartialEq)]
pub struct DialogButtonProps {
    /// Scripts find it as `[data-do="<name>"]`.
    pub name: &'static str,
    pub screen: Screen,
    pub children: Html,
}

#[component]
pub fn DialogButton(DialogButtonProps { name, screen, children }: &DialogButtonProps) -> Html {
    let is_open = use_state_eq(|| false);
    let (open, close) = (is_open.setter(), is_open.setter());
    html! {
        <>
            <button class="button" data-do={*name} onclick={move |_| open.set(true)}>{ children.clone() }</button>
            if *is_open {
                <OnDemand screen={screen.clone()} on_close={move |()| close.set(false)} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct SourceOffersProps {
    pub dashboard: Same<Dashboard>,
}

/// Shows where the sources are that an import describes and this browser lacks.
#[component]
pub fn SourceOffers(SourceOffersProps { dashboard }: &SourceOffersProps) -> Html {
    let lookout_dashboard::Origin::Imported(report) = &dashboard.origin else { return anchor() };
    let offer = |(id, written): &(String, Json)| {
        let text = format!(
            "This dashboard needs the source \"{id}\", at {}. Nothing is sent there unless you add it.",
            written["url"]
        );
        let screen = Screen::OfferedSource(id.clone(), written.clone().into());
        let body = html! { <><p>{ text }</p><DialogButton name="review-source" {screen}>{ "Review and add" }</DialogButton></> };
        Banner::Warning.show(("data-missing-source", id), body)
    };
    report.missing_sources.iter().map(offer).chain([anchor()]).collect()
}
