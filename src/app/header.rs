//! The bar on every page: navigation, and this tab's place in the election.

use std::rc::Rc;

use lookout_dashboard::{Dashboard, Site};
use web_sys::Element;
use yew::prelude::*;
use yew_leader::{Mode, Role, use_leadership, use_tab};

use super::{
    actions::{Account, OutboxButton},
    alerts::alertmanagers,
    election_switch::Election,
    icon::Icon,
    notifications::Bell,
    route::Route,
    theme::ThemeSwitch,
    window_event::use_window_event,
};

pub fn header(site: &Site, dashboards: &[Rc<Dashboard>], current: &Route) -> Html {
    let has_alerts = !alertmanagers(site).is_empty();
    let can_act = has_alerts || site.dashboards.iter().any(|dashboard| dashboard.has_actions());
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
            <nav aria-label="Pages">
                <LinkList class="dashboard-links" current={current.href()}>{ for links.map(link) }</LinkList>
                <span class="divider" />
                <LinkList class="page-links" current={current.href()}>{ for pages.map(link) }</LinkList>
            </nav>
            <div class="status"><Account /><OutboxButton {can_act} /><Bell /></div>
            <RoleChip />
            <ThemeSwitch />
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct LinkListProps {
    class: &'static str,
    current: AttrValue,
    children: Html,
}

/// Where the links do not all fit, it scrolls to that of the current page.
#[component]
fn LinkList(LinkListProps { class, current, children }: &LinkListProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), current.clone()), |(node, _)| scroll_to_current(node));
    let resized = node.clone();
    use_window_event("resize", move |_: Event| scroll_to_current(&resized));
    html! { <div ref={node} class={*class}>{ children.clone() }</div> }
}

fn scroll_to_current(list: &NodeRef) {
    let Some(list) = list.cast::<Element>() else { return };
    let Ok(Some(link)) = list.query_selector("[aria-current]") else { return };
    let middle = |element: &Element| {
        let bounds = element.get_bounding_client_rect();
        bounds.left() + bounds.width() / 2.0
    };
    list.scroll_by_with_x_and_y(middle(&link) - middle(&list), 0.0);
}

#[component]
fn RoleChip() -> Html {
    let leadership = use_leadership();
    let tabs = use_tab(Vec::new(), |tab| tab.tab_count().open);
    let is_off = use_context::<Election>().is_some_and(|election| !election.is_on);
    let (label, meaning) = match (leadership.role, leadership.mode) {
        _ if is_off => ("Election off", "Every tab polls for itself"),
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
            if let Some(text) = leadership.shortfall() {
                <span class="chip warning degraded" data-degraded={leadership.mode.to_string()} title={text.clone()}>
                    { Icon::Warning.html() }<span>{ text }</span>
                </span>
            }
            <a class="chip role" href={Route::Tabs.href()} title={meaning}>
                <span data-role={leadership.role.to_string()}>
                    if leadership.role == Role::Leader && !is_off { { Icon::Crown.html() } }
                    { label }
                </span>
                <span data-tab-count={tabs.to_string()}>{ format!("{tabs} {}", if tabs == 1 { "tab" } else { "tabs" }) }</span>
            </a>
        </div>
    }
}
