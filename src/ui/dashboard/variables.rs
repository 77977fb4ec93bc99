//! Keeps a dashboard's variables up to date with the address and with their sources.

use std::rc::Rc;

use gloo::utils::window;
use yew::prelude::*;

use crate::{
    coord::{QueryState, Tab, Want},
    model::{Cadence, Dashboard, Millis, Params, Scope, Unbound, View},
    source::{
        Query,
        variables::{Answer, Choices, Resolved, resolve},
    },
    ui::{controls::Banner, hooks::use_service, route::Address, same::Same, use_queries},
};

/// Options change seldom, and lists of labels are costly for the server.
const SHORTEST_INTERVAL: Millis = 60_000;
const PAUSED_INTERVAL: Millis = 86_400_000;

pub fn parameter(variable: &str) -> String {
    format!("var-{variable}")
}

/// The scope stays the very same for as long as it is equal, which spares the panels their plans.
#[hook]
pub fn use_variables(
    dashboard: &Same<Dashboard>,
    params: &Params,
    base: Scope,
    view: &View,
) -> (Rc<Resolved>, Rc<Scope>) {
    let (service, View { cadence, is_paused, .. }) = (use_service(), view);
    let cadence = Cadence {
        background: cadence.background.map(|interval| interval.max(SHORTEST_INTERVAL)),
        ..Cadence::every(if *is_paused {
            PAUSED_INTERVAL
        } else {
            cadence.refresh.max(SHORTEST_INTERVAL)
        })
    };
    let state = |tab: &Tab, query: &Query| tab.query(&query.key(), cadence);

    // Which queries there are depends on their answers, so those of the last render are the clue.
    let (asked, choices) = (use_mut_ref(Vec::<Query>::new), use_mut_ref(Choices::default));
    let answers: Vec<_> =
        service.read(|tab| asked.borrow().iter().map(|query| state(tab, query)).collect());
    let resolved =
        use_memo((dashboard.clone(), params.clone(), base, answers), |(_, _, base, _)| {
            resolve(
                &dashboard.variables,
                base.clone(),
                &|name| params.all(&parameter(name)),
                &mut choices.borrow_mut(),
                &|query| {
                    let QueryState { data, failure, is_old, .. } =
                        service.read(|tab| state(tab, query));
                    Answer { data, failure, is_old }
                },
            )
        });
    asked.replace(resolved.queries.clone());
    use_queries(resolved.queries.iter().map(|query| Want::new(query.clone(), cadence)).collect());
    use_effect_with(resolved.outdated.clone(), |outdated| correct_address(outdated));
    let scope = use_memo(resolved.scope.clone(), Scope::clone);
    (resolved, scope)
}

/// In place, so that Back undoes the change of the parent and this together.
fn correct_address(outdated: &[(String, Vec<String>)]) {
    let mut address = Address::current();
    for (name, values) in outdated {
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        address.params = address.params.with(&parameter(name), &values);
    }
    if !outdated.is_empty() {
        _ = window().location().replace(&address.href());
    }
}

/// Names each cycle and each variable without options, hidden ones too.
pub fn faults(resolved: &Resolved) -> Html {
    let mut causes = Vec::new();
    for options in &resolved.options {
        if let Err(Unbound::Failed(cause)) = options
            && !causes.contains(&cause.as_str())
        {
            causes.push(cause.as_str());
        }
    }
    html! { if !causes.is_empty() { { Banner::Warning.say("data-variable-error", &causes.join(" ")) } } }
}
