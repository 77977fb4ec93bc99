//! What a panel asks, how long that took, and what came back.

use yew::prelude::*;

use crate::{
    coord::QueryState,
    model::{Duration, Target, Zone},
    source::{Data, Plan, Query, prometheus::Ask},
    ui::time::time_in,
};

/// Of raw data for one query. The panel's CSV has all of it.
const MAX_CHARACTERS: usize = 50_000;

pub fn view(plan: &Plan, results: &[QueryState], zone: Zone) -> Html {
    let queries = plan.content.targets.iter().zip(&plan.queries).zip(results);
    queries.map(|((target, query), result)| section(target, query, result, zone)).collect()
}

fn section(target: &Target, query: &Query, result: &QueryState, zone: Zone) -> Html {
    let step = match query.ask() {
        Some(Ask::Range { step, .. }) => Some(Duration(*step).to_string()),
        _ => None,
    };
    let facts = [
        ("Source", Some(target.source.id.clone())),
        ("Step", step),
        ("Fetched", result.fetched_at.map(|at| time_in(zone, at))),
        ("Took", result.took.map(|took| format!("{took} ms"))),
        ("Fault", result.failure.as_ref().map(ToString::to_string)),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| {
        Some(html! { <div><dt>{ name }</dt><dd>{ value? }</dd></div> })
    });
    let asked =
        query.ask().and_then(Ask::expr).map_or_else(|| query.key().to_string(), String::from);
    html! {
        <section class="inspected">
            <h3>{ format!("Query {}", target.id) }</h3>
            <pre data-query="">{ asked }</pre>
            <dl>{ for facts }</dl>
            if let Some(data) = &result.data { <pre class="scroll" data-raw="" tabindex="0">{ raw(data) }</pre> }
        </section>
    }
}

fn raw(data: &Data) -> String {
    let mut text: String = match data {
        Data::Json(document) => document.body().chars().take(MAX_CHARACTERS + 1).collect(),
        Data::Matrix(matrix) => {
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
