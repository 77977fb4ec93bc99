//! What a panel asks, how long that took, and what came back.

use lookout_dashboard::{Target, Zone};
use lookout_data::Duration;
use lookout_sources::{
    Events, Output, Plan,
    prometheus::{ApiCall, PrometheusQuery},
};
use yew::prelude::*;
use yew_leader::{AnyQuery, Data, QueryState};

use crate::app::time::time_in;

/// Of raw data for one query. The panel's CSV has all of it.
const MAX_CHARACTERS: usize = 50_000;

pub fn view(plan: &Plan, results: &[QueryState], zone: Zone) -> Html {
    let queries = plan.content.targets.iter().zip(&plan.queries).zip(results);
    queries.map(|((target, query), result)| section(target, query, result, zone)).collect()
}

fn section(target: &Target, query: &AnyQuery, result: &QueryState, zone: Zone) -> Html {
    let call = query.downcast::<PrometheusQuery>().map(|query| query.call);
    let step = match &call {
        Some(ApiCall::Range { step, .. }) => Some(Duration(*step).to_string()),
        _ => None,
    };
    let facts = [
        ("Source", Some(target.source.id.clone())),
        ("Step", step),
        ("Fetched", result.fetched_at.map(|at| time_in(zone, at.as_millis()))),
        ("Took", result.took.map(|took| format!("{} ms", took.as_millis()))),
        ("Fault", result.error.as_ref().map(ToString::to_string)),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| {
        Some(html! { <div><dt>{ name }</dt><dd>{ value? }</dd></div> })
    });
    let text =
        call.as_ref().and_then(ApiCall::expr).map_or_else(|| query.key().to_string(), String::from);
    html! {
        <section class="inspected">
            <h3>{ format!("Query {}", target.id) }</h3>
            <pre data-query="">{ text }</pre>
            <dl>{ for facts }</dl>
            if let Some(data) = &result.data { <pre class="scroll" data-raw="" tabindex="0">{ raw(data) }</pre> }
        </section>
    }
}

fn raw(data: &Data) -> String {
    let mut text: String = match (data.document(), data.matrix()) {
        (Some(document), _) => document.body().chars().take(MAX_CHARACTERS + 1).collect(),
        (None, None) => {
            let lines = data.downcast_ref().into_iter().flat_map(Events::lines);
            lines.flat_map(|line| line.chars().chain(['\n'])).take(MAX_CHARACTERS + 1).collect()
        }
        (_, Some(matrix)) => {
            let characters =
                matrix.lines().flat_map(|line| (line + "\n").chars().collect::<Vec<_>>());
            characters.take(MAX_CHARACTERS + 1).collect()
        }
    };
    if text.chars().count() > MAX_CHARACTERS {
        text += "\n… The rest is in the panel's CSV.";
    }
    text
}
