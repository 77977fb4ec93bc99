//! The page that shows the coordination at work.

mod log;
mod tables;
mod timeline;

use yew::prelude::*;

use super::{
    header::degradation,
    hooks::{use_service, use_tab},
    time::use_visible_seconds,
    use_leadership, use_presence,
};
use crate::{
    browser::now,
    coord::{Counters, Input, Role, Tab},
    model::Millis,
};

const STALL: Millis = 10_000;

#[component]
pub fn TabsPage() -> Html {
    let service = use_service();
    let (leadership, presence) = (use_leadership(), use_presence());
    let polled = use_tab(Vec::new(), Tab::polled);
    let journal = use_tab(Vec::new(), |tab| tab.journal().clone());
    // Ages move only when the state machine is told the time.
    let clock = service.clone();
    use_visible_seconds(true, move || clock.send(Input::Timer));
    let standing = degradation(&leadership).unwrap_or_else(|| "Elected by Web Lock".into());
    html! {
        <>
            <div class="toolbar">
                <div class="heading">
                    <h1>{ "Tabs" }</h1>
                    <p>{ format!("{standing}. Epoch {}. Keep a dashboard open in another tab to watch it being served.", leadership.epoch) }</p>
                </div>
                <button
                    class="button"
                    data-step-down=""
                    disabled={leadership.role != Role::Leader}
                    title="Hands the lead to the next tab"
                    onclick={move |_| service.send(Input::StepDown)}
                >
                    { "Step down" }
                </button>
                <button class="button" data-stall="" title="Blocks this tab, as a hung page would be" onclick={stall}>
                    { "Stall for 10 s" }
                </button>
            </div>
            { counters(journal.counters) }
            <div class="cards">
                { card("Open tabs", "Approximate: each is judged by its last heartbeat.", tables::tabs(&presence, &leadership)) }
                { card("Who led", "Newest first.", timeline::view(&journal.reigns, leadership.tab_id)) }
                { card("Queries", "What is being polled, for all tabs together.", tables::queries(&polled)) }
                { card("Transitions", "As this tab saw them.", html! { <log::Log {leadership} events={journal.events} /> }) }
            </div>
        </>
    }
}

fn stall(_: MouseEvent) {
    let until = now().monotonic + STALL;
    while now().monotonic < until {}
}

fn card(title: &str, about: &str, body: Html) -> Html {
    html! { <section class="card"><h2>{ title }<span class="muted">{ about }</span></h2>{ body }</section> }
}

fn counters(counters: Counters) -> Html {
    let counts = [
        ("requests", "Requests made", counters.requests),
        ("requestsSaved", "Requests saved", counters.requests_saved),
        ("beatsSent", "Beats sent", counters.beats_sent),
        ("beatsReceived", "Beats heard", counters.beats_received),
        ("cacheWrites", "Cache writes", counters.cache_writes),
        ("falseSuspicions", "False suspicions", counters.false_suspicions),
        ("refusedResults", "Stale results refused", counters.refused_results),
        ("refusedWrites", "Stale writes refused", counters.refused_writes),
        ("badMessages", "Bad messages", counters.bad_messages),
        ("unsentMessages", "Unsent messages", counters.unsent_messages),
    ];
    let items = counts.map(|(name, label, count)| html! { <div><dt>{ label }</dt><dd data-counter={name}>{ count }</dd></div> });
    html! { <dl class="counters" aria-label="Counts since this tab opened">{ for items }</dl> }
}
