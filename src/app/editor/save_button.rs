//! The Save button, and what it asks when saving fails.

use std::cell::Cell;

use lookout_editor::Draft;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{
    input::report_unread_field,
    saving::{SaveError, Saving, can_write_config, save},
};
use crate::app::{controls::Dialog, same::Same, saved::Library, window_event::use_window_event};

#[derive(Properties, PartialEq)]
pub struct SaveButtonProps {
    pub library: Same<Library>,
    pub draft: Same<Draft>,
    /// With the dashboard's id.
    pub on_saved: Callback<String>,
}

#[component]
pub fn SaveButton(SaveButtonProps { library, draft, on_saved }: &SaveButtonProps) -> Html {
    // Unset where the host takes no config.
    let to_config = use_state_eq(|| None::<bool>);
    let (failure, is_saving) =
        (use_state_eq(|| None::<SaveError>), use_memo((), |()| Cell::new(false)));
    use_effect_with(to_config.setter(), |to_config| {
        let to_config = to_config.clone();
        spawn_local(async move { to_config.set(can_write_config().await.then_some(true)) })
    });
    let start = Callback::from({
        let given = (library.clone(), draft.clone(), on_saved.clone(), failure.setter(), is_saving);
        let to_config = *to_config == Some(true);
        move |how| {
            let (library, draft, on_saved, failure, is_saving) = given.clone();
            if !report_unread_field() && !is_saving.replace(true) {
                spawn_local(async move {
                    match save(&library, &draft, how, to_config).await {
                        Ok(id) => on_saved.emit(id),
                        Err(error) => {
                            is_saving.set(false);
                            failure.set(Some(error));
                        }
                    }
                });
            }
        }
    });
    use_window_event("keydown", {
        let start = start.clone();
        move |event: KeyboardEvent| {
            if (event.ctrl_key() || event.meta_key()) && event.key() == "s" {
                event.prevent_default();
                start.emit(Saving::InPlace);
            }
        }
    });
    let (close, chosen) = (failure.setter(), to_config.setter());
    let on_close = Callback::from(move |()| close.set(None));
    html! {
        <>
            if let Some(checked) = *to_config {
                <label class="check"><input type="checkbox" name="to-config" {checked} onchange={move |_| chosen.set(Some(!checked))} />{ "Write dashboard.json" }</label>
            }
            <button class="button primary" data-do="save" onclick={start.reform(|_| Saving::InPlace)}>{ "Save" }</button>
            if let Some(SaveError::Conflict(conflict)) = *failure {
                <Dialog title="It has changed meanwhile" on_close={on_close.clone()}>
                    <div class="form" data-conflict="">
                        <p>{ conflict.sentence() }{ " Your changes are not saved yet." }</p>
                        <div class="buttons">
                            <button class="button primary" data-do="save-copy" onclick={start.reform(|_| Saving::AsCopy)}>{ "Save mine as a copy" }</button>
                            <button class="button" data-do="overwrite" onclick={start.reform(move |_| Saving::Over(conflict))}>{ "Replace it with mine" }</button>
                        </div>
                    </div>
                </Dialog>
            }
            if let Some(SaveError::Other(cause)) = &*failure {
                <Dialog title="It is not saved" {on_close}><div class="form"><p class="fault" data-save-error="">{ cause }</p></div></Dialog>
            }
        </>
    }
}
