//! PromQL or LogQL in CodeMirror, which `static/promql.js` sets up and which is loaded when it is first shown.

use js_sys::{Array, Promise};
use lookout_dashboard::{Refresh, Source};
use lookout_data::Window;
use lookout_sources::prometheus::{ApiCall, List, PrometheusQuery, texts};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use yew::prelude::*;
use yew_hooks::use_latest;
use yew_leader::{ClientHandle, use_client};

/// Names are those of this long a past.
const RECENT: i64 = 6 * 3_600_000;
const NAMES_EVERY: i64 = 300_000;

type OnText = Closure<dyn Fn(String, bool)>;
type ListNames = Closure<dyn Fn(Option<String>, Option<String>) -> Promise>;

#[wasm_bindgen]
extern "C" {
    /// `boot.js` defines it.
    #[wasm_bindgen(js_name = importPromqlEditor, catch)]
    async fn import_module() -> Result<JsValue, JsValue>;

    type Module;
    #[wasm_bindgen(method)]
    fn mount(
        this: &Module,
        host: &JsValue,
        language: &str,
        text: &str,
        on_text: &OnText,
        list: &ListNames,
    ) -> View;

    type View;
    #[wasm_bindgen(method)]
    fn show(this: &View, text: &str);
    #[wasm_bindgen(method)]
    fn destroy(this: &View);
}

struct Mounted {
    view: View,
    _callbacks: (OnText, ListNames),
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.view.destroy();
    }
}

#[derive(Clone, Properties, PartialEq)]
pub struct PromqlFieldProps {
    /// Completes the names of metrics and labels, and labels' values.
    pub source: Source,
    pub expr: String,
    pub on_input: Callback<String>,
    /// On Enter.
    #[prop_or_default]
    pub on_run: Callback<String>,
}

/// Through the leader, as any other query, so that the source's sign-in applies.
async fn names(
    client: ClientHandle,
    source: Source,
    label: Option<String>,
    selector: Option<String>,
) -> Array {
    let call = ApiCall::List {
        list: label.map_or(List::Names, List::Values),
        selector,
        window: Window::last(RECENT),
    };
    let reply = client
        .fetch_query(&PrometheusQuery::new(&source, call), Refresh::every(NAMES_EVERY).options())
        .await;
    let lists = reply.iter().filter_map(|reply| reply.document());
    lists.flat_map(|list| texts(&list.json()["data"])).map(JsValue::from).collect()
}

#[component]
pub fn PromqlField(props: &PromqlFieldProps) -> Html {
    let (client, host, mounted) = (use_client(), use_node_ref(), use_mut_ref(|| None::<Mounted>));
    let (latest, has_failed) = (use_latest((client, props.clone())), use_state_eq(|| false));
    let (node, slot) = (host.clone(), mounted.clone());
    use_effect_with(
        (has_failed.clone(), props.source.kind.language()),
        move |&(ref has_failed, language)| {
            let (slot, failed) = (std::rc::Rc::downgrade(&slot), has_failed.setter());
            if **has_failed {
                return;
            }
            spawn_local(async move {
                let Ok(module) = import_module().await else { return failed.set(true) };
                let (Some(slot), Some(host)) = (slot.upgrade(), node.get()) else { return };
                let (told, asked) = (latest.clone(), latest.clone());
                let on_text = OnText::new(move |text, runs| {
                    let PromqlFieldProps { on_input, on_run, .. } = &told.current().1;
                    if runs { on_run } else { on_input }.emit(text)
                });
                let list = ListNames::new(move |label, selector| {
                    let (client, props) = (*asked.current()).clone();
                    future_to_promise(async move {
                        Ok(names(client, props.source, label, selector).await.into())
                    })
                });
                let view = module.unchecked_into::<Module>().mount(
                    &host,
                    language,
                    &latest.current().1.expr,
                    &on_text,
                    &list,
                );
                slot.replace(Some(Mounted { view, _callbacks: (on_text, list) }));
            });
        },
    );
    // Not an effect, which could run after the next key and take that back.
    use_memo(props.expr.clone(), move |expr| {
        mounted.borrow().iter().for_each(|it| it.view.show(expr))
    });
    let retry = has_failed.setter();
    html! {
        <>
            <div ref={host} class="field code promql" data-promql={props.expr.clone()} />
            if *has_failed {
                <p class="fault" role="alert">
                    { "The field for the query did not load. " }
                    <button type="button" class="button" onclick={move |_| retry.set(false)}>{ "Try again" }</button>
                </p>
            }
        </>
    }
}
