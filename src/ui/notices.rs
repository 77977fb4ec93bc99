//! Banners above the page.

use yew::prelude::*;

use super::{icon::Icon, use_leadership};
use crate::config::{Problem, Severity};

pub fn reload(_: MouseEvent) {
    _ = gloo::utils::window().location().reload();
}

#[component]
pub fn Notices() -> Html {
    let is_outdated = use_leadership().outdated;
    html! {
        if is_outdated {
            <div class="notice" data-outdated="" role="status">
                { Icon::Info.html() }
                <p>{ "Another version of this dashboard has been deployed. This tab stays live until you reload it." }</p>
                <button class="button primary" onclick={reload}>{ "Reload" }</button>
            </div>
        }
    }
}

pub fn config_problems(problems: &[Problem]) -> Html {
    let list = |severity| -> Option<Html> {
        let problems: Vec<_> =
            problems.iter().filter(|problem| problem.severity == severity).collect();
        let items = problems.iter().map(|problem| html! { <li>{ problem.to_string() }</li> });
        (!problems.is_empty())
            .then(|| html! { <>{ Icon::Warning.html() }<ul>{ for items }</ul></> })
    };
    html! {
        <>
            if let Some(errors) = list(Severity::Error) {
                <div class="notice error" data-config-error="" role="alert">{ errors }</div>
            }
            if let Some(warnings) = list(Severity::Warning) {
                <div class="notice warning" data-config-warning="">{ warnings }</div>
            }
        </>
    }
}
