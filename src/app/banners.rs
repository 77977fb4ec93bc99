//! Banners above the page.

use lookout_dashboard::{Problem, Severity};
use yew::prelude::*;
use yew_hooks::use_timeout;
use yew_leader::{Tab, use_leadership, use_tab};

use super::{
    browser::reload_page,
    controls::{Banner, anchor},
};

/// Servers end connections in the ordinary course, and the next one opens well within this.
const RECONNECT_MILLIS: u32 = 3_000;

pub fn reload(_: MouseEvent) {
    reload_page();
}

pub fn offer_reload(mark: &'static str, reason: &str) -> Html {
    let button = html! { <button class="button primary" onclick={reload}>{ "Reload" }</button> };
    Banner::Info.show((mark, ""), html! { <><p>{ reason }</p>{ button }</> })
}

#[component]
pub fn OutdatedBanner() -> Html {
    let reason = "Another version of this dashboard has been deployed. This tab stays live until you reload it.";
    let is_outdated = use_leadership().outdated;
    html! { if is_outdated { { offer_reload("data-outdated", reason) } } else { { anchor() } } }
}

/// No panel shows a stream that only pushes invalidations, so none would say that it is down.
#[component]
pub fn InvalidationBanner() -> Html {
    let failures = use_tab(Vec::new(), Tab::failing_invalidators);
    let sentences = failures.iter().map(|(key, error)| {
        let source = key.query_key();
        format!("Changes pushed by \"{}\" do not arrive, so panels wait for their next refresh. {error}", source.endpoint())
    });
    let text = Vec::from_iter(sentences).join(" ");
    html! { if !failures.is_empty() { <Lasting>{ Banner::Warning.say("data-invalidation-error", &text) }</Lasting> } else { { anchor() } } }
}

#[derive(Properties, PartialEq)]
struct LastingProps {
    children: Html,
}

#[component]
fn Lasting(LastingProps { children }: &LastingProps) -> Html {
    let has_lasted = use_state_eq(|| false);
    let last = has_lasted.setter();
    use_timeout(move || last.set(true), RECONNECT_MILLIS);
    if *has_lasted { children.clone() } else { anchor() }
}

pub fn config_problems(problems: &[Problem]) -> Html {
    let list = |severity, banner: Banner, mark| {
        let problems = problems.iter().filter(|problem| problem.severity == severity);
        let items: Vec<_> =
            problems.map(|problem| html! { <li>{ problem.to_string() }</li> }).collect();
        (!items.is_empty()).then(|| banner.show((mark, ""), html! { <ul>{ for items }</ul> }))
    };
    html! {
        <>
            { list(Severity::Error, Banner::Error, "data-config-error") }
            { list(Severity::Warning, Banner::Warning, "data-config-warning") }
        </>
    }
}

/// Those of a dashboard that is not in the config.
pub fn problem_list(problems: &[Problem]) -> Html {
    let item = |Problem { place, cause, .. }: &Problem| html! { <li>{ format!("At {}: {cause}.", place.trim_start_matches("dashboard.")) }</li> };
    html! {
        if !problems.is_empty() {
            { Banner::Warning.show(("data-problems", ""), html! { <ul tabindex="0">{ for problems.iter().map(item) }</ul> }) }
        }
    }
}
