//! The `alertlist` panel. Its card does the polling, and says how fresh the list is.

use yew::prelude::*;

use super::ViewProps;
use crate::{
    coord::Tab,
    model::{Scope, Subject, Target},
    source::{
        Query,
        alertmanager::{ALERTS, Alert, Filter, NOT_ALERTMANAGER},
    },
    ui::{
        alerts::{
            feed::{self, Sourced},
            list, use_silence_form,
        },
        hooks::use_service,
        icon::Icon,
    },
};

pub fn view(props: &ViewProps) -> Html {
    html! { <AlertList ..props.clone() /> }
}

#[component]
fn AlertList(view: &ViewProps) -> Html {
    let (service, targets, scope) = (use_service(), &view.content.targets, &view.scope);
    // The card makes a new frame for each result that it shows, and none while it is paused.
    let found = use_memo((view.frame.clone(), scope.bindings.clone()), |_| {
        service.read(|tab| matching(tab, targets, scope))
    });
    let (silence, form) = use_silence_form();
    let listed = match &*found {
        Err(cause) => html! { <p class="fault aside" data-filter-error="">{ cause }</p> },
        Ok(alerts) if alerts.is_empty() => {
            html! { <p class="calm">{ Icon::Check.html() }{ "No alerts" }</p> }
        }
        Ok(alerts) => {
            let listed: Vec<_> = alerts.iter().take(list::MAX_LISTED).collect();
            html! { <>{ list::rows(&listed, targets.len() > 1, &silence) }{ list::unlisted(alerts.len()) }</> }
        }
    };
    html! { <div class="scroll alerts">{ listed }{ form }</div> }
}

fn matching(tab: &Tab, targets: &[Target], scope: &Scope) -> Result<Vec<Sourced>, String> {
    let mut alerts: Vec<Sourced> = Vec::new();
    for Target { source, subject, .. } in targets {
        let Subject::Filter(filter) = subject else { continue };
        let filter = Filter::parse(filter)?.filled(scope)?;
        let result = tab.query(&Query::json(source, ALERTS).key(), feed::CADENCE);
        if feed::reply(&result).is_some_and(|reply| Alert::list(reply).is_none()) {
            return Err(NOT_ALERTMANAGER.into());
        }
        let found = feed::alerts_in(source, &result).into_iter();
        alerts.extend(found.filter(|found| filter.matches(&found.alert.labels)));
    }
    feed::sort(&mut alerts);
    // Two queries may find the same alert.
    alerts.dedup();
    Ok(alerts)
}
