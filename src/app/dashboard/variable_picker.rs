//! Chooses a variable's values. The choice goes into the address.

use std::rc::Rc;

use lookout_dashboard::{ALL, Binding, Choice, Dashboard, Variable, VariableKind};
use lookout_sources::variables::Resolved;
use yew::prelude::*;

use super::{filter_picker::FilterPicker, variables::parameter};
use crate::app::{
    controls::{Dropdown, TextField, searching, value_of},
    route,
};

/// More are reached by searching.
const MAX_LISTED: usize = 100;

fn choose(variable: &str, values: &[&str]) {
    route::change(&|params| params.with(&parameter(variable), values));
}

pub fn all(dashboard: &Dashboard, resolved: &Resolved) -> Vec<Html> {
    let variables = dashboard
        .variables
        .iter()
        .zip(&resolved.options)
        .filter(|(variable, _)| !variable.is_hidden);
    let picker = |(variable, options): (&Variable, &Result<Rc<[Choice]>, _>)| {
        let binding = resolved.scope.get(&variable.name)?;
        let (name, label) =
            (variable.name.clone(), html! { <span class="muted">{ &variable.label }</span> });
        if variable.kind == VariableKind::Filters {
            let labels = options.clone().unwrap_or_default();
            return Some(
                html! { <FilterPicker variable={variable.clone()} scope={resolved.scope.clone()} {labels} /> },
            );
        }
        let title = variable.description.clone().unwrap_or_else(|| format!("Choose ${name}"));
        let text = resolved.scope.text(&format!("${{{name}}}"));
        if variable.kind == VariableKind::Text {
            let picker = parameter(&name);
            let on_change = move |value: String| choose(&name, &[&value]);
            return Some(
                html! { <label class="button" title={variable.description.clone()} data-picker={picker.clone()}>{ label }<TextField name={picker} class="" value={text} {on_change} /></label> },
            );
        }
        let face = html! { <>{ label }<span class="name">{ if text.is_empty() { "None".into() } else { text } }</span></> };
        let options = options.clone().unwrap_or_default();
        Some(html! {
            <Dropdown name={parameter(&name)} {title} {face}>
                <Options binding={binding.clone()} {options} is_multi={variable.is_multi} offers_all={variable.offers_all} />
            </Dropdown>
        })
    };
    variables.filter_map(picker).collect()
}

#[derive(Properties, PartialEq)]
struct OptionsProps {
    binding: Binding,
    options: Rc<[Choice]>,
    is_multi: bool,
    offers_all: bool,
}

#[component]
fn Options(OptionsProps { binding, options, is_multi, offers_all }: &OptionsProps) -> Html {
    let search = use_state(String::new);
    let chosen = binding.chosen.as_deref().unwrap_or_default();
    let chosen = if binding.is_all { &[] } else { chosen };
    let is_same =
        |a: &Choice, b: &Choice| a.value == b.value || (a.text == "auto" && a.text == b.text);
    let is_chosen = |choice: &Choice| {
        (choice.value == ALL && binding.is_all) || chosen.iter().any(|other| is_same(other, choice))
    };
    let pick = |choice: &Choice| {
        let is_added = *is_multi && choice.value != ALL;
        let others = chosen.iter().filter(|other| is_added && other.value != choice.value);
        let mut values: Vec<String> = others.map(|other| other.value.clone()).collect();
        if values.is_empty() || !is_chosen(choice) {
            values.push(
                if is_added && *offers_all && is_chosen(choice) { ALL } else { &choice.value }
                    .into(),
            );
        }
        let name = binding.name.clone();
        Callback::from(move |()| {
            choose(&name, &values.iter().map(String::as_str).collect::<Vec<_>>())
        })
    };

    let all = Choice { text: "All".into(), value: ALL.into() };
    // A link may name a value that is no option, and it must be possible to drop that.
    let foreign =
        chosen.iter().filter(|choice| !options.iter().any(|option| is_same(option, choice)));
    let is_found = searching(&search);
    let found = offers_all.then_some(&all).into_iter().chain(foreign).chain(options.iter());
    let found: Vec<&Choice> = found.filter(|choice| is_found(&choice.text)).collect();
    let listed = found.iter().take(MAX_LISTED).map(|choice| {
        html! {
            <button type="button" class="option" data-option={choice.value.clone()} aria-pressed={is_chosen(choice).to_string()}
                data-closes={(!is_multi).then_some("")} onclick={pick(choice).reform(|_| ())}>
                <span class="name">{ &choice.text }</span>
            </button>
        }
    });
    // "All" holds the letters of many a search, and is meant only if it is spelt out or alone.
    let exact = found.iter().find(|choice| choice.text.eq_ignore_ascii_case(search.trim()));
    let matched = found.iter().find(|choice| choice.value != ALL || search.is_empty());
    let first =
        pick(exact.or(matched).or(found.first()).copied().unwrap_or(&search.as_str().into()));
    let typed = search.setter();
    html! {
        <form onsubmit={first.reform(|event: SubmitEvent| event.prevent_default())}>
            <input class="field" type="search" data-first="" placeholder="Search" aria-label="Search the values"
                oninput={move |event: InputEvent| typed.set(value_of(&event))} />
            <div class="options scroll" data-multi={is_multi.then_some("")}>{ for listed }</div>
            if found.is_empty() { <p class="muted">{ "No value matches. Enter uses what you typed." }</p> }
            if found.len() > MAX_LISTED { <p class="muted">{ format!("{} more. Type to narrow them.", found.len() - MAX_LISTED) }</p> }
        </form>
    }
}
