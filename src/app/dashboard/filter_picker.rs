//! Adds and removes the matchers of a variable of type `filters`. They go into the address.

use std::rc::Rc;

use lookout_dashboard::{Choice, LabelFilter, Refresh, Scope, Variable};
use lookout_sources::{
    Output,
    prometheus::{ApiCall, List, PrometheusQuery, texts},
};
use yew::prelude::*;
use yew_leader::{Subscription, use_tab};

use super::variables::parameter;
use crate::app::{
    controls::{Dropdown, Select, value_in, value_of},
    icon::Icon,
    route,
};

const MAX_SUGGESTED: usize = 1_000;

#[derive(Clone, Properties, PartialEq)]
pub struct FilterPickerProps {
    pub variable: Variable,
    pub scope: Scope,
    pub labels: Rc<[Choice]>,
}

impl FilterPickerProps {
    fn written(&self) -> Vec<String> {
        let chosen = self.scope.get(&self.variable.name).into_iter().flat_map(|it| &it.chosen);
        chosen.flatten().map(|choice| choice.value.clone()).collect()
    }
}

/// An empty value stands for no filter, where no parameter would bring back the dashboard's own.
fn choose(variable: &str, filters: &[String]) {
    let filters = Vec::from_iter(filters.iter().map(String::as_str));
    route::change(&|params| {
        params.with(&parameter(variable), if filters.is_empty() { &[""] } else { &filters })
    });
}

#[component]
pub fn FilterPicker(props: &FilterPickerProps) -> Html {
    let (Variable { name, label, description, .. }, all) = (&props.variable, props.written());
    let chips = all.iter().map(|written| {
        let text = LabelFilter::parse(written).map_or(written.clone(), |filter| filter.matcher());
        let others = Vec::from_iter(all.iter().filter(|other| *other != written).cloned());
        let (name, hint) = (name.clone(), format!("Remove the filter {text}"));
        html! {
            <button class="button" data-label-filter={written.clone()} title={hint.clone()} aria-label={hint} onclick={move |_| choose(&name, &others)}>
                <span class="name">{ text }</span>{ Icon::Close.html() }
            </button>
        }
    });
    let face = html! { <>{ Icon::Filter.html() }<span class="muted">{ label }</span></> };
    html! {
        <>
            <Dropdown name={parameter(name)} title={description.clone().unwrap_or("Add a filter".into())} {face}>
                <FilterForm ..props.clone() />
            </Dropdown>
            <>{ for chips }</>
        </>
    }
}

#[component]
fn FilterForm(props: &FilterPickerProps) -> Html {
    let FilterPickerProps { variable, scope, labels } = props;
    let (label, operator, value) =
        (use_state_eq(String::new), use_state_eq(|| "=".to_owned()), use_node_ref());
    let is_known = labels.iter().any(|known| known.value == *label);
    let source =
        variable.query.as_ref().and_then(|it| scope.source(&it.source, it.switch.as_ref()).ok());
    let subscription = source.filter(|_| is_known).map(|source| {
        let call = ApiCall::List {
            list: List::Values((*label).clone()),
            selector: None,
            window: scope.window,
        };
        Subscription::new(&PrometheusQuery::new(source, call), Refresh::every(60_000).options())
    });
    let reply = use_tab(Vec::from_iter(subscription.clone()), move |tab| {
        tab.state_of(subscription.as_ref()?).data
    });
    let values = reply.iter().flat_map(Output::document).flat_map(|it| texts(&it.json()["data"]));
    let suggestions = |id: &'static str, texts: &mut dyn Iterator<Item = String>| {
        html! { <datalist {id}>{ for texts.take(MAX_SUGGESTED).map(|value| html! { <option {value} /> }) }</datalist> }
    };
    let onsubmit = {
        let (props, label, operator, value) =
            (props.clone(), label.clone(), operator.clone(), value.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let added = LabelFilter {
                label: (*label).clone(),
                operator: (*operator).clone(),
                value: value_in(&value),
            };
            let mut all = props.written();
            all.retain(|other| *other != added.to_string());
            all.push(added.to_string());
            choose(&props.variable.name, &all);
        }
    };
    let (typed, chosen) = (label.setter(), operator.setter());
    let operators = Vec::from(LabelFilter::OPERATORS.map(|it| (it.to_owned(), it.to_owned())));
    html! {
        <form class="filter-form" {onsubmit}>
            <input class="field" name="label" list="filter-labels" required=true data-first="" placeholder="Label" aria-label="Label" autocomplete="off"
                oninput={move |event: InputEvent| typed.set(value_of(&event).trim().into())} />
            <Select name="operator" label="Operator" value={(*operator).clone()} options={operators} on_change={move |it| chosen.set(it)} />
            <input class="field" name="value" list="filter-values" ref={value} placeholder="Value" aria-label="Value" autocomplete="off" />
            <button class="button primary">{ "Add" }</button>
            { suggestions("filter-labels", &mut labels.iter().map(|label| label.value.clone())) }
            { suggestions("filter-values", &mut values.into_iter()) }
        </form>
    }
}
