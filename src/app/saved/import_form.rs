//! The form on the Dashboards page, for those who neither drop nor paste onto the page itself.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::import::{Importer, Upload, files};
use crate::app::controls::value_in;

#[component]
pub fn ImportForm() -> Html {
    let take = use_context::<Importer>().map(|Importer(take)| take).unwrap_or_default();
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
            vec![Upload::Text(value_in(&text))]
        }
    });
    html! {
        <form class="card import" {onsubmit}>
            <h2>{ "Import" }</h2>
            <p class="muted">{ "Drop a Grafana export or a file from Lookout onto any page, or paste it. It is saved in this browser, for all its tabs." }</p>
            <textarea ref={text} class="field code" required=true spellcheck="false" aria-label="A dashboard's JSON" placeholder="Paste the JSON here" />
            <div>
                <button class="button" data-do="import">{ "Import" }</button>
                <label class="button">{ "Choose files" }<input type="file" accept=".json,application/json" multiple=true {onchange} /></label>
            </div>
        </form>
    }
}
