//! Takes a dashboard that is dropped or pasted anywhere on the page, and says what became of it.

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, Element};
use yew::prelude::*;

use super::{
    import_form::ImportForm,
    library::Library,
    offer::{Offer, Receipt, files, import},
};
use crate::{
    model::Params,
    ui::{
        controls::Banner,
        icon::Icon,
        route::{Address, Route},
        same::Same,
        window_event::use_window_event,
    },
};

#[derive(Properties, PartialEq)]
pub struct IntakeProps {
    pub library: Same<Library>,
    pub route: Route,
}

#[component]
pub fn Intake(IntakeProps { library, route }: &IntakeProps) -> Html {
    // They are shown on the page that the import led to.
    let receipts = use_state(|| (Route::Unknown, Vec::<Receipt>::new()));
    let is_over = use_state_eq(|| false);
    // An offer waits until storage has said which ids are taken.
    let (waiting, update) = (use_mut_ref(Vec::new), use_force_update());
    let take = Callback::from({
        let waiting = waiting.clone();
        move |offers: Vec<Offer>| {
            waiting.borrow_mut().extend(offers);
            update.force_update();
        }
    });
    let is_held_up = !library.is_complete && !waiting.borrow().is_empty();
    use_effect({
        let (library, receipts, route) = (library.clone(), receipts.setter(), route.clone());
        move || {
            if library.is_complete && !waiting.borrow().is_empty() {
                spawn_local(open(library, waiting.take(), route, receipts));
            }
        }
    });

    let on_drag = {
        let (take, is_over) = (take.clone(), is_over.setter());
        move |event: DragEvent| {
            let has_files = |data: &DataTransfer| data.types().includes(&"Files".into(), 0);
            let Some(data) = event.data_transfer().filter(has_files) else { return };
            event.prevent_default();
            is_over.set(
                event.type_() == "dragover"
                    || event.type_() == "dragleave" && event.related_target().is_some(),
            );
            if event.type_() == "drop" {
                take.emit(files(data.files()));
            }
        }
    };
    use_window_event("dragover", on_drag.clone());
    use_window_event("dragleave", on_drag.clone());
    use_window_event("drop", on_drag);
    use_window_event("paste", {
        let take = take.clone();
        move |event: Event| {
            let offers = pasted(event.unchecked_ref());
            if !offers.is_empty() {
                take.emit(offers);
            }
        }
    });

    let notices = receipts.1.iter().enumerate().filter(|_| receipts.0 == *route).map(|(index, (banner, words))| {
        let receipts = receipts.clone();
        let dismiss = move |_| {
            let mut rest = (*receipts).clone();
            rest.1.remove(index);
            receipts.set(rest);
        };
        let body = html! { <><p>{ words }</p>{ Icon::Close.button("dismiss", "Dismiss", dismiss.into()) }</> };
        banner.show(("data-import", if *banner == Banner::Error { "refused" } else { "opened" }), body)
    });
    html! {
        <>
            <>{ for notices }</>
            if is_held_up { { Banner::Info.show(("data-import", "waiting"), html! { <p>{ "The import waits for this browser's storage." }</p> }) } }
            if *is_over { <div class="drop-zone" data-drop-zone="">{ "Drop a dashboard to open it" }</div> }
            if *route == Route::Dashboards { <ImportForm {take} /> }
        </>
    }
}

async fn open(
    library: Same<Library>,
    offers: Vec<Offer>,
    here: Route,
    receipts: UseStateSetter<(Route, Vec<Receipt>)>,
) {
    let (opened, all) = import(&library, offers).await;
    receipts.set((opened.clone().unwrap_or(here), all));
    if let Some(route) = opened {
        Address { route, params: Params::default() }.go();
    }
}

/// Nothing for a paste into a field, or of what is plainly no JSON.
fn pasted(event: &ClipboardEvent) -> Vec<Offer> {
    let is_field = |target: Element| matches!(target.closest("input, textarea"), Ok(Some(_)));
    let is_typed = event.target_dyn_into().is_some_and(is_field);
    let Some(data) = event.clipboard_data().filter(|_| !is_typed) else { return Vec::new() };
    let text = data.get_data("text/plain").unwrap_or_default();
    match text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        true => vec![Offer::Text(text)],
        false => files(data.files()),
    }
}
