//! What the Dashboards page has removed and can bring back, and what has failed there.

use std::rc::Rc;

use lookout_dashboard::saved::DocumentKind;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{library::Library, repository::Removed};
use crate::app::controls::Banner;

#[derive(Clone, Default)]
pub struct Outcomes {
    removed: Vec<Removed>,
    /// Of the latest task.
    error: Option<String>,
}

pub enum Removal {
    Made(Removed),
    Undone(Removed),
}

impl Reducible for Outcomes {
    type Action = Result<Option<Removal>, String>;

    fn reduce(self: Rc<Self>, outcome: Self::Action) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        next.error = outcome.as_ref().err().cloned();
        match outcome {
            Ok(Some(Removal::Made(removed))) => next.removed.push(removed),
            Ok(Some(Removal::Undone(removed))) => next.removed.retain(|other| *other != removed),
            _ => {}
        }
        next.into()
    }
}

pub fn outcome_notices(library: &Library, outcomes: &UseReducerHandle<Outcomes>) -> Html {
    let notice = |removed: &Removed| {
        let reverted = DocumentKind::Edit.id_in(&removed.entry.name);
        let text = match reverted.and_then(|id| library.deployed(id)) {
            Some(deployed) => format!("\"{}\" is again as dashboard.json has it.", deployed.title),
            None => format!("\"{}\" is deleted.", removed.entry.label),
        };
        let given = (library.repository.clone(), outcomes.dispatcher(), removed.clone());
        let undo = move |_| {
            let (repository, outcomes, removed) = given.clone();
            spawn_local(async move {
                let with = Some((removed.entry.label.clone(), removed.record.clone()));
                outcomes.dispatch(
                    match repository.replace(&removed.entry.name, None, with).await {
                        Ok(()) => Ok(Some(Removal::Undone(removed))),
                        Err(error) => Err(format!("It cannot be brought back. {error}")),
                    },
                );
            });
        };
        Banner::Info.show(("data-deleted", ""), html! { <><p>{ text }</p><button class="button" data-do="undo" onclick={undo}>{ "Undo" }</button></> })
    };
    html! {
        <>
            { outcomes.error.as_ref().map(|cause| Banner::Error.say("data-library-error", cause)) }
            <>{ for outcomes.removed.iter().map(notice) }</>
        </>
    }
}
