//! The Dashboards page, where they are found, made, copied, renamed, downloaded and deleted.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Origin, Params, saved::DocumentKind};
use lookout_data::sort_by;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;
use yew_leader::DocumentCommand;

use super::{
    drafts::draft_notice,
    import_form::ImportForm,
    library::Library,
    outcomes::{Outcomes, Removal, outcome_notices},
    page::cannot_use,
    playlist,
    report::download_config,
    repository::{Removed, document_of},
};
use crate::app::{
    controls::{Form, Submission, field, searching, value_of},
    icon::Icon,
    route::{Address, Route},
    same::Same,
};

const MAX_TITLE: usize = 200;

#[derive(Clone, PartialEq)]
enum Task {
    Favour,
    Duplicate,
    Download,
    Rename(String),
    Delete,
}

/// What a dialog asks about.
#[derive(Clone)]
enum Question {
    Rename(Rc<Dashboard>),
    Delete(Rc<Dashboard>),
    Playlist,
}

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub library: Same<Library>,
    /// Go into the toolbar.
    pub children: Html,
}

#[component]
pub fn ListPage(ListProps { library, children }: &ListProps) -> Html {
    let (asked, search) = (use_state(|| None::<Question>), use_state_eq(String::new));
    let outcomes = use_reducer(Outcomes::default);
    let start = Callback::from({
        let (library, outcome) = (library.clone(), outcomes.dispatcher());
        move |(task, listed, form): (Task, Rc<Dashboard>, Option<Submission>)| {
            let (library, outcome) = (library.clone(), outcome.clone());
            spawn_local(async move {
                let done = carry_out(task, &listed, &library).await;
                form.into_iter().for_each(|form| form.finish(Ok(())));
                outcome.dispatch(done.map(|removed| removed.map(Removal::Made)));
            });
        }
    });
    let ask = Callback::from({
        let asked = asked.setter();
        move |question| asked.set(question)
    });
    let is_found = searching(search.trim());
    let mut found = Vec::from_iter(
        library.dashboards.iter().filter(|it| is_found(&it.title) || is_found(&it.id)),
    );
    sort_by(&mut found, |a, b| library.is_favourite(&b.id).cmp(&library.is_favourite(&a.id)));
    let dialog = (*asked)
        .clone()
        .map(|question| dialog(question, library, start.clone(), ask.reform(|()| None)));
    let typed = search.setter();
    html! {
        <>
            <div class="toolbar">
                <div class="heading"><h1>{ "Dashboards" }</h1></div>
                <input class="field filter" type="search" data-search="" placeholder="Search" aria-label="Search the dashboards"
                    oninput={move |event: InputEvent| typed.set(value_of(&event))} />
                { children.clone() }
                <button class="button" data-do="playlist" onclick={ask.reform(|_| Some(Question::Playlist))}>{ Icon::Play.html() }{ "Playlist" }</button>
                <button class="button primary" data-do="new-dashboard" onclick={|_| Address::editing("", Params::default()).go()}>
                    { Icon::Plus.html() }{ "New dashboard" }
                </button>
            </div>
            { outcome_notices(library, &outcomes) }
            <>{ for library.drafts().map(|draft| draft_notice(library, draft)) }</>
            <ul class="card library">
                <>{ for found.iter().map(|listed| item(listed, library, &start, &ask)) }</>
                if found.is_empty() {
                    <li class="muted">{ "No dashboard matches." }</li>
                }
            </ul>
            <ImportForm />
            { dialog }
        </>
    }
}

type Start = Callback<(Task, Rc<Dashboard>, Option<Submission>)>;

