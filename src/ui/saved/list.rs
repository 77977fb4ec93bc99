//! The list of all dashboards, where saved ones are renamed, downloaded and deleted.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    library::Library,
    page::cannot_use,
    report,
    shelf::{Shelf, record_of},
};
use crate::{
    coord::RecordCommand,
    model::{Dashboard, Origin},
    ui::{
        controls::{Banner, Form, Submission, field},
        route::Route,
        same::Same,
    },
};

const MAX_TITLE: usize = 200;

/// What a dialog asks about first.
#[derive(Clone, Copy, PartialEq)]
enum Task {
    Rename,
    Delete,
}

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub library: Same<Library>,
}

#[component]
pub fn ListPage(ListProps { library }: &ListProps) -> Html {
    let asked = use_state(|| None::<(Task, Rc<Dashboard>)>);
    let fault = use_state(|| None::<String>);
    let item = |dashboard: &Rc<Dashboard>| {
        let button = |task, name, label| {
            let (dashboard, shelf) = (dashboard.clone(), library.shelf.clone());
            let (asked, fault) = (asked.setter(), fault.setter());
            let aria = format!("{label} {}", dashboard.title);
            let onclick = move |_| {
                let (dashboard, shelf, fault) = (dashboard.clone(), shelf.clone(), fault.clone());
                match task {
                    Some(task) => asked.set(Some((task, dashboard))),
                    None => {
                        spawn_local(
                            async move { fault.set(download(&shelf, &dashboard).await.err()) },
                        )
                    }
                }
            };
            html! { <button class="button" data-do={name} aria-label={aria} {onclick}>{ label }</button> }
        };
        let is_saved = record_of(dashboard).is_some();
        let home = match &dashboard.origin {
            Origin::Config => "In dashboard.json",
            _ if is_saved => "Saved in this browser",
            Origin::Unread(export) => export.entry["grafana"].as_str().unwrap_or_default(),
            _ => "Not saved: in this tab only",
        };
        html! {
            <li data-dashboard={dashboard.id.clone()}>
                <a href={Route::Dashboard(dashboard.id.clone()).href()}><b>{ &dashboard.title }</b><span class="muted">{ home }</span></a>
                if is_saved { { button(Some(Task::Rename), "rename", "Rename") } }
                if !matches!(dashboard.origin, Origin::Config) { { button(None, "download", "Download") } }
                if is_saved { { button(Some(Task::Delete), "delete", "Delete") } }
            </li>
        }
    };
    let dialog = (*asked).clone().map(|(task, dashboard)| {
        let asked = asked.setter();
        question(task, &dashboard, &library.shelf, (move |()| asked.set(None)).into())
    });
    html! {
        <>
            { fault.as_ref().map(|fault| Banner::Error.say("data-download-error", fault)) }
            <ul class="card library">{ for library.dashboards.iter().map(item) }</ul>
            { dialog }
        </>
    }
}

fn question(task: Task, listed: &Dashboard, shelf: &Shelf, on_close: Callback<()>) -> Html {
    let (store, name) = (shelf.store.clone(), record_of(listed).unwrap_or_default().to_owned());
    let on_submit = move |form: Submission| {
        let (store, name, label) =
            (store.clone(), name.clone(), form.get("title").trim().to_owned());
        let command = match task {
            Task::Delete => RecordCommand::Delete(name),
            Task::Rename if !(1..=MAX_TITLE).contains(&label.chars().count()) => {
                return form.finish(Err(format!("A title has 1 to {MAX_TITLE} characters.")));
            }
            Task::Rename => RecordCommand::Put { name, label, body: None },
        };
        spawn_local(async move { form.finish(store.run(command).await.map(drop)) });
    };
    let (verb, body) = match task {
        Task::Rename => ("Rename", field("title", "Title", "text", &listed.title)),
        Task::Delete => (
            "Delete",
            html! { <p>{ "It goes from every tab of this browser, and cannot be brought back." }</p> },
        ),
    };
    html! { <Form title={format!("{verb} \"{}\"", listed.title)} {verb} {on_submit} {on_close}>{ body }</Form> }
}

async fn download(shelf: &Shelf, listed: &Dashboard) -> Result<(), String> {
    let origin = match listed.export() {
        Some(export) => {
            shelf.read(export).await.map_err(|cause| cannot_use(&listed.title, &cause))?.0.origin
        }
        None => listed.origin.clone(),
    };
    if let Origin::Imported(report) = origin {
        report::save(&listed.id, &report);
    }
    Ok(())
}
