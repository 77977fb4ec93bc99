//! The card around every panel, and the list of what can go in it.

mod bar_gauge;
mod gauge;
mod outcome;
mod reading;
mod sparkline;
mod stat;
mod table;
mod time_series;

use yew::prelude::*;

use super::{icon::Icon, same::Same, time::Age, use_queries};
use crate::model::{Cadence, Content, Frame, Panel, PanelKind};
use outcome::{Outcome, State};

/// What every kind of panel is given.
#[derive(Clone, Properties, PartialEq)]
pub struct ViewProps {
    pub content: Same<Content>,
    pub frame: Same<Frame>,
}

fn view(props: ViewProps) -> Html {
    match props.content.kind {
        PanelKind::Stat => stat::view(&props),
        PanelKind::Gauge => gauge::view(&props),
        PanelKind::BarGauge => bar_gauge::view(&props),
        PanelKind::TimeSeries => html! { <time_series::TimeSeries ..props /> },
        PanelKind::Table => html! { <table::TableView ..props /> },
    }
}

#[derive(Properties, PartialEq)]
pub struct PanelProps {
    pub panel: Same<Panel>,
    pub cadence: Cadence,
}

#[component]
pub fn PanelCard(PanelProps { panel, cadence }: &PanelProps) -> Html {
    let wants = panel.content.as_ref().map(|content| outcome::wants(content, *cadence));
    let results = use_queries(wants.unwrap_or_default());
    let previous = use_mut_ref(Outcome::default);
    let outcome = use_memo((panel.clone(), results), |(panel, results)| {
        let outcome = Outcome::of(&panel.content, results, &previous.borrow());
        previous.replace(outcome.clone());
        outcome
    });
    let Outcome { state, frame, updated_at, messages } = &*outcome;
    let shown = panel.content.as_ref().ok().zip(frame.as_ref());
    let shown = shown
        .map(|(content, frame)| view(ViewProps { content: content.into(), frame: frame.into() }));
    let place = panel.place;
    let at = place.at.map(|(x, y)| format!("--x:{};--y:{};", x + 1, y + 1)).unwrap_or_default();
    html! {
        <article
            class="panel"
            data-narrow={(place.width <= 6).then_some("")}
            ~style={format!("{at}--w:{};--h:{}", place.width, place.height)}
            data-panel={panel.id.clone()}
            data-state={state.word()}
            data-updated-at={updated_at.map(|at| at.to_string())}
        >
            <header>
                <h3 title={panel.title.clone()}>{ &panel.title }</h3>
                if let Some(description) = &panel.description {
                    <span class="about" role="img" title={description.clone()} aria-label={description.clone()}>{ Icon::Info.html() }</span>
                }
                if let (State::Stale, Some(since)) = (state, *updated_at) {
                    <span class="chip warning" data-age="">{ "Stale · " }<Age {since} /></span>
                }
            </header>
            <div class="body">
                if *state == State::Loading { <div class="loading" role="img" aria-label="Loading" /> }
                { shown }
            </div>
            if !messages.is_empty() {
                <p class="message" data-message="" title={messages.join(" ")}>
                    if *state != State::Empty { { Icon::Warning.html() } }
                    <span>{ messages.join(" ") }</span>
                </p>
            }
        </article>
    }
}
