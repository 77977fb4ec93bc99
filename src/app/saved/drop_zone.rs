//! Takes a dashboard that is dropped or pasted anywhere on the page, and says what became of it.

use std::rc::Rc;

use lookout_dashboard::Params;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer};
use yew::prelude::*;

use super::{
    import::{Held, Imported, Importer, Receipt, Upload, files, import},
    library::Library,
};
use crate::app::{
    controls::{Banner, Form, Submission, anchor, is_typed_in, request_list},
    icon::Icon,
    route::{Address, Route},
    same::Same,
    window_event::use_window_event,
};

#[derive(Properties, PartialEq)]
pub struct DropZoneProps {
    pub library: Same<Library>,
    pub route: Route,
    /// The page.
    pub children: Html,
}

#[component]
pub fn DropZone(DropZoneProps { library, route, children }: &DropZoneProps) -> Html {
    // They are shown on the page that the import led to.
    let receipts = use_state(|| (Route::Unknown, Vec::<Receipt>::new()));
    let held = use_state(Vec::<Rc<Held>>::new);
    let is_over = use_state_eq(|| false);
    // An upload waits until storage has said which ids are taken.
    let (waiting, update) = (use_mut_ref(Vec::new), use_force_update());
    let take = use_callback((), {
        let waiting = waiting.clone();
        move |uploads: Vec<Upload>, ()| {
            waiting.borrow_mut().extend(uploads);
            update.force_update();
        }
    });
    let is_held_up = !library.is_complete && !waiting.borrow().is_empty();
    use_effect({
        let (library, receipts, route) = (library.clone(), receipts.setter(), route.clone());
        let held = held.setter();
        move || {
            if library.is_complete && !waiting.borrow().is_empty() {
                spawn_local(open(library, waiting.take(), route, receipts, held));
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
            let uploads = pasted(event.unchecked_ref());
            if !uploads.is_empty() {
                take.emit(uploads);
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
    let question = (!held.is_empty()).then(|| {
        let (all, take, close) = ((*held).clone(), take.clone(), held.setter());
        let on_submit = move |form: Submission| {
            take.emit(all.iter().cloned().map(Upload::Allowed).collect());
            form.finish(Ok(()));
        };
        html! {
            <Form title="Import and send this?" verb="Import" {on_submit} on_close={move |()| close.set(Vec::new())}>
                { for held.iter().map(|file| html! { <><p>{ format!("{} would send:", file.name) }</p>{ request_list(&file.requests) }</> }) }
            </Form>
        }
    });
    html! {
        <>
            <>{ for notices }</>
            if is_held_up { { Banner::Info.show(("data-import", "waiting"), html! { <p>{ "The import waits for this browser's storage." }</p> }) } }
            if *is_over { <div class="drop-zone" data-drop-zone="">{ "Drop a dashboard to open it" }</div> }
            { question }
            <ContextProvider<Importer> context={Importer(take)}>{ children.clone() }{ anchor() }</ContextProvider<Importer>>
        </>
    }
}

async fn open(
    library: Same<Library>,
    uploads: Vec<Upload>,
    here: Route,
    receipts: UseStateSetter<(Route, Vec<Receipt>)>,
    waiting: UseStateSetter<Vec<Rc<Held>>>,
) {
    let Imported { route: opened, receipts: all, held } = import(&library, uploads).await;
    waiting.set(held);
    receipts.set((opened.clone().unwrap_or(here), all));
    if let Some(route) = opened {
        Address { route, params: Params::default() }.go();
    }
}

/// Nothing for a paste into a field, or of what is plainly no JSON.
fn pasted(event: &ClipboardEvent) -> Vec<Upload> {
    let Some(data) = event.clipboard_data().filter(|_| !is_typed_in(event)) else {
        return Vec::new();
    };
    let text = data.get_data("text/plain").unwrap_or_default();
    match text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        true => vec![Upload::Text(text)],
        false => files(data.files()),
    }
}
