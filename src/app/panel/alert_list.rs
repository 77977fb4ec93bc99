//! The `alertlist` panel. Its card does the polling, and says how fresh the list is.

use std::rc::Rc;

use lookout_dashboard::{Scope, Subject, Target, Unbound};
use lookout_sources::{
    JsonQuery,
    alertmanager::{ALERTS, Filter},
};
use yew::prelude::*;
use yew_leader::{Subscription, Tab, use_client, use_tab};

use super::view_props::ViewProps;
use crate::app::{
    alerts::{Doubt, MAX_LISTED, Rows, Sourced, feed, use_silence_form},
    icon::Icon,
    same::Same,
};

pub fn view(props: &ViewProps) -> Html {
    html! { <AlertList ..props.clone() /> }
}

struct Listing {
    alerts: Rc<Vec<Sourced>>,
    /// A sentence for each source that fails or has yet to answer.
    doubts: Vec<String>,
    is_stale: bool,
}

#[component]
fn AlertList(view: &ViewProps) -> Html {
    let (client, targets, scope) = (use_client(), &view.content.targets, &view.scope);
    // A card that is paused or loading keeps its data, which must not vouch for a source.
    let content = view.content.clone();
    let soundness = use_tab(Vec::new(), move |tab| {
        let results = content.targets.iter().map(|target| result(tab, target));
        Vec::from_iter(results.map(|it| (it.data.is_some(), it.is_stale, it.error)))
    });
    // The card makes new data for each result that it shows, and none while it is paused.
    let found = use_memo((view.data.clone(), scope.bindings.clone(), soundness), |_| {
        client.read(|tab| matching(tab, targets, scope))
    });
    let (silence, form) = use_silence_form();
    let listed = match &*found {
        Err(Unbound::Pending) => {
            html! { <p class="calm muted">{ "A variable has yet to load." }</p> }
        }
        Err(Unbound::Failed(cause)) => {
            html! { <p class="fault aside" data-filter-error="">{ cause }</p> }
        }
        Ok(Listing { alerts, doubts, is_stale }) if alerts.is_empty() && doubts.is_empty() => {
            html! {
                if view.is_fresh && !is_stale {
                    <p class="calm">{ Icon::Check.html() }{ "No alerts" }</p>
                } else {
                    <p class="calm doubt aside" data-doubt="">{ format!("Alerts may be missing. {}", Doubt::Stale) }</p>
                }
            }
        }
        Ok(Listing { alerts, doubts, .. }) => html! {
            <>
                <>{ for doubts.iter().map(|doubt| html! { <p class="doubt aside" data-doubt="">{ doubt }</p> }) }</>
                <Rows alerts={Same::from(alerts)} size={MAX_LISTED} names_source={targets.len() > 1} {silence} />
            </>
        },
    };
    html! { <div class="scroll alerts">{ listed }{ form }</div> }
}

fn result(tab: &Tab, target: &Target) -> feed::Feed {
    let query = JsonQuery::new(&target.source, ALERTS);
    tab.state_of(&Subscription::new(&query, feed::REFRESH.options())).into()
}

fn matching(tab: &Tab, targets: &[Target], scope: &Scope) -> Result<Listing, Unbound> {
    let (mut alerts, mut doubts, mut is_stale) = (Vec::new(), Vec::new(), false);
    for target @ Target { source, subject, .. } in targets {
        let Subject::Filter(filter) = subject else { continue };
        let (known, doubt) = feed::read(source, &result(tab, target));
        let filter = Filter::parse_within(filter, scope)?;
        alerts.extend(feed::select(&filter, known.unwrap_or_default()).map_err(Unbound::Failed)?);
        is_stale |= doubt == Some(Doubt::Stale);
        let doubt = doubt.filter(|doubt| *doubt != Doubt::Stale);
        let doubt = doubt.map(|doubt| format!("Alerts of {} may be missing. {doubt}", source.id));
        doubts.extend(doubt.filter(|doubt| !doubts.contains(doubt)));
    }
    feed::sort(&mut alerts);
    // Two queries may find the same alert.
    alerts.dedup();
    Ok(Listing { alerts: alerts.into(), doubts, is_stale })
}
