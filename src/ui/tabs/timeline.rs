//! Who led, at which epoch, and why that changed.

use yew::prelude::*;

use crate::{
    coord::{Accession, Departure, Reign, TabId},
    ui::time::clock_time,
};

pub fn view(reigns: &[Reign], me: TabId) -> Html {
    if reigns.is_empty() {
        return html! { <p class="blank">{ "No tab has led yet." }</p> };
    }
    let items = reigns.iter().enumerate().rev().map(|(index, reign)| {
        let before = index.checked_sub(1).map(|index| &reigns[index]);
        html! {
            <li data-reign={reign.epoch.to_string()}>
                <b>{ format!("Epoch {}", reign.epoch) }</b>
                <code>{ reign.leader.short() }</code>
                if reign.leader == me { <span class="muted">{ "this tab" }</span> }
                <time class="muted">{ clock_time(reign.since) }</time>
                <p>{ reason(before, reign) }</p>
            </li>
        }
    });
    html! { <ol class="timeline scroll" tabindex="0">{ for items }</ol> }
}

fn reason(before: Option<&Reign>, reign: &Reign) -> &'static str {
    match (reign.accession, before.map(|before| before.departure)) {
        (Accession::Stall, _) => "Took over: the last leader stalled and did not answer.",
        (Accession::Upgrade, _) => "Took over: the last leader had an outdated build or config.",
        (_, None) => "No other tab was leading.",
        (_, Some(Some(Departure::Closed))) => "The last leader closed, reloaded or navigated away.",
        (_, Some(Some(Departure::Frozen))) => "The last leader was frozen by the browser.",
        (_, Some(Some(Departure::SteppedDown))) => "The last leader stepped down.",
        (_, Some(Some(Departure::Replaced))) => "The last leader lost its lock or lease.",
        (_, Some(None)) => "The last leader vanished without a goodbye, as in a crash.",
    }
}
