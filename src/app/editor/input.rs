//! A field whose text stands for a JSON value.

use gloo::utils::document;
use serde_json::Value as Json;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{browser::find, controls::value_of};

/// What a field could not read is not in the draft, and would be lost with its form. Points the user to
/// such a field, and returns whether there is one.
pub fn report_unread_field() -> bool {
    let field = find(".drawer :is(input, textarea):invalid");
    field.map(|field| field.unchecked_into::<HtmlInputElement>().report_validity()).is_some()
}

fn reset(field: &HtmlInputElement, text: &str, fault: &UseStateSetter<Option<String>>) {
    field.set_value(text);
    field.set_custom_validity("");
    fault.set(None);
}

#[derive(Properties, PartialEq)]
pub struct InputProps {
    pub name: AttrValue,
    pub text: String,
    /// The value of a text, or why it has none.
    pub read: Callback<String, Result<Option<Json>, String>>,
    pub on_value: Callback<Option<Json>>,
    #[prop_or_default]
    pub is_long: bool,
    #[prop_or_default]
    pub is_code: bool,
    /// The id of a `<datalist>`.
    #[prop_or_default]
    pub list: Option<&'static str>,
    /// For one that no `<label>` holds.
    #[prop_or_default]
    pub label: Option<AttrValue>,
}

#[component]
pub fn Input(
    InputProps { name, text, read, on_value, is_long, is_code, list, label }: &InputProps,
) -> Html {
    let (node, fault) = (use_node_ref(), use_state_eq(|| None::<String>));
    // What is being typed stays as it is typed: "1." is not yet "1". A text area has the same methods.
    use_effect_with((text.clone(), name.clone(), *is_long), {
        let (node, fault) = (node.clone(), fault.setter());
        move |(text, ..)| {
            if let Some(field) = node
                .cast::<HtmlInputElement>()
                .filter(|field| document().active_element().as_ref() != Some(field))
            {
                reset(&field, text, &fault);
            }
        }
    });
    let oninput = {
        let (read, on_value, fault) = (read.clone(), on_value.clone(), fault.setter());
        move |event: InputEvent| {
            let value = read.emit(value_of(&event));
            event
                .target_unchecked_into::<HtmlInputElement>()
                .set_custom_validity(value.as_ref().err().map_or("", String::as_str));
            fault.set(value.clone().err());
            value.into_iter().for_each(|value| on_value.emit(value));
        }
    };
    let onkeydown = {
        let (text, fault) = (text.clone(), fault.clone());
        move |event: KeyboardEvent| {
            if event.key() == "Escape" && fault.is_some() {
                event.prevent_default();
                reset(&event.target_unchecked_into(), &text, &fault.setter());
            }
        }
    };
    html! {
        <>
            <@{if *is_long { "textarea" } else { "input" }} ref={node} class={classes!("field", is_code.then_some("code"))} {name} list={*list}
                aria-label={label} autocomplete="off" spellcheck="false" {oninput} {onkeydown} />
            if let Some(fault) = &*fault {
                <span class="fault">{ fault }<small>{ " Escape brings back what was last valid." }</small></span>
            }
        </>
    }
}