fn item(
    listed: &Rc<Dashboard>,
    library: &Library,
    start: &Start,
    ask: &Callback<Option<Question>>,
) -> Html {
    let button =
        |icon: Icon, name: &'static str, verb: &'static str, onclick: Callback<MouseEvent>| {
            icon.button_for(name, verb, &listed.title, onclick)
        };
    let at_once = |task: Task| {
        let listed = listed.clone();
        start.reform(move |_| (task.clone(), listed.clone(), None))
    };
    let asking = |question: Question| ask.reform(move |_| Some(question.clone()));
    let (is_saved, is_deployed) =
        (document_of(listed).is_some(), library.deployed(&listed.id).is_some());
    let home = match &listed.origin {
        Origin::Config => "In dashboard.json",
        _ if is_saved && is_deployed => "In dashboard.json, and edited in this browser",
        _ if is_saved => "Saved in this browser",
        Origin::Unread(export) => export.entry["grafana"].as_str().unwrap_or_default(),
        _ => "Not saved: in this tab only",
    };
    html! {
        <li key={listed.id.as_str()} data-dashboard={listed.id.clone()}>
            <button class="button square" data-do="favourite" title="Favourite" aria-label={format!("Favourite {}", listed.title)}
                aria-pressed={library.is_favourite(&listed.id).to_string()} onclick={at_once(Task::Favour)}>{ Icon::Star.html() }</button>
            <a href={Route::Dashboard(listed.id.clone()).href()}><b>{ &listed.title }</b><span class="muted">{ home }</span></a>
            if is_saved {
                { button(Icon::Pencil, "rename", "Rename", asking(Question::Rename(listed.clone()))) }
                if is_deployed {
                    { button(Icon::Undo, "revert", "Revert", at_once(Task::Delete)) }
                } else {
                    { button(Icon::Trash, "delete", "Delete", asking(Question::Delete(listed.clone()))) }
                }
            }
            { button(Icon::Copy, "duplicate", "Duplicate", at_once(Task::Duplicate)) }
            { button(Icon::Download, "download", "Download", at_once(Task::Download)) }
        </li>
    }
}

fn dialog(question: Question, library: &Library, start: Start, on_close: Callback<()>) -> Html {
    match question {
        Question::Playlist => playlist::form(library, on_close),
        Question::Delete(listed) => html! {
            <Form title={format!("Delete \"{}\"", listed.title)} verb="Delete" {on_close}
                on_submit={start.reform(move |form| (Task::Delete, listed.clone(), Some(form)))}>
                <p>{ "It goes from every tab of this browser, with its earlier versions. You can undo that until you leave this page." }</p>
            </Form>
        },
        Question::Rename(listed) => {
            let title = listed.title.clone();
            let on_submit = move |form: Submission| match form.get("title").trim() {
                typed if (1..=MAX_TITLE).contains(&typed.chars().count()) => {
                    start.emit((Task::Rename(typed.into()), listed.clone(), Some(form)))
                }
                _ => form.finish(Err(format!("A title has 1 to {MAX_TITLE} characters."))),
            };
            html! { <Form title={format!("Rename \"{title}\"")} verb="Rename" {on_submit} {on_close}>{ field("title", "Title", "text", &title) }</Form> }
        }
    }
}

async fn carry_out(
    task: Task,
    listed: &Dashboard,
    library: &Library,
) -> Result<Option<Removed>, String> {
    let (repository, name) = (&library.repository, library.document_for(&listed.id));
    let failed = |error| format!("\"{}\" is as it was. {error}", listed.title);
    let whole = async || match listed.export() {
        Some(export) => repository
            .read(export)
            .await
            .map(|(read, _)| read)
            .map_err(|cause| cannot_use(&listed.title, &cause)),
        None => Ok(listed.clone()),
    };
    let favourite = DocumentKind::Favourite.name(&listed.id);
    let is_in_config = async || repository.latest(&name).await.is_ok_and(|it| it.is_in_config);
    if matches!(task, Task::Delete | Task::Rename(_)) && is_in_config().await {
        return Err(format!(
            "\"{}\" is in dashboard.json now. Change it there, or in the editor.",
            listed.title
        ));
    }
    let command = match task {
        Task::Delete => return repository.remove(&name).await.map(Some).map_err(failed),
        Task::Duplicate => {
            return repository
                .duplicate(&whole().await?, &library.dashboards)
                .await
                .map(|()| None)
                .map_err(failed);
        }
        Task::Download => {
            download_config(&listed.id, &whole().await?.written, &repository.sources);
            return Ok(None);
        }
        Task::Rename(label) => DocumentCommand::Put { name, label, body: None },
        Task::Favour if library.is_favourite(&listed.id) => DocumentCommand::Delete(favourite),
        Task::Favour => DocumentCommand::Put {
            name: favourite,
            label: String::new(),
            body: Some(String::new()),
        },
    };
    repository.client.document(command).await.map(|_| None).map_err(failed)
}
