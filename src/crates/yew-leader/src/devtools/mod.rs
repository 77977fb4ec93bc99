//! The component that shows the election at work.

mod log;
mod tables;
mod timeline;
mod words;

use gloo::utils::document;
use js_sys::Array;
use leader_proto::{Counters, Input, Tab, secs};
use wasm_bindgen::prelude::*;
use web_sys::CssStyleSheet;
use yew::prelude::*;
use yew_hooks::use_interval;

use crate::{
    browser::page::now,
    hooks::{use_client, use_leadership, use_presence, use_tab},
};

/// The properties of [`Devtools`].
#[derive(Properties, PartialEq)]
pub struct DevtoolsProps {
    /// A heading, which is shown above the state of the election.
    #[prop_or_default]
    pub children: Html,
}

/// Shows the open tabs, who has led, what is being fetched, the counters and a log. It has buttons
/// that make this tab step down or stall, to watch another take over.
///
/// It brings its own styles, also under a strict Content-Security-Policy. The custom properties
/// `--leader-surface`, `-raised`, `-border`, `-text`, `-muted`, `-good` and `-warning` change its colours.
#[component]
pub fn Devtools(DevtoolsProps { children }: &DevtoolsProps) -> Html {
    let (client, leadership, presence) = (use_client(), use_leadership(), use_presence());
    let polled = use_tab(Vec::new(), Tab::polled);
    let journal = use_tab(Vec::new(), |tab| tab.journal().clone());
    use_memo((), |()| Styles::adopt());
    // Ages move only when the state machine is told the time.
    let ticking = client.clone();
    use_interval(move || _ = (!document().hidden()).then(|| ticking.0.send(Input::Timer)), 1_000);
    let mode = leadership.shortfall().unwrap_or_else(|| "Elected by Web Lock".into());
    html! {
        <div class="leader-devtools">
            <div class="leader-bar">
                <div>
                    { children.clone() }
                    <p>{ format!("{mode}. Epoch {}. Keep the app open in another tab to watch it being served.", leadership.epoch) }</p>
                </div>
                <button data-step-down="" disabled={!leadership.is_leader()} title="Hands the lead to the next tab" onclick={move |_| client.step_down()}>
                    { "Step down" }
                </button>
                <button data-stall="" title="Blocks this tab, as a hung page would be" onclick={stall}>{ "Stall for 10 s" }</button>
            </div>
            { counters(journal.counters) }
            <div class="leader-cards">
                { card("Open tabs", "Approximate: each is judged by its last heartbeat.", tables::tabs(&presence, &leadership)) }
                { card("Who led", "Newest first.", timeline::view(&journal.terms, leadership.tab_id)) }
                { card("Queries", "What is being fetched, for all tabs together.", tables::queries(&polled)) }
                { card("Transitions", "As this tab saw them.", html! { <log::Log {leadership} events={journal.events} /> }) }
            </div>
        </div>
    }
}

/// A policy that refuses a `<style>` element allows a sheet that a script has made.
struct Styles(CssStyleSheet);

impl Styles {
    fn adopt() -> Result<Self, JsValue> {
        let sheet = CssStyleSheet::new()?;
        sheet.replace_sync(include_str!("devtools.css"))?;
        document().set_adopted_style_sheets(
            &document().adopted_style_sheets().concat(&Array::of1(&sheet)),
        );
        Ok(Self(sheet))
    }
}

impl Drop for Styles {
    fn drop(&mut self) {
        let others =
            document().adopted_style_sheets().filter(&mut |sheet, _, _| sheet != ***self.0);
        document().set_adopted_style_sheets(&others);
    }
}

fn stall(_: MouseEvent) {
    let until = now().monotonic + secs(10);
    while now().monotonic < until {}
}

fn card(title: &str, about: &str, body: Html) -> Html {
    html! { <section><h2>{ title }<small>{ about }</small></h2>{ body }</section> }
}

fn counters(counters: Counters) -> Html {
    let counts = [
        ("requests", "Requests made", counters.requests),
        ("requestsSaved", "Requests saved", counters.requests_saved),
        ("beatsSent", "Heartbeats sent", counters.beats_sent),
        ("beatsReceived", "Heartbeats heard", counters.beats_received),
        ("cacheWrites", "Cache writes", counters.cache_writes),
        ("falseSuspicions", "False suspicions", counters.false_suspicions),
        ("refusedResults", "Stale results refused", counters.refused_results),
        ("refusedWrites", "Stale writes refused", counters.refused_writes),
        ("badMessages", "Bad messages", counters.bad_messages),
        ("unsentMessages", "Unsent messages", counters.unsent_messages),
    ];
    let items = counts.map(|(name, label, count)| html! { <div><dt>{ label }</dt><dd data-counter={name}>{ count }</dd></div> });
    html! { <dl aria-label="Counts since this tab opened">{ for items }</dl> }
}
