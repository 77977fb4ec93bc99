//! The bar on every page: navigation, and this tab's place in the election.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::{
    actions::{Account, OutboxButton},
    alerts::{Bell, alertmanagers},
    hooks::use_tab,
    icon::Icon,
    route::Route,
    theme::ThemeSwitch,
    use_leadership,
};
use crate::{
    coord::{Leadership, Mode, Role},
    model::{Dashboard, Site},
};

pub fn header(site: &Site, dashboards: &[Rc<Dashboard>], current: &Route) -> Html {
    let has_alerts = !alertmanagers(site).is_empty();
    let can_act =
        has_alerts || site.dashboards.iter().any(|dashboard| !dashboard.actions.is_empty());
    let link = |(route, title): (Route, &str)| {
        html! { <a href={route.href()} aria-current={(route == *current).then_some("page")}>{ title }</a> }
    };
    let pages = [(Route::Dashboards, "Dashboards"), (Route::Explore, "Explore")].into_iter();
    let pages =
        pages.chain(has_alerts.then_some((Route::Alerts, "Alerts"))).chain([(Route::Tabs, "Tabs")]);
    let links = dashboards
        .iter()
        .map(|dashboard| (Route::Dashboard(dashboard.id.clone()), dashboard.title.as_str()));
    html! {
        <header class="bar">
            <a class="brand" href={Route::Home.href()}>{ Icon::Pulse.html() }<span>{ &site.title }</span></a>
            <Navigation current={current.href()}>
                { for links.map(link) }<span class="divider" />{ for pages.map(link) }
            </Navigation>
            <div class="status"><Account /><OutboxButton {can_act} /><Bell /></div>
            <Standing />
            <ThemeSwitch />
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct NavigationProps {
    current: AttrValue,
    children: Html,
}

/// Where the links do not all fit, it scrolls to that of the current page.
#[component]
fn Navigation(NavigationProps { current, children }: &NavigationProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), current.clone()), |(node, _)| {
        if let Some(list) = node.cast::<Element>()
            && let Ok(Some(link)) = list.query_selector("[aria-current]")
        {
            let middle = |element: &Element| {
                let bounds = element.get_bounding_client_rect();
                bounds.left() + bounds.width() / 2.0
            };
            list.scroll_by_with_x_and_y(middle(&link) - middle(&list), 0.0);
        }
    });
    html! { <nav ref={node} aria-label="Pages">{ children.clone() }</nav> }
}

#[component]
fn Standing() -> Html {
    let leadership = use_leadership();
    let tabs = use_tab(Vec::new(), |tab| tab.presence().open());
    let (label, meaning) = match (leadership.role, leadership.mode) {
        (Role::Leader, _) => ("Leader", "This tab polls for all of them"),
        (Role::Follower, _) => ("Follower", "Another tab polls for this one"),
        (Role::Candidate, Mode::Solo) => ("Solo", "This tab polls for itself"),
        (Role::Candidate, _) => ("Electing", "No leader is known yet"),
    };
    html! {
        <div class="standing">
            if !leadership.online {
                <span class="chip warning" data-offline="" role="status">{ Icon::Warning.html() }{ "Offline" }</span>
            }
            if let Some(text) = degradation(&leadership) {
                <span class="chip warning degraded" data-degraded={leadership.mode.word()} title={text.clone()}>
                    { Icon::Warning.html() }<span>{ text }</span>
                </span>
            }
            <a class="chip role" href={Route::Tabs.href()} title={meaning}>
                <span data-role={leadership.role.word()}>
                    if leadership.role == Role::Leader { { Icon::Crown.html() } }
                    { label }
                </span>
                <span data-tab-count={tabs.to_string()}>{ format!("{tabs} {}", if tabs == 1 { "tab" } else { "tabs" }) }</span>
            </a>
        </div>
    }
}

/// Names the mode and its cause, if anything is less than it could be.
pub fn degradation(leadership: &Leadership) -> Option<String> {
    let causes: Vec<&str> = [&leadership.cause, &leadership.storage_fault]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    let causes = causes.join("; ");
    match leadership.mode {
        Mode::Locks if causes.is_empty() => None,
        Mode::Locks => Some(format!("Running from memory: {causes}")),
        Mode::Lease => Some(format!("Lease mode: {causes}")),
        Mode::Solo => Some(format!("Solo mode: {causes}")),
    }
}
