//! Takes a dashboard that is dropped or pasted anywhere on the page, or chosen in the list's form.

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{ClipboardEvent, DataTransfer, Element, File, FileList, HtmlInputElement};
use yew::prelude::*;
use yew_hooks::use_event_with_window;

use super::{
    library::{Lesson, Library},
    page::cannot_use,
    shelf::Accepted,
};
use crate::{
    config::{Import, MAX_BYTES},
    model::{Origin, Params, Support},
    ui::{
        controls::value_in,
        icon::Icon,
        route::{Address, Route},
        same::Same,
    },
};

enum Offer {
    File(File),
    Text(String),
}

/// What became of one offer: the class of its notice, and its words.
type Receipt = (&'static str, String);

#[derive(Properties, PartialEq)]
pub struct IntakeProps {
    pub library: Same<Library>,
    pub route: Route,
}

#[component]
pub fn Intake(IntakeProps { library, route }: &IntakeProps) -> Html {
    // They are shown on the page that the import led to.
    let receipts = use_state(|| (Route::Unknown, Vec::<Receipt>::new()));
    let (is_over, text) = (use_state_eq(|| false), use_node_ref());
    let take = Callback::from({
        let (library, receipts, route) = (library.clone(), receipts.setter(), route.clone());
        move |offers| {
            let (library, receipts, route) = (library.clone(), receipts.clone(), route.clone());
            spawn_local(async move {
                let (opened, all) = import(&library, offers).await;
                receipts.set((opened.clone().unwrap_or(route), all));
                opened.inspect(|route| {
                    Address { route: route.clone(), params: Params::default() }.go()
                });
            });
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
    use_event_with_window("dragover", on_drag.clone());
    use_event_with_window("dragleave", on_drag.clone());
    use_event_with_window("drop", on_drag);
    use_event_with_window("paste", {
        let take = take.clone();
        move |event: Event| {
            let offers = pasted(event.unchecked_ref());
            if !offers.is_empty() {
                take.emit(offers);
            }
        }
    });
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

    let notices = receipts.1.iter().enumerate().filter(|_| receipts.0 == *route).map(|(index, (class, words))| {
        let receipts = receipts.clone();
        let dismiss = move |_| {
            let mut rest = (*receipts).clone();
            rest.1.remove(index);
            receipts.set(rest);
        };
        let (icon, role) = if class.is_empty() { (Icon::Info, "status") } else { (Icon::Warning, "alert") };
        html! {
            <div class={format!("notice receipt {class}")} data-import={if *class == "error" { "refused" } else { "opened" }} {role}>
                { icon.html() }<p>{ words }</p>{ Icon::Close.button("dismiss", "Dismiss", dismiss.into()) }
            </div>
        }
    });
    html! {
        <>
            <>{ for notices }</>
            if *is_over { <div class="drop-zone" data-drop-zone="">{ "Drop a dashboard to open it" }</div> }
            if *route == Route::Dashboards {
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
            }
        </>
    }
}

fn files(list: Option<FileList>) -> Vec<Offer> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    files.map(Offer::File).collect()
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

/// The file's name, and its text.
async fn open(offer: Offer) -> (String, Result<String, String>) {
    match offer {
        Offer::Text(text) => ("The pasted text".into(), Ok(text)),
        Offer::File(file) if file.size() > MAX_BYTES as f64 => {
            (file.name(), Err(Import::too_large()))
        }
        Offer::File(file) => {
            let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
            (file.name(), text.ok_or_else(|| "it cannot be read".into()))
        }
    }
}

/// Also gives the route of the first that is a dashboard.
async fn import(library: &Library, offers: Vec<Offer>) -> (Option<Route>, Vec<Receipt>) {
    let (mut listed, mut opened, mut receipts) = (library.dashboards.to_vec(), None, Vec::new());
    for offer in offers {
        let (name, text) = open(offer).await;
        let accepted = match text {
            Ok(_) if !library.is_complete => Err("storage has not answered yet; try again".into()),
            Ok(text) => library.shelf.add(&text, &listed).await,
            Err(cause) => Err(cause),
        };
        receipts.push(match accepted {
            Err(cause) => ("error", cannot_use(&name, &cause)),
            Ok(accepted) => {
                opened.get_or_insert(Route::Dashboard(accepted.dashboard.id.clone()));
                listed.push(accepted.dashboard.clone());
                if accepted.unsaved.is_some() {
                    library.learned.dispatch(Lesson::Unsaved(accepted.dashboard.clone()));
                }
                receipt(&accepted)
            }
        });
    }
    (opened, receipts)
}

fn receipt(Accepted { dashboard, unsaved }: &Accepted) -> Receipt {
    let title = &dashboard.title;
    match (unsaved, &dashboard.origin) {
        (None, Origin::Imported(report)) => (
            "",
            format!("\"{title}\" is saved in this browser: {}.", Support::tally(report.counts())),
        ),
        (cause, _) => {
            let cause = cause.as_deref().unwrap_or_default();
            (
                "warning",
                format!("\"{title}\" is not saved, and lasts only as long as this tab. {cause}"),
            )
        }
    }
}
