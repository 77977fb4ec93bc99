//! An input that shows a value, and leaves alone what is being typed until that value changes.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::typed::value_of;

#[derive(Properties, PartialEq)]
pub struct TextFieldProps {
    pub name: AttrValue,
    pub value: AttrValue,
    #[prop_or("field")]
    pub class: &'static str,
    #[prop_or_default]
    pub placeholder: &'static str,
    /// On Enter, or when the focus leaves.
    #[prop_or_default]
    pub on_change: Callback<String>,
    #[prop_or_default]
    pub node: NodeRef,
}

#[component]
pub fn TextField(
    TextFieldProps { name, value, class, placeholder, on_change, node }: &TextFieldProps,
) -> Html {
    let input = node.clone();
    use_effect_with(value.clone(), move |value| {
        _ = input.cast::<HtmlInputElement>().map(|input| input.set_value(value))
    });
    html! {
        <input ref={node} {name} class={*class} placeholder={*placeholder} spellcheck="false" autocomplete="off"
            onchange={on_change.reform(|event| value_of(&event))} />
    }
}
