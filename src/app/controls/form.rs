//! A dialog that asks for some values, and stays open until they have been taken.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;
use yew_leader::{Event, use_event};

use super::dialog::Dialog;

#[derive(Properties, PartialEq)]
pub struct FormProps {
    pub title: AttrValue,
    /// The id of the source that it writes to. It closes when that source's user changes.
    #[prop_or_default]
    pub source: Option<AttrValue>,
    /// On the button that submits it.
    pub verb: AttrValue,
    pub on_submit: Callback<Submission>,
    pub on_close: Callback<()>,
    pub children: Html,
}

/// What was typed, and the way to say what became of it.
pub struct Submission {
    form: Element,
    progress: UseStateSetter<Progress>,
}

enum Progress {
    Typing,
    Submitted,
    Refused(String),
}

impl Submission {
    /// A checkbox holds `true` or `false`.
    pub fn get(&self, name: &str) -> String {
        let fields = self.form.query_selector_all("[name]").into_iter();
        let fields = fields.flat_map(|list| (0..list.length()).filter_map(move |at| list.get(at)));
        // A list and a text area have the same three properties.
        let field = fields
            .map(JsCast::unchecked_into::<HtmlInputElement>)
            .find(|field| field.name() == name);
        match field {
            Some(field) if field.type_() == "checkbox" => field.checked().to_string(),
            field => field.map(|field| field.value()).unwrap_or_default(),
        }
    }

    /// Closes the form, or shows the cause and keeps what was typed.
    pub fn finish(self, result: Result<(), String>) {
        match (result, self.form.closest("dialog")) {
            (Err(cause), _) => self.progress.set(Progress::Refused(cause)),
            (Ok(()), Ok(Some(dialog))) => dialog.unchecked_into::<HtmlDialogElement>().close(),
            _ => {}
        }
    }
}

#[component]
pub fn Form(FormProps { title, source, verb, on_submit, on_close, children }: &FormProps) -> Html {
    let progress = use_state(|| Progress::Typing);
    use_event({
        let (source, on_close) = (source.clone(), on_close.clone());
        move |event| {
            if matches!(event, Event::UserChanged(id) if source.as_deref() == Some(&id)) {
                on_close.emit(());
            }
        }
    });
    let onsubmit = {
        let (progress, on_submit) = (progress.setter(), on_submit.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            progress.set(Progress::Submitted);
            on_submit.emit(Submission {
                form: event.target_unchecked_into(),
                progress: progress.clone(),
            });
        }
    };
    let cancel = |event: MouseEvent| {
        if let Ok(Some(dialog)) = event.target_unchecked_into::<Element>().closest("dialog") {
            dialog.unchecked_into::<HtmlDialogElement>().close();
        }
    };
    html! {
        <Dialog {title} {on_close}>
            // Were the browser ever to submit it, this method would put no password in an address.
            <form class="form" method="dialog" {onsubmit}>
                { children.clone() }
                if let Progress::Refused(cause) = &*progress {
                    <p class="fault" data-form-error="" role="alert">{ cause }</p>
                }
                <div class="buttons">
                    <button class="button primary" data-confirm="" disabled={matches!(*progress, Progress::Submitted)}>{ verb }</button>
                    <button class="button" type="button" data-cancel="" onclick={cancel}>{ "Cancel" }</button>
                </div>
            </form>
        </Dialog>
    }
}

/// A labelled input of a [`Form`]. A render leaves what has been typed into it alone.
pub fn field(name: &str, label: &str, kind: &'static str, default: &str) -> Html {
    html! {
        <label>
            { label }
            <input class="field" name={name.to_owned()} type={kind} autocomplete="off" spellcheck="false" ~defaultValue={default.to_owned()} />
        </label>
    }
}
