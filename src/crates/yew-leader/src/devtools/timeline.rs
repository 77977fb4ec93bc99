//! Who led, at which epoch, and why that changed.

use leader_proto::{Accession, Departure, TabId, TermSummary};
use yew::prelude::*;

use super::words::clock_time;

pub(super) fn view(terms: &[TermSummary], me: TabId) -> Html {
    if terms.is_empty() {
        return html! { <p>{ "No tab has led yet." }</p> };
    }
    let items = terms.iter().enumerate().rev().map(|(index, term)| {
        let before = index.checked_sub(1).map(|index| &terms[index]);
        html! {
            <li data-term={term.epoch.to_string()}>
                <b>{ format!("Epoch {}", term.epoch) }</b>
                <code>{ term.leader.short() }</code>
                if term.leader == me { <small>{ "this tab" }</small> }
                <time>{ clock_time(term.since) }</time>
                <p>{ reason(before, term) }</p>
            </li>
        }
    });
    html! { <ol tabindex="0">{ for items }</ol> }
}

fn reason(before: Option<&TermSummary>, term: &TermSummary) -> &'static str {
    match (term.accession, before.map(|before| before.departure)) {
        (Accession::Stall, _) => "Took over: the last leader stalled and did not answer.",
        (Accession::Upgrade, _) => "Took over: the last leader ran another version.",
        (_, None) => "No other tab was leading.",
        (_, Some(Some(Departure::Closed))) => "The last leader closed, reloaded or navigated away.",
        (_, Some(Some(Departure::Frozen))) => "The last leader was frozen by the browser.",
        (_, Some(Some(Departure::SteppedDown))) => "The last leader stepped down.",
        (_, Some(Some(Departure::Replaced))) => "The last leader lost its lock or lease.",
        (_, Some(None)) => "The last leader vanished without a goodbye, as in a crash.",
    }
}
