//! Offers unsaved work that an editor has left behind.

use lookout_dashboard::Params;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::library::{Library, ListedDraft};
use crate::app::{
    controls::{Banner, Form, Submission},
    route::{Address, Route},
};

pub fn draft_notice(library: &Library, ListedDraft { id, key, entry }: ListedDraft) -> Html {
    let href =
        Address { route: Route::Edit(id), params: Params::default().with("draft", &[&key]) }.href();
    let (repository, text) = (
        library.repository.clone(),
        format!("\"{}\" has changes that are not saved.", entry.label),
    );
    let discard = move |()| {
        let (repository, entry) = (repository.clone(), entry.clone());
        spawn_local(
            async move { _ = repository.replace(&entry.name.clone(), Some(entry), None).await },
        );
    };
    Banner::Info.show(
        ("data-draft", &key),
        html! {
            <>
                <p>{ text }</p>
                <a class="button" data-do="continue" {href}>{ "Continue editing" }</a>
                <Discard is_changed=true on_discard={discard} />
            </>
        },
    )
}

#[derive(Properties, PartialEq)]
pub struct DiscardProps {
    pub is_changed: bool,
    pub on_discard: Callback<()>,
}

#[component]
pub fn Discard(DiscardProps { is_changed, on_discard }: &DiscardProps) -> Html {
    let is_asked = use_state_eq(|| false);
    let (ask, close) = (is_asked.setter(), is_asked.setter());
    let onclick = if *is_changed {
        Callback::from(move |_| ask.set(true))
    } else {
        on_discard.reform(|_| ())
    };
    html! {
        <>
            <button class="button" data-do="discard" {onclick}>{ if *is_changed { "Discard" } else { "Close" } }</button>
            if *is_asked {
                <Form title="Discard the changes?" verb="Discard" on_submit={on_discard.reform(|_: Submission| ())} on_close={move |()| close.set(false)}>
                    <p>{ "They have not been saved, and cannot be brought back." }</p>
                </Form>
            }
        </>
    }
}
