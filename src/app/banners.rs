//! Banners above the page.

use lookout_dashboard::{Problem, Severity};
use yew::prelude::*;
use yew_leader::use_leadership;

use super::{browser::reload_page, controls::Banner};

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
    html! { if is_outdated { { offer_reload("data-outdated", reason) } } }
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
