//! A field whose text stands for a JSON value.

use gloo::utils::document;
use serde_json::Value as Json;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::controls::value_of;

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
                field.set_value(text);
                field.set_custom_validity("");
                fault.set(None);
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
    html! {
        <>
            <@{if *is_long { "textarea" } else { "input" }} ref={node} class={classes!("field", is_code.then_some("code"))} {name} list={*list}
                aria-label={label} autocomplete="off" spellcheck="false" {oninput} />
            if let Some(fault) = &*fault {
                <span class="fault">{ fault }</span>
            }
        </>
    }
}
