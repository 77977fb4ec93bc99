//! Keeps a dashboard's variables up to date with the address and with their sources.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Params, Refresh, Scope, Unbound, View};
use lookout_data::Millis;
use lookout_sources::variables::{Choices, Fetched, Resolved, resolve};
use yew::prelude::*;
use yew_leader::{AnyQuery, QueryState, Subscription, Tab, use_client, use_subscriptions};

use crate::app::{controls::Banner, route::Address, same::Same};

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
    let (client, View { refresh, is_paused, .. }) = (use_client(), view);
    let refresh = Refresh {
        background: refresh.background.map(|interval| interval.max(SHORTEST_INTERVAL)),
        ..Refresh::every(if *is_paused {
            PAUSED_INTERVAL
        } else {
            refresh.interval.max(SHORTEST_INTERVAL)
        })
    };
    let subscribe =
        |query: &AnyQuery| Subscription { query: query.clone(), options: refresh.options() };
    let state = |tab: &Tab, query: &AnyQuery| tab.state_of(&subscribe(query));

    // Which queries there are depends on their results, so those of the last render are the clue.
    let (queries, choices) = (use_mut_ref(Vec::<AnyQuery>::new), use_mut_ref(Choices::default));
    let results: Vec<_> =
        client.read(|tab| queries.borrow().iter().map(|query| state(tab, query)).collect());
    let resolved =
        use_memo((dashboard.clone(), params.clone(), base, results), |(_, _, base, _)| {
            resolve(
                &dashboard.variables,
                base.clone(),
                &|name| params.all(&parameter(name)),
                &mut choices.borrow_mut(),
                &|query| {
                    let QueryState { data, error, is_old, .. } =
                        client.read(|tab| state(tab, query));
                    Fetched { data, error, is_old }
                },
            )
        });
    queries.replace(resolved.queries.clone());
    use_subscriptions(resolved.queries.iter().map(subscribe).collect());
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
        address.replace();
    }
}

/// Names each cycle and each variable without options, hidden ones too.
pub fn faults(resolved: &Resolved) -> Html {
    let mut causes = Vec::from_iter(resolved.faults.iter().map(String::as_str));
    for options in &resolved.options {
        if let Err(Unbound::Failed(cause)) = options
            && !causes.contains(&cause.as_str())
        {
            causes.push(cause.as_str());
        }
    }
    html! { if !causes.is_empty() { { Banner::Warning.say("data-variable-error", &causes.join(" ")) } } }
}
