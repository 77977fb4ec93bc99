//! The editor's page: its bar, the dashboard as it would be, and the form for what is selected.

use std::rc::Rc;

use lookout_editor::{Draft, Edit, History, Part, starters};
use serde_json::Value as Json;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    canvas::Canvas,
    draft_store::DraftStore,
    drawer::Drawer,
    input::report_unread_field,
    preview::{use_preview, use_settled},
    save_button::SaveButton,
    saving::slug,
    state::{Edited, Editing},
};
use crate::app::{
    added_sources::use_sources,
    banners::problem_list,
    controls::{Banner, is_typed_in},
    dashboard::DashboardPage,
    icon::Icon,
    route::{self, Address, Route},
    same::Same,
    saved::{Discard, Library, download_config},
    window_event::use_window_event,
};

#[derive(Properties, PartialEq)]
pub struct WorkbenchProps {
    pub library: Same<Library>,
    pub id: String,
    pub store: DraftStore,
    pub draft: Same<Draft>,
    /// To make at once.
    pub edits: Vec<Edit>,
    /// What the user should know of those.
    pub notes: Vec<String>,
}

#[component]
pub fn Workbench(
    WorkbenchProps { library, id, store, draft, edits, notes }: &WorkbenchProps,
) -> Html {
    let edited = use_reducer(|| {
        let mut history = History::new(draft.dashboard.clone());
        edits.iter().for_each(|edit| history.apply(edit.clone()));
        Edited(history)
    });
    let history = &edited.0;
    let edit = use_callback(edited.dispatcher(), |edit, edited| {
        let selects =
            matches!(edit, Edit::Select(_) | Edit::AddPanel(_) | Edit::AddRow | Edit::Duplicate(_));
        if !(selects && report_unread_field()) {
            edited.dispatch(edit);
        }
    });
    let editing = Editing {
        dashboard: Same::from(&history.dashboard),
        selected: history.selected,
        sources: use_sources(),
        edit,
    };
    let settled = use_settled(&editing.dashboard, history.is_typing());
    let preview = use_preview(&settled, &draft.opened, &editing.sources.all);
    let draft = use_memo(editing.dashboard.clone(), |_| Draft {
        dashboard: history.dashboard.clone(),
        ..Draft::clone(draft)
    });

    let fault = use_state_eq(|| None::<String>);
    use_effect_with(Same::from(&draft), {
        let (store, repository, fault) =
            (store.clone(), library.repository.clone(), fault.setter());
        move |draft| {
            let draft = draft.clone();
            spawn_local(async move {
                let kept =
                    store.keep(&repository, Some(&*draft).filter(|draft| draft.is_changed())).await;
                fault.set(
                    kept.err()
                        .map(|error| format!("These changes would not survive a reload. {error}")),
                );
            })
        }
    });
    let leave = Callback::from({
        let (store, repository) = (store.clone(), library.repository.clone());
        move |id: String| {
            let (store, repository) = (store.clone(), repository.clone());
            spawn_local(async move {
                _ = store.keep(&repository, None).await;
                let route = if id.is_empty() { Route::Dashboards } else { Route::Dashboard(id) };
                Address { route, params: route::view_of(&Address::current().params) }.replace();
            })
        }
    });
    use_window_event("keydown", {
        let edit = editing.edit.clone();
        move |event: KeyboardEvent| undo_key(&event).into_iter().for_each(|step| edit.emit(step))
    });

    let canvas = Callback::from({
        let (editing, dashboard, library) =
            (editing.clone(), Same::from(&preview.dashboard), library.clone());
        let document = draft.document.clone();
        move |(scope, viewing): (Rc<_>, _)| {
            html! {
                <>
                    <Canvas editing={editing.clone()} preview={dashboard.clone()} scope={Same::from(&scope)} {viewing} />
                    <Drawer editing={editing.clone()} settled={settled.clone()} scope={Same::from(&scope)}
                        repository={library.repository.clone()} document={document.clone()} />
                </>
            }
        }
    });
    let download = {
        let (draft, sources, fault) = (draft.clone(), editing.sources.all.clone(), fault.setter());
        move |_| match draft.check(&sources) {
            Ok(title) => {
                let mut written = Json::clone(&draft.dashboard);
                if draft.document.is_none() {
                    written["id"] = slug(&title).into();
                }
                download_config("dashboard", &written, &sources);
            }
            Err(cause) => fault.set(Some(format!("It would not deploy. {cause}"))),
        }
    };
    let new_panel = starters::panel(&editing.dashboard, &editing.sources.all);
    let step = |icon: Icon,
                name: &'static str,
                label: &'static str,
                edit: Edit,
                is_possible: bool| {
        html! { <button class="button square" data-do={name} title={label} aria-label={label} disabled={!is_possible} onclick={editing.on(edit)}>{ icon.html() }</button> }
    };
    let id = id.clone();
    html! {
        <div class="editor">
            <div class="editor-bar">
                <button class="button" data-do="add-panel" onclick={editing.on(Edit::AddPanel(new_panel))}>{ Icon::Plus.html() }{ "Panel" }</button>
                <button class="button" data-do="add-row" onclick={editing.on(Edit::AddRow)}>{ Icon::Plus.html() }{ "Row" }</button>
                <button class="button" data-do="settings" onclick={editing.on(Edit::Select(Part::Dashboard))}>{ Icon::Settings.html() }{ "Settings" }</button>
                <div class="joined">
                    { step(Icon::Undo, "undo", "Undo", Edit::Undo, history.can_undo()) }
                    { step(Icon::Redo, "redo", "Redo", Edit::Redo, history.can_redo()) }
                </div>
                <span class="spacer" />
                { Icon::Download.button("download", "Download as dashboard.json", download.into()) }
                <Discard is_changed={draft.is_changed()} on_discard={leave.reform(move |()| id.clone())} />
                <SaveButton {library} draft={Same::from(&draft)} on_saved={leave} />
            </div>
            <DashboardPage dashboard={Same::from(&preview.dashboard)} {canvas}>
                { fault.as_ref().map(|text| Banner::Warning.say("data-draft-error", text)) }
                if !notes.is_empty() { { Banner::Warning.say("data-added-note", &notes.join(" ")) } }
                { problem_list(&preview.problems) }
            </DashboardPage>
        </div>
    }
}

/// A field has an undo of its own.
fn undo_key(event: &KeyboardEvent) -> Option<Edit> {
    let edit = match (event.key().to_lowercase().as_str(), event.shift_key()) {
        _ if !(event.ctrl_key() || event.meta_key()) || is_typed_in(event) => return None,
        ("z", false) => Edit::Undo,
        ("z", true) | ("y", _) => Edit::Redo,
        _ => return None,
    };
    event.prevent_default();
    Some(edit)
}
