//! A list to choose one value from.

use yew::prelude::*;

use super::typed::value_of;

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub name: AttrValue,
    /// For one that no `<label>` holds.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    /// It is listed too, if it is none of the options.
    pub value: String,
    /// Each value with its text.
    pub options: Vec<(String, String)>,
    pub on_change: Callback<String>,
}

#[component]
pub fn Select(SelectProps { name, label, value, options, on_change }: &SelectProps) -> Html {
    let own = (value.clone(), value.clone());
    let foreign = options.iter().all(|(known, _)| known != value).then_some(&own);
    let options = foreign.into_iter().chain(options).map(|(known, text)| {
        // An option that the user has touched ignores its attribute, so a change makes a new one.
        let selected = known == value;
        html! { <option key={format!("{known} {selected}")} value={known.clone()} {selected}>{ text }</option> }
    });
    html! { <select class="field" {name} aria-label={label} onchange={on_change.reform(|event| value_of(&event))}>{ for options }</select> }
}
