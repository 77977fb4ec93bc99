//! Asks for a dashboard's annotations, and lets the reader switch each off.

use std::rc::Rc;

use lookout_dashboard::{AnnotationQuery, Dashboard, Params, Scope, Unbound, Zone};
use lookout_data::Window;
use lookout_sources::{Plan, Reading, annotations};
use yew::prelude::*;
use yew_leader::{QueryState, Subscription};

use crate::app::{
    card::{Viewing, use_held},
    chart::Annotations,
    controls::Banner,
    route,
    same::Same,
    time::offset,
};

/// Names each annotation that is not as the dashboard has it, on or off.
const PARAMETER: &str = "toggle";

pub struct Marked {
    pub annotations: Annotations,
    pub switches: Html,
    /// Why some may be missing.
    pub notes: Html,
}

pub fn plan(query: &AnnotationQuery, scope: &Scope, zone: Zone) -> Result<Plan, Unbound> {
    // A list that knows nothing of the range is the same for any, and each chart takes its part.
    let window = if query.content.follows_range() { scope.window } else { Window::last(1) };
    Plan::new(&query.content, &Scope { window, compared_days: None, ..scope.clone() }, &|at| {
        offset(zone, at)
    })
}

#[hook]
pub fn use_annotations(
    dashboard: &Same<Dashboard>,
    scope: &Rc<Scope>,
    viewing: &Viewing,
    params: &Params,
) -> Marked {
    let (toggled, zone) = (params.all(PARAMETER), viewing.zone);
    let is_on = |query: &AnnotationQuery| query.is_shown != toggled.contains(&query.title);
    let plans = use_memo((dashboard.clone(), Same::from(scope), toggled.clone(), zone), |_| {
        let shown = dashboard.annotations.iter().filter(|query| is_on(query));
        Vec::from_iter(shown.map(|query| (query.clone(), plan(query, scope, zone))))
    });
    let queries = plans.iter().flat_map(|(_, plan)| plan).flat_map(|plan| &plan.queries);
    let subscriptions = queries
        .map(|query| Subscription { query: query.clone(), options: viewing.refresh.options() });
    let (results, _) = use_held(subscriptions.collect(), true, viewing.pause.as_ref());
    let (found, notes) =
        &*use_memo((Same::from(&plans), results), |(plans, results)| read(plans, results, zone));

    let switch = |query: &Rc<AnnotationQuery>| {
        let mut next = toggled.clone();
        next.retain(|title| *title != query.title);
        next.extend((next.len() == toggled.len()).then(|| query.title.clone()));
        let onclick = move |_| {
            route::change(&|params| {
                params.with(PARAMETER, &Vec::from_iter(next.iter().map(String::as_str)))
            })
        };
        html! {
            <button class="button switch" role="switch" aria-checked={is_on(query).to_string()} data-annotation-switch={query.title.clone()}
                ~style={format!("--tone: {}", query.color.css())} {onclick}><i />{ &query.title }</button>
        }
    };
    Marked {
        annotations: found.clone(),
        switches: dashboard.annotations.iter().map(switch).collect(),
        notes: html! { if !notes.is_empty() { { Banner::Warning.say("data-annotation-error", &notes.join(" ")) } } },
    }
}

fn read(
    plans: &[(Rc<AnnotationQuery>, Result<Plan, Unbound>)],
    results: &[QueryState],
    zone: Zone,
) -> (Annotations, Vec<String>) {
    let (mut found, mut notes, mut results) = (Vec::new(), Vec::new(), results.iter());
    for (query, plan) in plans {
        let causes = match plan {
            Err(Unbound::Pending) => Vec::new(),
            Err(Unbound::Failed(cause)) => vec![cause.clone()],
            Ok(plan) => {
                let own = Vec::from_iter(results.by_ref().take(plan.queries.len()));
                let replies = Vec::from_iter(own.iter().map(|result| result.data.as_ref()));
                let Reading { mut data, lost, refusal } =
                    plan.read(&replies, &|at| offset(zone, at));
                found.extend(
                    annotations(query, &mut data, &|at| offset(zone, at))
                        .into_iter()
                        .map(|event| (query.color.clone(), event)),
                );
                let failures = own.iter().flat_map(|result| &result.error).map(ToString::to_string);
                // No event yet is no fault.
                data.notes.retain(|note| !note.ends_with("matches nothing in the reply."));
                failures.chain(refusal).chain(lost).chain(data.notes).collect()
            }
        };
        notes.extend(
            (!causes.is_empty()).then(|| {
                format!("Marks of \"{}\" may be missing. {}", query.title, causes.join(" "))
            }),
        );
    }
    (Annotations(found.into()), notes)
}
