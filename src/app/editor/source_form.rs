//! Lists the sources, and adds, changes and removes those of this browser.

use std::rc::Rc;

use lookout_dashboard::{Source, SourceKind, parse_source, source_schema};
use lookout_editor::{History, form};
use serde_json::{Value as Json, json};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{fields::Target, source_check::check, state::Edited};
use crate::app::{
    added_sources::use_sources,
    browser::resolve_url,
    controls::{Dialog, value_of},
    icon::Icon,
};

#[derive(Properties, PartialEq)]
pub struct SourceDialogProps {
    #[prop_or_default]
    pub id: String,
    #[prop_or_else(|| json!({ "type": "json" }).into())]
    pub written: Rc<Json>,
    /// With the source, if it was stored.
    pub on_close: Callback<Option<(String, SourceKind)>>,
}

#[component]
pub fn SourceDialog(
    SourceDialogProps { id: given, written, on_close }: &SourceDialogProps,
) -> Html {
    let (sources, schema) = (use_sources(), use_memo((), |()| source_schema()));
    let (id, edited) =
        (use_state_eq(|| given.clone()), use_reducer(|| Edited(History::new(written.clone()))));
    // With the source that it is about, so that it goes when that is changed.
    let verdict = use_state(|| None::<(Result<Source, String>, Result<String, String>)>);
    let (json, exists) = (edited.0.dashboard.clone(), sources.get(given).is_some());
    let source = match id.trim() {
        "" => Err("It needs a name.".to_owned()),
        id if sources.get(id).is_some() && !exists => {
            Err(format!("There is a source \"{id}\" already."))
        }
        id => parse_source(id, &json, &resolve_url)
            .map_err(|problem| format!("This cannot be used: {}.", problem.cause)),
    };
    let test = {
        let (source, verdict) = (source.clone(), verdict.setter());
        move |_| {
            let (source, verdict) = (source.clone(), verdict.clone());
            verdict.set(Some((source.clone(), Ok("Testing…".into()))));
            spawn_local(async move {
                let outcome = match &source {
                    Ok(source) => check(source).await,
                    Err(cause) => Err(cause.clone()),
                };
                verdict.set(Some((source, outcome)));
            });
        }
    };
    let onsubmit = {
        let (source, sources, verdict, on_close) =
            (source.clone(), sources.clone(), verdict.setter(), on_close.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            match source
                .clone()
                .and_then(|source| sources.set(&source.id, Some(&source.written)).map(|()| source))
            {
                Ok(source) => on_close.emit(Some((source.id, source.kind))),
                Err(cause) => verdict.set(Some((source.clone(), Err(cause)))),
            }
        }
    };
    let (dispatcher, typed) = (edited.dispatcher(), id.setter());
    let edit = Callback::from(move |edit| dispatcher.dispatch(edit));
    let verdict =
        verdict.as_ref().filter(|(about, _)| *about == source).map(|(_, verdict)| verdict);
    html! {
        <Dialog title={if exists { format!("Source {given}") } else { "Add a source".into() }} on_close={on_close.reform(|()| None)}>
            <form class="form fields" data-source-form="" {onsubmit}>
                <label>{ "Name" }
                    <input class="field" name="source-id" autocomplete="off" spellcheck="false" readonly={exists} ~defaultValue={given.clone()}
                        oninput={move |event: InputEvent| typed.set(value_of(&event))} />
                </label>
                { Target { json: &json, sources: &sources, edit: &edit }.object("", &schema, "", &|_| true) }
                if let Ok(source) = &source {
                    <p class="small" data-destinations="">{ "Requests go to " }<b>{ destinations(source).join(" and ") }</b>{ ". It is kept in this browser, for all its tabs." }</p>
                }
                if let Some(verdict @ (Ok(text) | Err(text))) = verdict {
                    <p class={if verdict.is_ok() { "passed" } else { "fault" }} data-source-test={if verdict.is_ok() { "passed" } else { "failed" }} role="status">{ text }</p>
                }
                <div class="buttons">
                    <button class="button primary" data-confirm="">{ if exists { "Save" } else { "Add source" } }</button>
                    <button class="button" type="button" data-do="test-source" onclick={test}>{ "Test" }</button>
                </div>
            </form>
        </Dialog>
    }
}

/// All the addresses that could be sent a request or a credential.
fn destinations(source: &Source) -> Vec<&str> {
    let of_auth = source
        .auth
        .iter()
        .flat_map(|auth| [&auth.refresh_url, &auth.logout_url, &auth.login_url])
        .flatten();
    [&source.url]
        .into_iter()
        .chain(of_auth)
        .map(|url| if url.is_empty() { "no server" } else { url })
        .collect()
}

#[component]
pub fn SourceList() -> Html {
    let (sources, opened, removed) =
        (use_sources(), use_state(|| None::<Option<Source>>), use_state(|| None::<Source>));
    let open = |source: Option<Source>| {
        let opened = opened.setter();
        Callback::from(move |_| opened.set(Some(source.clone())))
    };
    let set = |source: &Source, is_kept: bool| {
        let (sources, source, removed) = (sources.clone(), source.clone(), removed.setter());
        Callback::from(move |_| {
            _ = sources.set(&source.id, is_kept.then_some(&*source.written));
            removed.set((!is_kept).then(|| source.clone()));
        })
    };
    let item = |source: &Source| {
        let is_added = sources.added().contains(source);
        let home = if is_added { "in this browser" } else { "in dashboard.json" };
        html! {
            <li data-source={source.id.clone()}>
                <p><b>{ &source.id }</b><span class="muted">{ format!("{}, {home}", form::label(source.kind.word())) }</span><span class="muted">{ &source.url }</span></p>
                if is_added {
                    { Icon::Pencil.button("edit-source", "Change", open(Some(source.clone()))) }
                    { Icon::Trash.button("remove-source", "Remove", set(source, false)) }
                }
            </li>
        }
    };
    let close = opened.setter();
    let on_close = Callback::from(move |_| close.set(None));
    html! {
        <>
            <ul class="listing">
                <>{ for sources.all.iter().map(item) }</>
                if let Some(source) = &*removed {
                    <li><p class="muted">{ format!("{} is removed.", source.id) }</p><button type="button" class="button" onclick={set(source, true)}>{ "Undo" }</button></li>
                }
            </ul>
            <button type="button" class="button add" data-do="add-source" onclick={open(None)}>{ Icon::Plus.html() }{ "Add source" }</button>
            if let Some(Some(source)) = &*opened {
                <SourceDialog id={source.id.clone()} written={source.written.clone()} {on_close} />
            } else if opened.is_some() {
                <SourceDialog {on_close} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct SourcesDialogProps {
    pub on_close: Callback<()>,
}

#[component]
pub fn SourcesDialog(SourcesDialogProps { on_close }: &SourcesDialogProps) -> Html {
    html! { <Dialog title="Sources" {on_close}><div class="form"><SourceList /></div></Dialog> }
}
