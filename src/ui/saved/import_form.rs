//! The form on the Dashboards page, for those who neither drop nor paste onto the page itself.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::offer::{Offer, files};
use crate::ui::controls::value_in;

#[derive(Properties, PartialEq)]
pub struct ImportFormProps {
    pub take: Callback<Vec<Offer>>,
}

#[component]
pub fn ImportForm(ImportFormProps { take }: &ImportFormProps) -> Html {
    let text = use_node_ref();
    let onchange = take.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let chosen = files(input.files());
        // Or choosing the same file again would be no change.
        input.set_value("");
        chosen
    });
    let onsubmit = take.reform({
        let text = text.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            vec![Offer::Text(value_in(&text))]
        }
    });
    html! {
        <>
            <div class="toolbar"><div class="heading"><h1>{ "Dashboards" }</h1></div></div>
            <form class="card intake" {onsubmit}>
                <h2>{ "Import from Grafana" }</h2>
                <p class="muted">{ "Drop an export onto any page, or paste it. It is saved in this browser, for all its tabs." }</p>
                <textarea ref={text} class="field code" required=true spellcheck="false" aria-label="A dashboard's JSON" placeholder="Paste the JSON here" />
                <div>
                    <button class="button primary" data-do="import">{ "Import" }</button>
                    <label class="button">{ "Choose files" }<input type="file" accept=".json,application/json" multiple=true {onchange} /></label>
                </div>
            </form>
        </>
    }
}
