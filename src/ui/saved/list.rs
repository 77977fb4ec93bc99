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
        controls::{Dialog, value_in},
        icon::Icon,
        route::Route,
        same::Same,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Rename,
    Download,
    Delete,
}

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub library: Same<Library>,
}

#[component]
pub fn ListPage(ListProps { library }: &ListProps) -> Html {
    let asked = use_state(|| None::<(Task, Rc<Dashboard>)>);
    let (fault, field) = (use_state(|| None::<String>), use_node_ref());
    let run = Callback::from({
        let (shelf, asked, fault, field) =
            (library.shelf.clone(), asked.setter(), fault.setter(), field.clone());
        move |(task, dashboard): (Task, Rc<Dashboard>)| {
            let (shelf, fault, title) = (shelf.clone(), fault.clone(), value_in(&field));
            asked.set(None);
            spawn_local(async move {
                fault.set(carry_out(&shelf, task, &dashboard, &title).await.err())
            });
        }
    });
    let item = |dashboard: &Rc<Dashboard>| {
        let button = |task, name, label| {
            let (dashboard, asked, run) = (dashboard.clone(), asked.setter(), run.clone());
            let aria = format!("{label} {}", dashboard.title);
            let onclick = move |_| match task {
                Task::Download => run.emit((task, dashboard.clone())),
                _ => asked.set(Some((task, dashboard.clone()))),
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
                if is_saved { { button(Task::Rename, "rename", "Rename") } }
                if !matches!(dashboard.origin, Origin::Config) { { button(Task::Download, "download", "Download") } }
                if is_saved { { button(Task::Delete, "delete", "Delete") } }
            </li>
        }
    };
    let dialog = (*asked).clone().map(|(task, dashboard)| {
        let (asked, title) = (asked.setter(), dashboard.title.clone());
        let verb = if task == Task::Rename { "Rename" } else { "Delete" };
        let onsubmit = run.reform(move |event: SubmitEvent| {
            event.prevent_default();
            (task, dashboard.clone())
        });
        html! {
            <Dialog title={format!("{verb} \"{title}\"")} on_close={move |()| asked.set(None)}>
                <form class="question" {onsubmit}>
                    if task == Task::Rename {
                        <input ref={&field} class="field" aria-label="Title" required=true pattern=".*\\S.*" maxlength="200" ~defaultValue={title} />
                    } else {
                        <p>{ "It goes from every tab of this browser, and cannot be brought back." }</p>
                    }
                    <button class="button primary" data-do="confirm">{ verb }</button>
                </form>
            </Dialog>
        }
    });
    html! {
        <>
            if let Some(fault) = &*fault {
                <div class="notice error" role="alert">{ Icon::Warning.html() }<p>{ fault }</p></div>
            }
            <ul class="card library">{ for library.dashboards.iter().map(item) }</ul>
            { dialog }
        </>
    }
}

async fn carry_out(
    shelf: &Shelf,
    task: Task,
    listed: &Dashboard,
    title: &str,
) -> Result<(), String> {
    let name = record_of(listed).unwrap_or_default().into();
    let command = match task {
        Task::Rename => RecordCommand::Put { name, label: title.trim().into(), body: None },
        Task::Delete => RecordCommand::Delete(name),
        Task::Download => {
            let origin = match &listed.origin {
                Origin::Unread(export) => {
                    shelf
                        .read(export)
                        .await
                        .map_err(|cause| cannot_use(&listed.title, &cause))?
                        .origin
                }
                read => read.clone(),
            };
            if let Origin::Imported(report) = origin {
                report::save(&listed.id, &report);
            }
            return Ok(());
        }
    };
    shelf.store.run(command).await.map(drop)
}
