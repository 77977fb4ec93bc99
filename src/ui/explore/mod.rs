//! A page for trying a query. It is a dashboard of one panel, which the address describes.

mod query_field;

use std::rc::Rc;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::{
    controls::{TextField, value_of},
    dashboard::DashboardPage,
    route::{self, use_address},
    same::Same,
};
use crate::{
    config::Exploration,
    model::{PanelKind, Source, Takes},
};
use query_field::QueryField;

#[derive(Properties, PartialEq)]
pub struct ExploreProps {
    pub sources: Vec<Source>,
}

fn set(name: &'static str) -> Callback<String> {
    Callback::from(move |value: String| route::change(&|params| params.with(name, &[value.trim()])))
}

fn list(
    name: &'static str,
    label: &'static str,
    options: &mut dyn Iterator<Item = &str>,
    current: &str,
) -> Html {
    // An option that the user has touched ignores its attribute, so a change makes a new one.
    let options = options.map(|option| {
        let selected = option == current;
        html! { <option key={format!("{option} {selected}")} {selected}>{ option }</option> }
    });
    html! {
        <label>{ label }
            <select class="field" {name} onchange={set(name).reform(|event| value_of(&event))}>{ for options }</select>
        </label>
    }
}

#[component]
pub fn ExplorePage(ExploreProps { sources }: &ExploreProps) -> Html {
    let address = use_address();
    let asked = address.params.clone().only(&|name| Exploration::PARAMETERS.contains(&name));
    let explored =
        use_memo((asked, sources.clone()), |(asked, sources)| Exploration::new(asked, sources));
    let (config_field, copied) = (use_node_ref(), use_state_eq(|| None::<Rc<str>>));
    let Some(Exploration { source, kind, panel, dashboard, fault }) = &*explored else {
        return html! { <p class="splash muted">{ "There is no JSON or Prometheus source to explore. Add one in dashboard.json." }</p> };
    };

    let typed = |name| address.params.get(name).unwrap_or_default().to_owned();
    let text_field = |name: &'static str, label: &'static str, placeholder: &'static str| {
        html! {
            <label class="wide">{ label }
                <TextField class="field code" {name} {placeholder} value={typed(name)} on_change={set(name)} />
            </label>
        }
    };
    let copy = {
        let (field, copied, panel) = (config_field.clone(), copied.setter(), panel.clone());
        move |_| {
            field.cast::<HtmlTextAreaElement>().inspect(|field| field.select());
            copied.set(panel.clone().filter(|_| super::controls::copy_selection()));
        }
    };
    let mut ids =
        sources.iter().filter(|source| Exploration::suits(source)).map(|source| source.id.as_str());
    let mut kinds = PanelKind::ALL
        .iter()
        .filter(|kind| !matches!(kind, PanelKind::Text | PanelKind::AlertList))
        .map(|kind| kind.word());
    html! {
        <>
            <DashboardPage dashboard={Same::from(dashboard)}>
                <div class="card explore">
                    { list("source", "Source", &mut ids, &source.id) }
                    if source.kind.takes() == Takes::Expression {
                        <QueryField source={source.clone()} expr={typed("expr")} on_run={set("expr")} />
                    } else {
                        { text_field("path", "Path", "stats") }
                        { text_field("select", "Selector", "$.orders.open") }
                    }
                    { list("type", "Show as", &mut kinds, kind.word()) }
                    if let Some(fault) = fault { <p class="fault" role="alert">{ fault }</p> }
                </div>
            </DashboardPage>
            if let Some(panel) = panel {
                <div class="card explore">
                    <label class="wide">{ "As a panel in dashboard.json" }
                        <textarea class="field code" data-panel-config="" readonly=true ref={config_field}
                            rows={panel.lines().count().to_string()} value={panel.to_string()} />
                    </label>
                    <button class="button" data-do="copy" onclick={copy}>{ if copied.as_ref() == Some(panel) { "Copied" } else { "Copy" } }</button>
                </div>
            } else {
                <p class="splash muted">{ "Type a query and press Enter." }</p>
            }
        </>
    }
}
