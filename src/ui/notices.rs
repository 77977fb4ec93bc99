//! Banners above the page.

use yew::prelude::*;

use super::{controls::Banner, use_leadership};
use crate::{
    browser::reload_page,
    config::{Problem, Severity},
};

pub fn reload(_: MouseEvent) {
    reload_page();
}

pub fn offer_reload(mark: &'static str, reason: &str) -> Html {
    let button = html! { <button class="button primary" onclick={reload}>{ "Reload" }</button> };
    Banner::Info.show((mark, ""), html! { <><p>{ reason }</p>{ button }</> })
}

#[component]
pub fn Notices() -> Html {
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
